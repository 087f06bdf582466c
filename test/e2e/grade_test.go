package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/gradetest"
	"example.com/tempter/test/proctest"
	"example.com/tempter/test/storetest"
)

func TestTheScheduleGradesADownload(t *testing.T) {
	t.Parallel()
	const (
		inputs   = 10
		students = 100
	)
	s := blackbox.StartStack(t, local.Options{})
	for input := range inputs {
		uploadAndWait(t, s, fmt.Sprintf("week1/p%d.in", input), storetest.Yes)
	}

	rng := rand.New(rand.NewPCG(1, 0))
	naming := gradetest.Layouts[0]
	var class []gradetest.Work
	want := map[string][]gradebook.Verdict{}
	for student := range students {
		work := gradetest.Work{}
		verdicts := slices.Repeat([]gradebook.Verdict{gradebook.AC}, inputs)
		verdicts[rng.IntN(inputs)] = gradebook.WA
		verdicts[rng.IntN(inputs)] = gradebook.Missing
		for input, verdict := range verdicts {
			answer, ok := map[gradebook.Verdict]string{gradebook.AC: "YES\n", gradebook.WA: "NO\n"}[verdict]
			if ok {
				work[fmt.Sprintf("p%d.out", input)] = answer
			}
		}
		class = append(class, work)
		want[naming.Row(student)] = verdicts
	}
	gradetest.Put(t, s.Bucket, "submissions/week1.zip", naming.Download(rng, class))

	run, err := s.RunSchedule(t.Context(), time.Now())
	storetest.Check(t, err)

	r, _, err := store.ReadJSON[report.Report](t.Context(), s.Bucket, report.Key(run, report.JSON))
	storetest.Check(t, err)
	if !r.Complete {
		t.Error("the report is incomplete")
	}
	if len(r.Attention) > 0 {
		t.Errorf("it needs attention: %v", r.Attention[0])
	}
	if len(r.Students) != students {
		t.Errorf("%d students, want %d", len(r.Students), students)
	}
	for _, student := range r.Students {
		var got []gradebook.Verdict
		for _, g := range student.Grades {
			got = append(got, g.Verdict)
		}
		if !slices.Equal(got, want[student.Name]) {
			t.Fatalf("%s got %v, want %v", student.Name, got, want[student.Name])
		}
	}
}

func TestTheScheduleAndTheCommandLineAgree(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{})
	files := gradetest.Plant(t, s.Bucket)
	first, err := s.RunSchedule(t.Context(), time.Now().Add(-time.Hour))
	storetest.Check(t, err)
	storetest.Expect(t, s.Bucket, report.Key(first, report.CSV), gradetest.Gradebook)

	folder := t.TempDir()
	gradetest.Plant(t, store.NewDir(folder))
	for place, course := range map[string]store.Store{folder: store.NewDir(folder), "s3://" + s.Name: s.Bucket} {
		s.RunCLI(proctest.ModuleRoot(t), "grade", place).WantCode(t, 0)
		latest, _, err := store.ReadJSON[struct{ Run string }](t.Context(), course, "reports/latest.json")
		storetest.Check(t, err)
		if latest.Run == first {
			t.Errorf("%s: latest.json still names the scheduled run", place)
		}
		storetest.Expect(t, course, report.Key(latest.Run, report.CSV), gradetest.Gradebook)
	}

	storetest.Write(t, s.Bucket, "submissions/short/w1/b.out", files["inputs/w1/b.ans"])
	last, err := s.RunSchedule(t.Context(), time.Now().Add(time.Hour))
	storetest.Check(t, err)
	r, _, err := store.ReadJSON[report.Report](t.Context(), s.Bucket, report.Key(last, report.JSON))
	storetest.Check(t, err)
	want := []gradebook.Change{{Student: "short", Input: "w1/b.in", Before: gradebook.WA, After: gradebook.AC, Cause: gradebook.NewSubmission}}
	if !slices.Equal(r.Changes, want) {
		t.Errorf("after one file was corrected, the changes are %v, want %v", r.Changes, want)
	}
}
