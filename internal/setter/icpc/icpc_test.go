package icpc

import (
	"regexp"
	"strings"
	"testing"

	"example.com/tempter/internal/setter/statement"
)

func TestEachChangeHasOnePlaceInTheSearch(t *testing.T) {
	for _, s := range submissions {
		if n := strings.Count(search, s.from); s.from != "" && n != 1 {
			t.Errorf("%s: %q is in the search %d times", s.path, s.from, n)
		}
	}
}

func TestNoBlankIsLeft(t *testing.T) {
	members, err := Make(t.Context(), 1, statement.Bounds{})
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
