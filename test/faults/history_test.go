package faults_test

import (
	"slices"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

var (
	wrongAnswer     = blackbox.Files{"submissions/student2/week1/a.out": "NO\n"}
	correctedAnswer = blackbox.Files{"submissions/student2/week1/a.out": "YES\n"}
	correction      = blackbox.Change{Student: "student2", Input: "week1/a.in", Before: "WA", After: "AC"}
)

func wantComparedWith(t *testing.T, r, previous blackbox.Report, changes ...blackbox.Change) {
	t.Helper()
	if r.Previous != previous.Run {
		t.Errorf("compared with %q, want %s", r.Previous, previous.Run)
	}
	if !slices.Equal(r.Changes, changes) {
		t.Errorf("the changes are %v, want %v", r.Changes, changes)
	}
}

func TestARunDatedInTheFutureDoesNotStayLatest(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{})
	stack.Write(courseWith(wrongAnswer))
	future := stack.GradeWithLambda(`{"task": "grade", "time": "2999-01-05T02:00:00Z"}`)
	stack.Write(correctedAnswer)

	next := stack.GradeWithLambda(`{"task": "grade"}`)

	wantComparedWith(t, next, future, correction)
	latest := blackbox.LatestRun(t, stack.Read("reports/"))
	if latest != next.Run {
		t.Errorf("latest.json names %s, want %s", latest, next.Run)
	}
	wantComparedWith(t, stack.GradeWithCLI(), next)
}

func TestARerunWithAPrefixListsItsChanges(t *testing.T) {
	t.Parallel()
	dir := blackbox.TempDir(t, courseWith(wrongAnswer))
	blackbox.WriteFiles(t, dir, blackbox.Files{"inputs/week2/b.in": blackbox.No})
	first := blackbox.Grade(t, dir, "--prefix", "week1/")
	blackbox.WriteFiles(t, dir, correctedAnswer)
	blackbox.Grade(t, dir, "--prefix", "week2/") // newer, but of another prefix

	wantComparedWith(t, blackbox.Grade(t, dir, "--prefix", "week1/"), first, correction)

	// Of a run over everything and one over the prefix, the newer counts.
	whole := blackbox.Grade(t, dir)
	afterWhole := blackbox.Grade(t, dir, "--prefix", "week1/")
	wantComparedWith(t, afterWhole, whole)
	wantComparedWith(t, blackbox.Grade(t, dir, "--prefix", "week1/"), afterWhole)
}
