package faults_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

// denyReads answers AccessDenied to a GET of any key that contains part.
func denyReads(part string) s3Handler {
	return func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if isRequest(r, http.MethodGet, part) {
			writeS3Error(w, http.StatusForbidden, "AccessDenied")
			return
		}
		bucket.ServeHTTP(w, r)
	}
}

// wantIncomplete checks a run that could not read all that it needed.
func wantIncomplete(t *testing.T, before, after blackbox.Files) {
	t.Helper()
	r := blackbox.AddedReport(t, before, after)
	r.WantVerdict(t, "student1", "week1/a.in", "UNGRADED")
	if r.Complete {
		t.Error("the report is marked complete")
	}
	if after[blackbox.LatestKey] != before[blackbox.LatestKey] {
		t.Error("latest.json has moved")
	}
}

func TestADeniedReadMakesTheCommandsRunIncomplete(t *testing.T) {
	t.Parallel()
	zipped := blackbox.Files{
		"inputs/week1/a.in":        blackbox.Yes,
		"submissions/student1.zip": blackbox.Files{"week1/a.out": "YES\n"}.Zip(),
	}
	for name, c := range map[string]struct {
		files  blackbox.Files
		denied string
	}{
		"a submission":     {courseWith(nil), "/submissions/"},
		"a student's zip":  {zipped, "/submissions/"},
		"an input":         {courseWith(nil), "/inputs/"},
		"official answers": {courseWith(blackbox.Files{"inputs/week1/a.ans": "YES\n"}), "/a.ans"},
	} {
		t.Run(name, func(t *testing.T) {
			stack := stackWithoutPolling(t, c.files)
			stack.GradeWithCLI()
			before := stack.Read("reports/")

			got := gradeThroughProxy(t, stack, denyReads(c.denied)).Finish()

			wantIncomplete(t, before, stack.Read("reports/"))
			got.WantCode(t, 2)
		})
	}
}

func TestADeniedReadRaisesTheFunctionsAlarm(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{Middleware: denyReads("/submissions/").middleware})
	stack.Write(courseWith(nil))

	stack.GradeWithLambda(`{"task": "grade"}`)

	wantIncomplete(t, nil, stack.Read("reports/"))
	if !strings.Contains(stack.Log(), `"incomplete":1`) {
		t.Error(`the log has no "incomplete":1, so no alarm is raised`)
	}
}

func TestADeniedResumeGradesNobodyAgainstHalfAnInput(t *testing.T) {
	t.Parallel()
	const cases = 20_000
	stack := stackWithoutPolling(t, blackbox.Files{
		"inputs/week1/a.in":                strings.Repeat("2 2 2\nS.\n.D\n", cases) + "0 0 0\n",
		"submissions/student1/week1/a.out": strings.Repeat("YES\n", cases),
	})
	var resumed atomic.Bool

	got := gradeThroughProxy(t, stack, func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		switch {
		case !isRequest(r, http.MethodGet, "/inputs/"):
			bucket.ServeHTTP(w, r)
		case r.Header.Get("Range") == "":
			truncateResponse(w, r, bucket)
		default:
			resumed.Store(true)
			writeS3Error(w, http.StatusForbidden, "AccessDenied")
		}
	}).Finish()

	if !resumed.Load() {
		t.Error("the input was never resumed")
	}
	wantIncomplete(t, nil, stack.Read("reports/"))
	got.WantCode(t, 2)
}
