package released_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/blackbox"
)

// These tests open what release a03327e stored: a course with a roster and
// personal inputs, as a folder and as a bucket, and a folder of `solve -o`.

const handoutKey = "handouts/week1/own.zip"

var (
	assignArgs  = []string{"week1/own", "-n", "8", "--max-side", "4"}
	lateStudent = blackbox.Files{"roster.csv": "id,name\ns1,Student One\ns2,Student Two\ns3,Student Three\n"}
	resubmitted = blackbox.Files{"submissions/s2/week1/a.out": "YES\nNO\n"}
)

func TestARosterCourseGradesTheSame(t *testing.T) {
	t.Parallel()
	stored := blackbox.ReadFiles(t, "testdata/a03327e/course")
	dir := blackbox.TempDir(t, stored)
	wantNotRewritten := watchFiles(t, dir, outputKeys(stored))

	blackbox.Grade(t, dir, "--assignment", "Week 1")

	wantSameRosterRun(t, stored, blackbox.ReadFiles(t, dir))
	wantNotRewritten()

	blackbox.WriteFiles(t, dir, resubmitted)
	wantResubmissionListed(t, blackbox.Grade(t, dir), "s2")
}

func TestTheFunctionsGradeARosterBucketTheSame(t *testing.T) {
	t.Parallel()
	forbidRewrites := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			writes := r.Method == http.MethodPut || r.Method == http.MethodDelete
			if writes && strings.HasSuffix(r.URL.Path, ".out") {
				t.Errorf("%s is up to date, but got a %s", r.URL.Path, r.Method)
			}
			next.ServeHTTP(w, r)
		})
	}
	stack := blackbox.StartStack(t, local.Options{Middleware: forbidRewrites})
	stored := restoreBucket(t, stack, "a03327e")
	stack.WaitForQueue("SolveQueue")

	stack.GradeWithLambda(`{"task": "grade", "time": "2026-01-07T02:00:00Z", "assignment": "Week 1"}`)
	wantSameRosterRun(t, stored, stack.Read(""))

	stack.Write(resubmitted)
	wantResubmissionListed(t, stack.GradeWithLambda(`{"task": "grade", "time": "2026-01-08T02:00:00Z"}`), "s2")

	// The same event names the same run, even across releases.
	response := stack.Invoke("GradeFunction", `{"task": "grade", "time": "2026-01-05T02:00:00Z", "assignment": "Week 1"}`)
	wantJSON(t, response, `{"run": "`+fullRun+`"}`)
}

func TestTheCommandLineReadsARosterBucket(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{NoPolling: true})
	stored := restoreBucket(t, stack, "a03327e")
	bucket := []string{"s3://" + stack.Name, "--endpoint-url", stack.URL}

	// Status exits with 0 only if it takes every stored result for current.
	blackbox.Run(t, t.TempDir(), append([]string{"status"}, bucket...)...).WantCode(t, 0)

	blackbox.Run(t, t.TempDir(), append([]string{"grade", "--assignment", "Week 1"}, bucket...)...).WantCode(t, 0)
	wantSameRosterRun(t, stored, stack.Read(""))
}

func TestAssignExtendsAStoredCourse(t *testing.T) {
	t.Parallel()
	stored := blackbox.ReadFiles(t, "testdata/a03327e/course")
	dir := blackbox.TempDir(t, stored)
	blackbox.WriteFiles(t, dir, lateStudent)

	blackbox.Run(t, dir, append([]string{"assign", "."}, assignArgs...)...).WantCode(t, 0)

	wantLateStudentAssigned(t, stored, blackbox.ReadFiles(t, dir))
}

func TestAssignExtendsAStoredBucket(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{NoPolling: true})
	stored := restoreBucket(t, stack, "a03327e")
	stack.Write(lateStudent)

	args := append([]string{"assign", "--endpoint-url", stack.URL, "s3://" + stack.Name}, assignArgs...)
	blackbox.Run(t, t.TempDir(), args...).WantCode(t, 0)

	wantLateStudentAssigned(t, stored, stack.Read(""))
	handout, err := stack.S3.HeadObject(t.Context(), &s3.HeadObjectInput{Bucket: &stack.Name, Key: new(handoutKey)})
	blackbox.Must(t, err)
	if handout.Metadata["tempter-handout"] != "1" {
		t.Errorf("the new handout has the metadata %v", handout.Metadata)
	}
}

