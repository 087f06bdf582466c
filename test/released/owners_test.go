package released_test

import (
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

// These tests open what release 0314b56 stored: a bucket with Canvas's export and download,
// the owners of personal inputs, and a regrade file.

func TestABucketWithOwnersGivesTheSameFilesOfMarks(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{NoPolling: true})
	stored := restoreBucket(t, stack, "0314b56")

	r := stack.GradeWithLambda(`{"task": "grade", "time": "2026-01-07T02:00:00Z"}`)

	if r.Previous != fullRun || len(r.Changes) > 0 {
		t.Errorf("it compared with %q, and found the changes %v", r.Previous, r.Changes)
	}
	after := stack.Read("reports/")
	for _, name := range []string{"/grades.csv", "/week1/import.csv", "/week1/regrade.csv"} {
		if got, want := after["reports/"+r.Run+name], stored["reports/"+fullRun+name]; got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestStoredOwnersKeepTheirInputsUnderNewIDs(t *testing.T) {
	t.Parallel()
	stored := blackbox.ReadFiles(t, "testdata/0314b56/bucket")
	delete(stored, "submissions/week1.zip")
	stored["roster.csv"] = "id,name,email\nn1,Student One,one@example.com\n"
	stored["submissions/n1/week1/own.out"] = stored["outputs/students/101/week1/own.out"]

	blackbox.Grade(t, blackbox.TempDir(t, stored)).WantVerdict(t, "n1", "week1/own.in", "AC")
}
