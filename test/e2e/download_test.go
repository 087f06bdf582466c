package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	handler "example.com/tempter/internal/lambda/grade"
	"example.com/tempter/test/gradetest"
	"example.com/tempter/test/storetest"
)

func TestTheScheduleGradesADownloadAcrossShards(t *testing.T) {
	const (
		inputs   = 10
		students = 3 * handler.ShardSize / inputs // less the missing files, that is three shards
	)
	s, _ := start(t, local.Options{})
	for input := range inputs {
		settle(t, s, fmt.Sprintf("week1/p%d.in", input), storetest.Yes)
	}

	rng := rand.New(rand.NewPCG(1, 0))
	dress := gradetest.Dresses[0]
	var class []gradetest.Work
	want := map[string][]gradebook.Verdict{}
	files := 0
	for student := range students {
		work := gradetest.Work{}
		verdicts := slices.Repeat([]gradebook.Verdict{gradebook.AC}, inputs)
		verdicts[rng.IntN(inputs)] = gradebook.WA
		verdicts[rng.IntN(inputs)] = gradebook.Missing
		for input, verdict := range verdicts {
			if answer, ok := map[gradebook.Verdict]string{gradebook.AC: "YES\n", gradebook.WA: "NO\n"}[verdict]; ok {
				work[fmt.Sprintf("p%d.out", input)] = answer
			}
		}
		class = append(class, work)
		want[dress.Row(student)] = verdicts
		files += len(work)
	}
	gradetest.Put(t, s.Bucket, "submissions/week1.zip", dress.Download(rng, class))

	run, err := s.Grade(t.Context(), time.Now())
	storetest.Check(t, err)

	cellsByShard := countCells(t, s, run)
	if len(cellsByShard) < 3 {
		t.Errorf("the shards that graded files graded %v, want at least three such", cellsByShard)
	}
	for _, cells := range cellsByShard {
		files -= cells
	}
	if files != 0 {
		t.Errorf("the shards graded %v files, which leaves %d", cellsByShard, files)
	}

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

// countCells returns how many grades each of a run's shards gave, if it gave any.
func countCells(t *testing.T, s *local.Stack, run string) (counts []int) {
	t.Helper()
	for _, key := range storetest.Keys(t, s.Bucket, "runs/"+run+"/results/") {
		graded, _, err := store.ReadJSON[grade.Graded](t.Context(), s.Bucket, key)
		storetest.Check(t, err)
		cells := 0
		for _, column := range graded.Columns {
			cells += len(column.Cells)
		}
		if cells > 0 {
			counts = append(counts, cells)
		}
	}
	return counts
}
