package faults_test

import (
	"slices"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

var (
	mistake = blackbox.Files{"submissions/student2/week1/a.out": "NO\n"}
	mended  = blackbox.Files{"submissions/student2/week1/a.out": "YES\n"}
	theMend = blackbox.Change{Student: "student2", Input: "week1/a.in", Before: "WA", After: "AC"}
)

func wantCompared(t *testing.T, r, previous blackbox.Report, changes ...blackbox.Change) {
	t.Helper()
	if r.Previous != previous.Run {
		t.Errorf("compared with %q, want %s", r.Previous, previous.Run)
	}
	if !slices.Equal(r.Changes, changes) {
		t.Errorf("the changes are %v, want %v", r.Changes, changes)
	}
}

func TestARunFromTheFutureDoesNotPinLatest(t *testing.T) {
	t.Parallel()
	cloud := blackbox.Start(t, local.Options{})
	cloud.Write(course(mistake))
	future := cloud.GradeByFunction(`{"task": "grade", "time": "2999-01-05T02:00:00Z"}`)
	cloud.Write(mended)

	next := cloud.GradeByFunction(`{"task": "grade"}`)

	wantCompared(t, next, future, theMend)
	if !hasNote(next, "warning") {
		t.Errorf("the report has no warning: %v", next.Attention)
	}
	latest := blackbox.Latest(t, cloud.Read("reports/"))
	if latest != next.Run {
		t.Errorf("latest.json names %s, want %s", latest, next.Run)
	}
	wantCompared(t, cloud.GradeByCommand(), next)
}

func TestARerunWithAPrefixListsItsChanges(t *testing.T) {
	t.Parallel()
	dir := blackbox.Folder(t, course(mistake))
	blackbox.Write(t, dir, blackbox.Files{"inputs/week2/b.in": blackbox.No})
	first := blackbox.Grade(t, dir, "--prefix", "week1/")
	blackbox.Write(t, dir, mended)
	blackbox.Grade(t, dir, "--prefix", "week2/") // newer, but of another prefix

	wantCompared(t, blackbox.Grade(t, dir, "--prefix", "week1/"), first, theMend)

	// Of a run over everything and one over the prefix, the newer counts.
	whole := blackbox.Grade(t, dir)
	afterWhole := blackbox.Grade(t, dir, "--prefix", "week1/")
	wantCompared(t, afterWhole, whole)
	wantCompared(t, blackbox.Grade(t, dir, "--prefix", "week1/"), afterWhole)
}
