package faults_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

// deny refuses to read the keys that hold part.
func deny(part string) fault {
	return func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if asks(r, http.MethodGet, part) {
			refuse(w, http.StatusForbidden, "AccessDenied")
			return
		}
		bucket.ServeHTTP(w, r)
	}
}

// wantIncomplete checks a run that could not read all that it needed.
func wantIncomplete(t *testing.T, before, after blackbox.Files) {
	t.Helper()
	r := blackbox.NewReport(t, before, after)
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
		"a submission":     {course(nil), "/submissions/"},
		"a student's zip":  {zipped, "/submissions/"},
		"an input":         {course(nil), "/inputs/"},
		"official answers": {course(blackbox.Files{"inputs/week1/a.ans": "YES\n"}), "/a.ans"},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := idleCloud(t, c.files)
			cloud.GradeByCommand()
			before := cloud.Read("reports/")

			got := gradeThrough(t, cloud, deny(c.denied)).Finish()

			wantIncomplete(t, before, cloud.Read("reports/"))
			got.WantCode(t, 2)
		})
	}
}

func TestADeniedReadRaisesTheFunctionsAlarm(t *testing.T) {
	t.Parallel()
	cloud := blackbox.Start(t, local.Options{Intercept: deny("/submissions/").before})
	cloud.Write(course(nil))

	cloud.GradeByFunction(`{"task": "grade"}`)

	wantIncomplete(t, nil, cloud.Read("reports/"))
	if !strings.Contains(cloud.Log(), `"incomplete":1`) {
		t.Error(`the log has no "incomplete":1, so no alarm is raised`)
	}
}

func TestADeniedResumeGradesNobodyAgainstHalfAnInput(t *testing.T) {
	t.Parallel()
	const cases = 20_000
	cloud := idleCloud(t, blackbox.Files{
		"inputs/week1/a.in":                strings.Repeat("2 2 2\nS.\n.D\n", cases) + "0 0 0\n",
		"submissions/student1/week1/a.out": strings.Repeat("YES\n", cases),
	})
	var resumed atomic.Bool

	got := gradeThrough(t, cloud, func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		switch {
		case !asks(r, http.MethodGet, "/inputs/"):
			bucket.ServeHTTP(w, r)
		case r.Header.Get("Range") == "":
			sendHalf(w, r, bucket)
		default:
			resumed.Store(true)
			refuse(w, http.StatusForbidden, "AccessDenied")
		}
	}).Finish()

	if !resumed.Load() {
		t.Error("the input was never resumed")
	}
	wantIncomplete(t, nil, cloud.Read("reports/"))
	got.WantCode(t, 2)
}
