package grade

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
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

// today is when every run here takes place, whatever hour it is named after.
var today = time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)

func runAt(t *testing.T, g Grader, hour int, prefix string) *report.Report {
	t.Helper()
	h, err := report.NewHeader(t.Context(), g.Store, time.Date(2026, 1, 5, hour, 0, 0, 0, time.UTC), today, prefix)
	storetest.Check(t, err)
	plan, err := g.Plan(t.Context(), h)
	storetest.Check(t, err)
	r, err := g.Run(t.Context(), h, plan)
	storetest.Check(t, err)
	return r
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
	expectEqual(t, "the note on its MISSING", r.Students[1].Grades[1].Note, "handed in bb.out, which could not be taken as the answer")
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

func TestAnySplitGivesTheSameReport(t *testing.T) {
	planted := new(storetest.Memory)
	gradetest.Plant(t, planted)
	checkSplits(t, planted)
	checkSplits(t, courseOf(t, personalCourse...))
	checkSplits(t, courseOf(t, "inputs/a.in", yes, "inputs/b.in", no, "roster.csv", "Username,HW |1\ns,\nt,\nu,Needs Grading\n",
		"submissions/HW_s_attempt_2026-03-02-10-15-00_a.out", "YES", "submissions/HW_s_attempt_2026-03-02-10-15-00_b.out", "NO",
		"submissions/HW_s_attempt_2026-03-03-10-15-00_hw.rar", "", "submissions/HW_t_attempt_2026-03-02-10-15-00_a.out", "NO", "submissions/t/a.out", "YES"))
}

// throughJSON returns a value as the grade function reads it from its working files.
func throughJSON[T any](t *testing.T, value T) (read T) {
	t.Helper()
	text, err := json.Marshal(value)
	storetest.Check(t, err)
	storetest.Check(t, json.Unmarshal(text, &read))
	return read
}

func checkSplits(t *testing.T, s store.Store) {
	t.Helper()
	g := Grader{Store: s}
	plan, err := g.Plan(t.Context(), gradebook.Header{})
	storetest.Check(t, err)
	want := gradeAt(t, s, 1, "")
	for _, limit := range []int{3, 5, 1000} {
		var graded []Graded
		var updates []Update
		for _, shard := range plan.Split(1, limit) {
			one, err := g.Work(t.Context(), throughJSON(t, shard))
			storetest.Check(t, err)
			graded = append(graded, one)
			updates = append(updates, shard.Updates...)
		}
		if len(graded) > limit {
			t.Errorf("%d shards pass the limit of %d", len(graded), limit)
		}
		slices.SortFunc(updates, func(a, b Update) int { return strings.Compare(a.Key, b.Key) })
		if !slices.Equal(updates, plan.Updates) {
			t.Errorf("the shards update %v", updates)
		}
		got := Assemble(want.Header, throughJSON(t, plan.Frame), throughJSON(t, graded), nil)
		storetest.Check(t, got.Publish(t.Context(), new(storetest.Memory)))
		if !reflect.DeepEqual(throughJSON(t, got.Gradebook), throughJSON(t, want.Gradebook)) {
			t.Errorf("in %d shards:\n got %v\nwant %v", len(graded), got.Gradebook, want.Gradebook)
		}
	}
}

func TestWhatGoesAfterThePlanIsNobodysGrade(t *testing.T) {
	for key, want := range map[string]string{
		"submissions/s.zip":   "s UNGRADED t AC",
		"submissions/t/a.out": "s AC t UNGRADED",
		"inputs/a.in":         "s UNGRADED t UNGRADED",
	} {
		s := courseOf(t, "inputs/a.in", storetest.Yes, "submissions/s.zip", archivetest.Zip("a.out", "YES"), "submissions/t/a.out", "YES")
		g := Grader{Store: s}
		plan, err := g.Plan(t.Context(), gradebook.Header{})
		storetest.Check(t, err)
		storetest.Check(t, s.Delete(t.Context(), key, ""))
		r, err := g.Run(t.Context(), gradebook.Header{Run: "r"}, plan)
		storetest.Check(t, err)
		expectGrades(t, r, want)
		expectEqual(t, "complete", r.Complete, false)
		storetest.Expect(t, s, "reports/latest.json", storetest.None)
	}
}
