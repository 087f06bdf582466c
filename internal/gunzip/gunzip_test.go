package gunzip

import (
	"compress/gzip"
	"io"
	"strings"
	"testing"
)

func zipped(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text) // to memory
	_ = w.Close()
	return out.String()
}

func TestZerosMayFollowAStream(t *testing.T) {
	whole := zipped("ab")
	for file, isValid := range map[string]bool{
		whole: true, whole + "\x00": true, whole + strings.Repeat("\x00", 10240): true,
		zipped("a") + zipped("") + "\x00\x00" + zipped("b"): true,
		whole + "junk, and more junk":                       false, whole + "\x00\x1f": false,
		whole[:len(whole)-1]: false, whole[:len(whole)-8] + strings.Repeat("\x00", 20): false,
	} {
		r, err := NewReader(strings.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		text, err := io.ReadAll(r)
		if string(text) != "ab" || (err == nil) != isValid {
			t.Errorf("%.60q gives %q, %v", file, text, err)
		}
	}
}
