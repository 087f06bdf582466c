package icpc

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/setter/suite"
)

func TestEachChangeHasOnePlaceInTheSearch(t *testing.T) {
	for _, s := range slices.Concat(wrong, slow) {
		if n := strings.Count(search, s.from); n != 1 {
			t.Errorf("%s: %q is in the search %d times", s.path, s.from, n)
		}
	}
}

func TestNoBlankIsLeft(t *testing.T) {
	members, err := Make(t.Context(), suite.Spec{})
	if err != nil {
		t.Fatal(err)
	}
	blank := regexp.MustCompile(`@[A-Z_]+@`)
	for _, m := range members {
		if left := blank.Find(m.Content); left != nil {
			t.Errorf("%s has %s", m.Path, left)
		}
	}
}
