package grade

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/gradetest"
	"example.com/tempter/test/storetest"
)

func runWith(t *testing.T, g Grader, o Options) *report.Report {
	t.Helper()
	r, err := g.Run(t.Context(), o)
	storetest.Check(t, err)
	storetest.Check(t, r.Bundle().Save(t.Context(), g.Store))
	return r
}

func runAt(t *testing.T, g Grader, hour int, prefix string) *report.Report {
	t.Helper()
	return runWith(t, g, Options{Time: time.Date(2026, 1, 5, hour, 0, 0, 0, time.UTC), Prefix: prefix})
}

func gradeAt(t *testing.T, s store.Store, hour int, prefix string) *report.Report {
	t.Helper()
	return runAt(t, Grader{Store: s, Workers: 4}, hour, prefix)
}

func courseOf(t *testing.T, pairs ...string) store.Store {
	t.Helper()
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, pairs...)
	return s
}

// expectNotes compares each note's kind, student and path.
func expectNotes(t *testing.T, r *report.Report, want ...string) {
	t.Helper()
	var got []string
	for _, note := range r.Attention {
		got = append(got, strings.Join(strings.Fields(fmt.Sprint(note.Kind, " ", note.Student, " ", note.Path)), " "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the notes are %q, want %q\n%v", got, want, r.Attention)
	}
}

// expectGrades compares each student's name and verdicts, on one line.
func expectGrades(t *testing.T, r *report.Report, want string) {
	t.Helper()
	var got []string
	for _, student := range r.Students {
		got = append(got, student.Name)
		for _, g := range student.Grades {
			got = append(got, string(g.Verdict))
		}
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the grades are %q, want %q", strings.Join(got, " "), want)
	}
}

func expectEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestThePlantedCourse(t *testing.T) {
	s := new(storetest.Memory)
	files := gradetest.Plant(t, s)
	r := gradeAt(t, s, 1, "")
	storetest.Expect(t, s, report.Key(r.Run, report.CSV), gradetest.Gradebook)
	storetest.Expect(t, s, "outputs/w1/a.out", files["inputs/w1/a.ans"])
	expectNotes(t, r, "judge-error w2/bad.in", "judge-error w2/disputed.in", "unmatched misnamed submissions/misnamed/w1/bb.out")

	firstYes := slices.Index(strings.Fields(files["inputs/w1/a.ans"]), "YES") + 1
	wrong := r.Students[6].Grades[0]
	submitted, _ := s.Head(t.Context(), wrong.File)
	expectEqual(t, "the long file's mistake", r.Students[0].Grades[3].Mismatch, answers.Mismatch{Case: 11, Expected: answers.EndOfFile, Found: "NO"})
	expectEqual(t, "the misnamed file's mark", r.Students[1].Grades[0].ByName, true)
	expectEqual(t, "the file beside its MISSING", r.Students[1].Grades[1].Unused[0].Name, "bb.out")
	expectEqual(t, "the short file's end", r.Students[4].Grades[1].Case, 10)
	expectEqual(t, "the wrong file's mistake", wrong.Mismatch, answers.Mismatch{Case: firstYes, Expected: "YES", Found: "NO"})
	expectEqual(t, "its version", wrong.Version, submitted.ETag)
	expectEqual(t, "the case explained", r.Inputs[0].Wrong[0].Number, firstYes)
	expectEqual(t, "its path's length", len(r.Inputs[0].Wrong[0].Path), r.Inputs[0].Wrong[0].T+1)
}

func TestLaterRuns(t *testing.T) {
	s := new(storetest.Memory)
	files := gradetest.Plant(t, s)
	first := gradeAt(t, s, 2, "")
	storetest.Write(t, s, "submissions/wrong/w1/a.out", files["inputs/w1/a.ans"])
	noRewrites := storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
		if verb == "PUT" && !strings.HasPrefix(key, "reports/") {
			t.Errorf("wrote %s again", key)
		}
		return call()
	}}
	part := gradeAt(t, noRewrites, 4, "w1/")
	second := gradeAt(t, noRewrites, 3, "")
	for _, r := range []*report.Report{part, second} {
		expectEqual(t, "the run compared with", r.Previous, first.Run)
		expectEqual(t, "the count of changes", len(r.Changes), 1)
		expectEqual(t, "the student changed", r.Changes[0].Student, "wrong")
	}
	expectEqual(t, "the inputs of a prefix", len(part.Inputs), 2)
	expectEqual(t, "what a prefix's rerun follows", gradeAt(t, noRewrites, 5, "w1/").Previous, part.Run)
	expectEqual(t, "what an older run follows", gradeAt(t, noRewrites, 1, "").Previous, "")
	storetest.Expect(t, s, "reports/latest.json", `{"version":1,"run":"20260105T030000.000Z","report":"reports/20260105T030000.000Z/report.json"}`+"\n")
}

