package lms

import (
	"io"
	"strings"
	"testing"

	"example.com/tempter/test/storetest"
)

func TestTypedText(t *testing.T) {
	for _, page := range []string{
		"<p>NO</p><p>YES</p>",
		"NO<br>Y<span>ES",
		"<h1>NO</h1>&#89;ES",
		"<head><title>T: S</title><style>p{}</style></head><h1>T: S</h1><div>NO&nbsp;YES</div>",
	} {
		text, err := TypedText(strings.NewReader(page), false)
		storetest.Check(t, err)
		got, _ := io.ReadAll(text) // from memory
		if strings.Join(strings.Fields(string(got)), " ") != "NO YES" {
			t.Errorf("%s reads as %q", page, got)
		}
	}
}
