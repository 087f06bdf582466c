package course

import (
	"io"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/files/tree"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// What a whole course gets is tested with the grader. These are the parts.

func TestMatch(t *testing.T) {
	inputs := []string{"week1/a.in", "week2/a.in", "week2/b.in", "week2/B.in", "input0.txt", "c.txt"}
	x := newIndex(inputs)
	for _, c := range []struct {
		path, scope string
		want        []string
		how         Match
	}{
		{path: "week1/a.out", want: inputs[:1]},
		{path: "a.out", want: inputs[:2], how: ByBaseName},
		{path: "a.out", scope: "week2/", want: inputs[1:2]},
		{path: "week1/a.out", scope: "week2/", want: inputs[:1]},
		{path: "hw/week2/a.ANS", want: inputs[1:2], how: ByBaseName},
		{path: "B.out", scope: "week2/", want: inputs[3:4]},
		{path: "b.out", scope: "week1/"},
		{path: "WEEK1/A (2).out.txt", want: inputs[:1], how: Renamed},
		{path: "output0.txt", want: inputs[4:5]},
		{path: "c.txt.out", want: inputs[5:]},
		{path: "c.out", want: inputs[5:], how: Renamed},
		{path: "week1/a.cpp"},
	} {
		m := x.match(c.path, c.scope)
		var got []string
		for _, input := range m.inputs {
			got = append(got, inputs[input])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s in %q answers %q", c.path, c.scope, got)
		}
		if m.how != c.how {
			t.Errorf("%s in %q is %q", c.path, c.scope, m.how.Guess())
		}
	}
}

func TestScope(t *testing.T) {
	x := newIndex([]string{"2026/week1/a.in", "2026/week2/a.in", "2025/week2/a.in"})
	for folder, want := range map[string]string{
		"Week1/": "2026/week1/", "x/week1/download/": "2026/week1/", "2025/week2/": "2025/week2/", "week2/": "", "2026/week3/": "2026/", "": "",
	} {
		if got := x.scopeOf(folder); got != want {
			t.Errorf("%q is for %q, want %q", folder, got, want)
		}
	}
}

func TestTypedText(t *testing.T) {
	for page, want := range map[string]string{
		"<p>NO</p><p>YES</p>": "NO YES",
		"NO<br>Y<span>ES":     "NO YES",
		"<h1>NO</h1>&#89;ES":  "NO YES",
		"<head><title>T: S</title><style>p{}</style></head><h1>T: S</h1><div>NO&nbsp;YES</div>": "NO YES",
	} {
		text, err := HandIn{IsTyped: true}.Text(strings.NewReader(page))
		storetest.Check(t, err)
		got, _ := io.ReadAll(text) // from memory
		if strings.Join(strings.Fields(string(got)), " ") != want {
			t.Errorf("%s reads as %q", page, got)
		}
	}
}

func TestAStudentsManyFilesAreNotAllHeld(t *testing.T) {
	var members []string
	for range 5000 {
		members = append(members, "a.out", "", "stray", "")
	}
	s := new(storetest.Memory)
	storetest.Write(t, s, "submissions/s.zip", archivetest.Zip(members...))
	class, err := Read(t.Context(), tree.New(s, 1), Query{Inputs: []string{"a.in", "b.in"}})
	storetest.Check(t, err)
	if got := len(class.Students[0].HandIns); got != maxKept {
		t.Errorf("%d answers are held", got)
	}
	if got := len(class.Students[0].Strays); got != maxStrays+1 {
		t.Errorf("%d strays are held", got)
	}
}
