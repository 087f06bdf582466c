package released_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

func restoreBucket(t *testing.T, stack *blackbox.Stack, release string) blackbox.Files {
	return blackbox.Restore(t, stack.S3, stack.Name, "testdata/"+release)
}

func TestTheFunctionsReadAStoredBucket(t *testing.T) {
	t.Parallel()
	forbidRewrites := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			writes := r.Method == http.MethodPut || r.Method == http.MethodDelete
			for _, key := range currentResults {
				if writes && strings.HasSuffix(r.URL.Path, key) {
					t.Errorf("%s is up to date, but got a %s", key, r.Method)
				}
			}
			next.ServeHTTP(w, r)
		})
	}
	stack := blackbox.StartStack(t, local.Options{Middleware: forbidRewrites})
	stored := restoreBucket(t, stack, "0da329f")
	stack.WaitForQueue("SolveQueue")

	stack.GradeWithLambda(`{"task": "grade", "time": "2026-01-07T02:00:00Z"}`)
	wantSameRun(t, stored, stack.Read(""))

	stack.Write(correctedAnswer)
	wantResubmissionListed(t, stack.GradeWithLambda(`{"task": "grade", "time": "2026-01-08T02:00:00Z"}`), "student2")

	// The same time and prefix are the same run, even across releases.
	response := stack.Invoke("GradeFunction", `{"task": "grade", "time": "2026-01-06T02:00:00Z", "prefix": "week1/"}`)
	wantJSON(t, response, `{"run": "`+prefixRun+`"}`)
	key := "reports/" + prefixRun + "/report.json"
	if stack.Read(key)[key] != stored[key] {
		t.Errorf("%s has changed", key)
	}
}

func TestTheCommandLineReadsAStoredBucket(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{NoPolling: true})
	stored := restoreBucket(t, stack, "0da329f")

	stack.GradeWithCLI()
	wantSameRun(t, stored, stack.Read(""))

	stack.Write(correctedAnswer)
	wantResubmissionListed(t, stack.GradeWithCLI(), "student2")

	stack.Write(changedInputs)
	r := stack.GradeWithCLI()
	wantReplacedWithoutBackups(t, r, stack.Read("outputs/"))
}

// No function is polling, so each answer here is a stored one.
func TestSubmitReadsStoredResults(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{NoPolling: true})
	stored := restoreBucket(t, stack, "0da329f")
	dir := blackbox.TempDir(t, stored)
	for _, c := range []struct {
		file, prefix string
		want         proctest.Result
	}{
		{"inputs/week1/a.in", "week1", proctest.Result{Stdout: "YES\nNO\n"}},
		{"inputs/week1/warned.in", "week1", proctest.Result{Stdout: "YES\n", Stderr: stored["outputs/week1/warned.err"]}},
		{"inputs/refused.in", "", proctest.Result{Stderr: stored["outputs/refused.err"], Code: 1}},
	} {
		got := stack.RunCLI(dir, "submit", c.file, "--prefix", c.prefix, "--bucket", stack.Name)
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.file, got, c.want)
		}
	}
}

func TestNewResultsHaveTheStoredHeaders(t *testing.T) {
	t.Parallel()
	for _, release := range []string{"0da329f", "a03327e", "0314b56"} {
		t.Run(release, func(t *testing.T) { wantStoredHeaders(t, release) })
	}
}

// wantStoredHeaders solves a release's inputs again, and compares the results' headers.
func wantStoredHeaders(t *testing.T, release string) {
	stack := blackbox.StartStack(t, local.Options{NoPolling: true})
	for name, content := range blackbox.ReadFiles(t, "testdata/"+release+"/bucket") {
		if strings.HasPrefix(name, "inputs/") || name == "roster.csv" {
			stack.Write(blackbox.Files{name: content})
		}
	}

	stack.GradeWithCLI()

	for key, want := range blackbox.StoredHeaders(t, "testdata/"+release) {
		if !strings.HasPrefix(key, "outputs/") {
			continue
		}
		got, err := stack.S3.HeadObject(t.Context(), &s3.HeadObjectInput{Bucket: &stack.Name, Key: &key})
		blackbox.Must(t, err)
		if *got.ContentType != *want.ContentType {
			t.Errorf("%s is %s, want %s", key, *got.ContentType, *want.ContentType)
		}
		delete(want.Metadata, "tempter-solver") // a release may raise it
		for name, value := range want.Metadata {
			if got.Metadata[name] != value {
				t.Errorf("%s has %s %q, want %q", key, name, got.Metadata[name], value)
			}
		}
	}
}
