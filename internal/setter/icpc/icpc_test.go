package icpc

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/setter/suite"
)

func TestEachChangeMatchesTheSearchCodeOnce(t *testing.T) {
	for _, s := range slices.Concat(wrongSubmissions, slowSubmissions) {
		n := strings.Count(searchCode, s.from)
		if n != 1 {
			t.Errorf("%s: %q is in the search %d times", s.path, s.from, n)
		}
	}
}

func TestNoPlaceholderIsLeft(t *testing.T) {
	files, err := Make(t.Context(), suite.Spec{})
	if err != nil {
		t.Fatal(err)
	}
	placeholder := regexp.MustCompile(`@[A-Z_]+@`)
	for _, m := range files {
		left := placeholder.Find(m.Content)
		if left != nil {
			t.Errorf("%s has %s", m.Path, left)
		}
	}
}
