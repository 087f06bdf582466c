package course

import (
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// What a whole course gets is tested with the grader. These are the parts.

func TestMatch(t *testing.T) {
	inputs := []string{"week1/a.in", "week2/a.in", "week2/b.in", "week2/B.in", "input0.txt", "c.txt"}
	x := newIndex(Query{Inputs: inputs})
	for _, c := range []struct {
		path, scope string
		want        []string
		how         Match
		prefixes    []string
	}{
		{path: "week1/a.out", want: inputs[:1]},
		{path: "a.out", prefixes: []string{""}},
		{path: "a.out", scope: "week2/", want: inputs[1:2]},
		{path: "week1/a.out", scope: "week2/", prefixes: []string{""}},
		{path: "hw/Week 2/a.ANS", want: inputs[1:2], how: ByBaseName},
		{path: "week3/b.out", prefixes: []string{"week3/"}},
		{path: "B.out", scope: "week2/", want: inputs[3:4]},
		{path: "b.out", scope: "week1/", prefixes: []string{"week1/", "week2/b.in"}},
		{path: "x.out", scope: "week1/", want: inputs[:1], how: OnlyInput, prefixes: []string{"week1/"}},
		{path: "week2.out", scope: "week1/", prefixes: []string{"week1/"}},
		{path: "WEEK1/A (2).out.txt", want: inputs[:1], how: Renamed},
		{path: "output0.txt", want: inputs[4:5]},
		{path: "c.txt.out", want: inputs[5:]},
		{path: "c.out", want: inputs[5:], how: Renamed},
		{path: "week2/a.cpp", prefixes: []string{"week2/"}},
	} {
		m := x.match(c.path, scope{folder: c.scope})
		var got []string
		for _, input := range m.inputs {
			got = append(got, inputs[input])
		}
		if !slices.Equal(got, c.want) || m.how != c.how || !slices.Equal(m.prefixes, c.prefixes) {
			t.Errorf("%s in %q answers %q: %+v", c.path, c.scope, got, m)
		}
	}
}

func TestScope(t *testing.T) {
	years := Query{Inputs: []string{"2026/week1/a.in", "2026/week2/a.in", "2025/week2/a.in"}}
	series := Query{Inputs: []string{"a1/x.in"}}
	flat := Query{Inputs: []string{"a.in"}, Title: "Week 1"}
	unclear := scope{isUnclear: true}
	for _, c := range []struct {
		Query
		folder string
		want   scope
	}{
		{Query: years, folder: "", want: scope{}},
		{Query: years, folder: "Week_01/", want: scope{folder: "2026/week1/"}},
		{Query: years, folder: "x/CS101-Week 1-42/download/", want: scope{folder: "2026/week1/"}},
		{Query: years, folder: "2025/week2/", want: scope{folder: "2025/week2/"}},
		{Query: years, folder: "week2/", want: scope{}},
		{Query: years, folder: "2026/week10/", want: scope{folder: "2026/week10/"}},
		{Query: years, folder: "week1/week2/", want: scope{folder: "2026/week1/", isUnclear: true}},
		{Query: years, folder: "assignment_7_export/", want: scope{}},
		{Query: series, folder: "a2/", want: scope{folder: "a2/"}},
		{Query: series, folder: "a7654321/", want: scope{}},
		{Query: series, folder: "Section A 2/", want: scope{}},
		{Query: flat, folder: "week1/", want: scope{}},
		{Query: flat, folder: "hw1/", want: scope{}},
		{Query: flat, folder: "week2/", want: scope{folder: "week2/"}},
		{Query: flat, folder: "hw2/", want: unclear},
		{Query: Query{Inputs: flat.Inputs}, folder: "hw2/", want: scope{}},
		{Query: Query{Inputs: flat.Inputs, InputsName: "hw1.zip"}, folder: "hw2/", want: scope{folder: "hw2/"}},
	} {
		got := newAssignmentNames(c.Query).scopeOf(c.folder)
		if got != c.want {
			t.Errorf("%q with the inputs %q is for %+v, want %+v", c.folder, c.Inputs, got, c.want)
		}
	}
}

func TestNameVariants(t *testing.T) {
	roster, err := lms.Read([]byte("id,name\n1,Ábc Middle Déf-Ghi\n2,Other Student\n"))
	storetest.Check(t, err)
	d := newDirectory(roster)
	for name, want := range map[string]bool{
		"Abc Def-Ghi": true, "defghiabc": true, "Abc Second Middle Def Ghi": true,
		"Abc": false, "Another Def-Ghi": false, "team abc middle def ghi": false, "abcmiddledefghiotherstudent": false,
	} {
		if d.isVariantOf(newClaimedName(name), 0) != want {
			t.Errorf("that %q is a variant should be %v", name, want)
		}
	}
}

func TestWhichGradesADoubtCouldChange(t *testing.T) {
	first := Origin{Attempt: 1}
	second := Origin{Attempt: 2}
	for _, c := range []struct {
		name   string
		doubt  Doubt
		graded Origin
		want   string
	}{
		{name: "a misnamed file", doubt: Doubt{AffectsIfLater: AllPoints, From: first}, graded: first, want: "MISSING"},
		{name: "one from a later attempt", doubt: Doubt{AffectsIfLater: AllPoints, From: second}, graded: first, want: "MISSING WA AC"},
		{name: "an archive", doubt: Doubt{Affects: LostPoints}, graded: Origin{}, want: "MISSING WA"},
		{name: "one from an earlier attempt", doubt: Doubt{Affects: LostPoints, From: first}, graded: second, want: "MISSING"},
		{name: "disputed work", doubt: Doubt{Affects: AllPoints}, graded: Origin{}, want: "MISSING WA AC"},
		{name: "disputed work that staff have replaced", doubt: Doubt{Affects: AllPoints}, graded: Origin{InOwnFolder: true}, want: "MISSING"},
	} {
		c.doubt.Prefixes = []string{"week1/"}
		var got []string
		for _, input := range []string{"week1/a.in", "week2/a.in"} {
			for _, verdict := range []gradebook.Verdict{gradebook.Missing, gradebook.WA, gradebook.AC, gradebook.JE} {
				if c.doubt.couldChange(&gradebook.Grade{Input: input, Verdict: verdict}, c.graded) {
					got = append(got, string(verdict))
				}
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s could change %q, want %s", c.name, got, c.want)
		}
	}
}

func TestWhichFilesMayHoldAnswers(t *testing.T) {
	for content, want := range map[string]bool{
		"YES NO": true, "Case 1: yes\r\n": true, "\xff\xfeN\x00O\x00": true, "\x89PNG\x00": true, "%PDF-1.4": true,
		"": false, "I had no time.": false, "\xff\xfeH\x00i\x00": false, "\x7fELF YES": false, "1 2 1\nSD\n": false,
	} {
		got, err := Answer{}.mayHoldAnswers(strings.NewReader(content))
		if err != nil || got != want {
			t.Errorf("%q: got %v, %v", content, got, err)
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
	listing, err := List(t.Context(), tree.New(s, 1), Root{}, nil)
	storetest.Check(t, err)
	class, err := listing.Read(t.Context(), Query{Inputs: []string{"a.in", "b.in"}})
	storetest.Check(t, err)
	held := len(class.Students[0].Answers) + len(class.Doubts)
	if held > copies/10 {
		t.Errorf("%d files are held", held)
	}
}