func TestWhatGoesAfterTheListingIsNobodysGrade(t *testing.T) {
	for key, want := range map[string]string{
		"submissions/s.zip":   "s UNGRADED t AC",
		"submissions/t/a.out": "s AC t UNGRADED",
		"inputs/a.in":         "s UNGRADED t UNGRADED",
	} {
		s := courseOf(t, "inputs/a.in", storetest.Yes, "submissions/s.zip", archivetest.Zip("a.out", "YES"), "submissions/t/a.out", "YES")
		reads := 0
		r := gradeAt(t, storetest.Hooked{Store: s, Hook: func(ctx context.Context, verb, read string, call func() error) error {
			if verb == "GET" && read == key {
				reads++
				if reads == 2 || !strings.HasSuffix(key, ".zip") { // an archive is read once to list it
					storetest.Check(t, s.Delete(ctx, key, ""))
				}
			}
			return call()
		}}, 1, "")
		expectGrades(t, r, want)
		expectEqual(t, "complete", r.Complete, false)
		storetest.Expect(t, s, "reports/latest.json", storetest.None)
	}
}

// refusing returns a store that fails each GET and HEAD of key.
func refusing(s store.Store, key string, err error) store.Store {
	return storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, read string, call func() error) error {
		if read == key && (verb == "GET" || verb == "HEAD") {
			return err
		}
		return call()
	}}
}

func TestNoOneObjectStopsARun(t *testing.T) {
	files := []string{"roster.csv", "id,name\ns,S\nt,T\n", "inputs/w/a.in", yes, "inputs/w/a.ans", "YES", "inputs/students/s/w/b.in", no, "inputs/students/t/w/b.in", no,
		"inputs/.owners/w/b/1.json", `{"version":1}`, "submissions/s/w/a.out", "YES", "submissions/t.zip", zipOf("w/a.out", "YES")}
	first := courseOf(t, files...)
	gradeAt(t, first, 1, "")
	gradeAt(t, first, 2, "w/")
	for _, key := range storetest.Keys(t, first, "") {
		if key == "roster.csv" { // without which nothing is graded
			continue
		}
		s := courseOf(t, files...)
		gradeAt(t, s, 1, "")
		gradeAt(t, s, 2, "w/")
		for _, prefix := range []string{"w/", ""} {
			r := gradeAt(t, refusing(s, key, store.ErrUnreadable), 3, prefix)
			isNeeded := strings.HasPrefix(key, "submissions/") || strings.HasPrefix(key, "inputs/w/") || strings.HasPrefix(key, "inputs/.owners/")
			expectEqual(t, "without "+key+", whether the run is complete", r.Complete, !isNeeded)
			expectEqual(t, "without "+key+", the wrong answers", r.Totals.Verdicts[gradebook.WA], 0)
		}
		if !strings.HasPrefix(key, "inputs/") && !strings.HasPrefix(key, "submissions/") {
			storetest.ExpectPart(t, s, "reports/latest.json", "20260105T030000.000Z")
		}
	}
}
