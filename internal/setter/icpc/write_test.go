package icpc

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWriteDirAddsToItsOwnPackageAndReplacesNothing(t *testing.T) {
	whole := strings.Repeat("YES\n", 1000)
	files := []File{{Path: "a", Content: []byte(whole)}, {Path: "b", Content: []byte(whole)}, {Path: "c", Content: []byte(whole)}}
	for name, c := range map[string]struct {
		before   map[string]string
		accepted bool
	}{
		"an empty folder":           {accepted: true},
		"a part of the package":     {before: map[string]string{"a": whole, "c": whole}, accepted: true},
		"an empty file":             {before: map[string]string{"a": whole, "b": ""}},
		"a file with lines deleted": {before: map[string]string{"a": whole, "b": whole[:8]}},
		"a file with lines added":   {before: map[string]string{"a": whole + "NO\n"}},
		"a file with other content": {before: map[string]string{"a": "NO"}},
		"a file with another name":  {before: map[string]string{"a": whole, "notes": ""}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for path, content := range c.before {
				err := os.WriteFile(filepath.Join(dir, path), []byte(content), 0o600)
				if err != nil {
					t.Fatal(err)
				}
			}
			err := WriteDir(t.Context(), dir, files)
			if (err == nil) != c.accepted {
				t.Errorf("got %v, want accepted to be %t", err, c.accepted)
			}
			want := c.before
			if c.accepted {
				want = map[string]string{"a": whole, "b": whole, "c": whole}
			}
			got := readDir(t, dir)
			if !maps.Equal(got, want) {
				t.Errorf("the folder holds %.12q, want %.12q", got, want)
			}
		})
	}
}

func readDir(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	contents := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		contents[entry.Name()] = string(content)
	}
	return contents
}