func TestSolveReplacesItsStoredResultsWithoutBackups(t *testing.T) {
	t.Parallel()
	dir := blackbox.TempDir(t, blackbox.ReadFiles(t, "testdata/a03327e/solved"))
	blackbox.WriteFiles(t, dir, blackbox.Files{"in/a.in": blackbox.No, "in/warned.in": blackbox.No, "in/refused.in": blackbox.No})

	blackbox.Run(t, dir, "solve", "-o", "out", "in").WantCode(t, 0)

	got := blackbox.ReadFiles(t, filepath.Join(dir, "out"))
	results := []string{"a.out", "refused.out", "warned.out"}
	want := append([]string{".tempter-written"}, results...)
	if !slices.Equal(got.Names(), want) {
		t.Errorf("the folder holds %q, want %q", got.Names(), want)
	}
	for _, name := range results {
		if got[name] != "NO\n" {
			t.Errorf("%s holds %q, want NO", name, got[name])
		}
	}
}

func TestSolveBacksUpAStoredResultThatWasEdited(t *testing.T) {
	t.Parallel()
	dir := blackbox.TempDir(t, blackbox.ReadFiles(t, "testdata/a03327e/solved"))
	blackbox.WriteFiles(t, dir, blackbox.Files{"out/a.out": "edited\n"})

	blackbox.Run(t, dir, "solve", "-o", "out", "in/a.in").WantCode(t, 0)

	backup, err := os.ReadFile(filepath.Join(dir, "out", "a.out~"))
	blackbox.Must(t, err)
	if string(backup) != "edited\n" {
		t.Errorf("the backup holds %q", backup)
	}
}

// wantSameRosterRun is wantSameRun, with the files that a roster adds.
func wantSameRosterRun(t *testing.T, stored, after blackbox.Files) {
	t.Helper()
	wantSameRun(t, stored, after)
	storedDir := "reports/" + fullRun + "/"
	newDir := "reports/" + blackbox.AddedReport(t, stored, after).Run + "/"
	marks := markedRows(after[newDir+"import.csv"])
	storedMarks := markedRows(stored[storedDir+"import.csv"])
	if !slices.Equal(marks, storedMarks) {
		t.Errorf("import.csv has the rows %q, want %q", marks, storedMarks)
	}
	got := blackbox.Files(archivetest.Unzip(t, after[newDir+"feedback.zip"])).Names()
	want := blackbox.Files(archivetest.Unzip(t, stored[storedDir+"feedback.zip"])).Names()
	if !slices.Equal(got, want) {
		t.Errorf("feedback.zip holds %q, want %q", got, want)
	}
}

// markedRows returns the lines of a plain import.csv, except those with a blank mark.
// A release may add or drop such rows.
func markedRows(csv string) []string {
	return slices.DeleteFunc(strings.Split(csv, "\r\n"), func(row string) bool { return strings.HasSuffix(row, ",") })
}

// wantLateStudentAssigned checks that assign added one input, kept the others, and
// replaced its own handout without a backup. The new student's mazes are not pinned.
func wantLateStudentAssigned(t *testing.T, stored, after blackbox.Files) {
	t.Helper()
	const added = "inputs/students/s3/week1/own.in"
	const ownersRecord = "inputs/.owners/week1/own/1.json"
	for name := range after {
		_, wasStored := stored[name]
		if !wasStored && name != added && name != ownersRecord && !strings.HasPrefix(name, ".tempter/") {
			t.Errorf("assign also wrote %s", name)
		}
	}
	for name, content := range stored {
		if strings.HasPrefix(name, "inputs/") && after[name] != content {
			t.Errorf("%s has changed", name)
		}
	}
	if after[added] == "" {
		t.Errorf("%s is missing", added)
	}
	want := archivetest.Unzip(t, stored[handoutKey])
	want["Student Three_s3/week1/own.in"] = after[added]
	got := archivetest.Unzip(t, after[handoutKey])
	for name, content := range want {
		if got[name] != content {
			t.Errorf("the handout's %s is %q, want %q", name, got[name], content)
		}
	}
}
