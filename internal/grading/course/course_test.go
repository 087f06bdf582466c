package course

import (
	"errors"
	"strings"
	"testing"

	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// What a whole course gets is tested with the grader. These are the parts.

func TestMatch(t *testing.T) {
	inputs := []string{"week1/a.in", "week2/a.in", "week2/b.in", "week2/B.in", "input0.txt", "c.txt"}
	s, err := newScanner(nil, Query{Inputs: inputs})
	storetest.Check(t, err)
	for _, c := range []struct {
		path, scope, want string
		how               Match
	}{
		{path: "week1/a.out", want: "week1/a.in"},
		{path: "a.out"},
		{path: "a.out", scope: "week2", want: "week2/a.in"},
		{path: "week1/a.out", scope: "week2"},
		{path: "hw/Week 2/a.ANS", want: "week2/a.in", how: ByBaseName},
		{path: "week3/b.out"},
		{path: "B.out", scope: "week2", want: "week2/B.in"},
		{path: "b.out", scope: "week1"},
		{path: "x.out", scope: "week1", want: "week1/a.in", how: OnlyInput},
		{path: "WEEK1/A (2).out.txt", want: "week1/a.in", how: Renamed},
		{path: "output0.txt", want: "input0.txt"},
		{path: "c.txt.out", want: "c.txt"},
		{path: "c.out", want: "c.txt", how: Renamed},
		{path: "week2/a.cpp"},
	} {
		file := File{Input: -1}
		s.match(&file, c.path, s.named(c.scope))
		got := append([]string{""}, inputs...)[file.Input+1]
		if got != c.want || file.Match != c.how {
			t.Errorf("%s in %q answers %q, by %v", c.path, c.scope, got, file.Match)
		}
	}
}

func TestAMistakeInTheSettingsIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"partial: true\nclosed: true":                     `line 2: "closed" is no setting here`,
		"assignments:\n  week1: {colum: HW}":              `line 2: "colum" is no setting here`,
		"assignments:\n  week1: {}\n  week9: {}":          `line 3: "week9" is no folder of inputs/`,
		"assignments:\n  week1: {}\n  Week 1: {}":         `line 3: "Week 1" is no folder of inputs/, or is here twice`,
		"assignments:\n  week1:\n    column: HW 1: Mazes": "line 3: mapping values are not allowed",
		"assignments:\n  week2: {column: Week 1}":         `line 2: "week1" and "week2" would have the same column`,
		"assignments:\n\tweek1: {}":                       "line 2: found character",
		"\npartial: maybe":                                "line 2: this is the wrong kind of value",
		"partial:true":                                    "line 1: this is the wrong kind of value",
		"ignore: S One":                                   "line 1: this is the wrong kind of value",
		"ignore: []\nignore: []":                          `line 2: mapping key "ignore" already defined`,
		"aliases:\n  S One: 1\n  One S: 2":                `line 3: "One S" must be given to one id`,
		"aliases:\n  S One:":                              `line 2: "S One" must be given to one id`,
		"partial: true\n---\nclosed: true":                `line 3: "closed" is no setting here`,
		strings.Repeat("#", maxSettingsBytes+1):           "line 1: the file is over the limit",
	} {
		s := new(storetest.Memory)
		storetest.Write(t, s, "course.yaml", text)
		settings, err := LoadSettings(t.Context(), s, "")
		if err == nil {
			_, err = Read(t.Context(), tree.New(s, 1), Query{Inputs: []string{"week1/a.in", "week2/a.in"}, Settings: settings})
		}
		if !errors.As(err, new(*lms.Error)) || !strings.HasPrefix(err.Error(), "course.yaml: "+want) {
			t.Errorf("%.50q: got %v, want %s", text, err, want)
		}
	}
}

func TestAStudentsManyFilesAreNotAllHeld(t *testing.T) {
	const copies = 5000
	var members []string
	for range copies {
		members = append(members, "a.out", "", "stray", "YES")
	}
	s := new(storetest.Memory)
	storetest.Write(t, s, "submissions/s.zip", archivetest.Zip(members...))
	class, err := Read(t.Context(), tree.New(s, 1), Query{Inputs: []string{"a.in", "b.in"}})
	storetest.Check(t, err)
	work := class.Students[0].Work[0]
	if held := len(work.Files); held > copies/2 || held+work.Unlisted != 2*copies {
		t.Errorf("%d files are held, and %d counted", held, work.Unlisted)
	}
}
