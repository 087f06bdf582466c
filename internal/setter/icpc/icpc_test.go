package icpc

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/setter/suite"
)

func TestEachChangeMatchesTheSearchCodeOnce(t *testing.T) {
	for _, s := range append(slices.Concat(wrongSubmissions, slowSubmissions), uncountedSubmission) {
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

func TestBothStatementsSayTheSame(t *testing.T) {
	words := func(name string) string {
		text, err := templates.ReadFile("files/problem_statement/" + name)
		if err != nil {
			t.Fatal(err)
		}
		plain := strings.ReplaceAll(string(text), `\le`, "<=")
		plain = regexp.MustCompile(`\\(begin|end)\{\w+\}|\\\w+\*?|[{}$]`).ReplaceAllString(plain, "")
		return strings.Join(strings.Fields(plain), " ")
	}
	text, _, _ := strings.Cut(words("problem.txt"), " Sample input")
	tex := words("problem.en.tex")
	if text != tex {
		t.Errorf("the text says\n%s\nand the TeX says\n%s", text, tex)
	}
}
