package released_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

type headers struct {
	ContentType *string
	Metadata    map[string]string
}

func storedHeaders(t *testing.T, release string) map[string]headers {
	text, err := os.ReadFile("testdata/" + release + "/bucket-headers.json")
	blackbox.Must(t, err)
	return blackbox.Decode[map[string]headers](t, string(text))
}

// restore uploads a release's stored bucket. The inputs go last, so that the solve
// function, which hears of them, finds their results already there.
func restore(t *testing.T, cloud *blackbox.Cloud, release string) blackbox.Files {
	stored := blackbox.Read(t, "testdata/"+release+"/bucket")
	results := storedHeaders(t, release)
	rest := blackbox.Files{}
	for key, content := range stored {
		result, isResult := results[key]
		if !isResult {
			rest[key] = content
			continue
		}
		_, err := cloud.S3.PutObject(t.Context(), &s3.PutObjectInput{
			Bucket: &cloud.Name, Key: &key, Body: strings.NewReader(content),
			ContentType: result.ContentType, Metadata: result.Metadata,
		})
		blackbox.Must(t, err)
	}
	cloud.Write(rest)
	return stored
}

func TestTheFunctionsCarryOnFromAStoredBucket(t *testing.T) {
	t.Parallel()
	watch := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			writes := r.Method == http.MethodPut || r.Method == http.MethodDelete
			for _, key := range answered {
				if writes && strings.HasSuffix(r.URL.Path, key) {
					t.Errorf("%s is current, yet got a %s", key, r.Method)
				}
			}
			next.ServeHTTP(w, r)
		})
	}
	cloud := blackbox.Start(t, local.Options{Intercept: watch})
	stored := restore(t, cloud, "0da329f")
	cloud.Settle("SolveQueue")

	cloud.GradeByFunction(`{"task": "grade", "time": "2026-01-07T02:00:00Z"}`)
	wantSameRun(t, stored, cloud.Read(""))

	cloud.Write(corrected)
	wantResubmissionListed(t, cloud.GradeByFunction(`{"task": "grade", "time": "2026-01-08T02:00:00Z"}`), "student2")

	// The same time and prefix are the same run, even across releases.
	response := cloud.Invoke("GradeFunction", `{"task": "grade", "time": "2026-01-06T02:00:00Z", "prefix": "week1/"}`)
	wantJSON(t, response, `{"run": "`+prefixRun+`"}`)
	cloud.Settle("GradeQueue")
	key := "reports/" + prefixRun + "/report.json"
	if cloud.Read(key)[key] != stored[key] {
		t.Errorf("%s has changed", key)
	}
}

func TestTheCommandLineCarriesOnFromAStoredBucket(t *testing.T) {
	t.Parallel()
	cloud := blackbox.Start(t, local.Options{Idle: true})
	stored := restore(t, cloud, "0da329f")

	cloud.GradeByCommand()
	wantSameRun(t, stored, cloud.Read(""))

	cloud.Write(corrected)
	wantResubmissionListed(t, cloud.GradeByCommand(), "student2")

	cloud.Write(newInputs)
	r := cloud.GradeByCommand()
	wantReplacedQuietly(t, r, cloud.Read("outputs/"))
}

// Nothing solves on an idle stack, so each answer here is a stored one.
func TestSubmitReadsStoredResults(t *testing.T) {
	t.Parallel()
	cloud := blackbox.Start(t, local.Options{Idle: true})
	stored := restore(t, cloud, "0da329f")
	dir := blackbox.Folder(t, stored)
	for _, c := range []struct {
		file, prefix string
		want         blackbox.Outcome
	}{
		{"inputs/week1/a.in", "week1", blackbox.Outcome{Stdout: "YES\nNO\n"}},
		{"inputs/week1/warned.in", "week1", blackbox.Outcome{Stdout: "YES\n", Stderr: stored["outputs/week1/warned.err"]}},
		{"inputs/refused.in", "", blackbox.Outcome{Stderr: stored["outputs/refused.err"], Code: 1}},
	} {
		got := blackbox.Run(t, dir, "submit", c.file, "--prefix", c.prefix, "--bucket", cloud.Name, "--endpoint-url", cloud.URL)
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.file, got, c.want)
		}
	}
}

func TestNewResultsHaveTheStoredHeaders(t *testing.T) {
	t.Parallel()
	cloud := blackbox.Start(t, local.Options{Idle: true})
	for name, content := range blackbox.Read(t, "testdata/0da329f/bucket/inputs") {
		cloud.Write(blackbox.Files{"inputs/" + name: content})
	}

	cloud.GradeByCommand()

	for key, want := range storedHeaders(t, "0da329f") {
		got, err := cloud.S3.HeadObject(t.Context(), &s3.HeadObjectInput{Bucket: &cloud.Name, Key: &key})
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
