package report

import (
	"testing"
	"unicode/utf8"
)

func TestCompactPathsCanBeJoinedAgain(t *testing.T) {
	for _, paths := range [][]string{
		{"a/feedback.html"},
		{"a_1_/feedback.html", "", "a_11_/feedback.html"},
		{"aa", "aaa", "a"},
		{"éx", "èx"},
		{"xé", "xĩ"},
	} {
		compact := compactPaths(paths)
		for i, path := range paths {
			if path != "" && compact.Start+compact.Middles[i]+compact.End != path {
				t.Errorf("%q is not in %q", path, compact)
			}
			if !utf8.ValidString(compact.Middles[i]) {
				t.Errorf("%q is cut inside a character", path)
			}
		}
	}
}
