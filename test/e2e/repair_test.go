package e2e_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/storetest"
)

func TestAnOutageIsSeenAndRepaired(t *testing.T) {
	t.Parallel()
	var isOver atomic.Bool
	s := blackbox.StartStack(t, local.Options{BasePrefix: "c/", Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !isOver.Load() && r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/outputs/") {
				s3Error(http.StatusForbidden, "AccessDenied")(w, r)
				return
			}
			next.ServeHTTP(w, r)
		})
	}})
	location := "s3://" + s.Name + "/c"
	dir := blackbox.TempDir(t, blackbox.Files{"a b+c.in": blackbox.Yes})

	got := s.RunCLI(dir, "submit", "a b+c.in", "--bucket", location)
	got.WantCode(t, 2)
	got.WantInStderr(t, "inputs/a b+c.in: try 10 failed, and no more will come")
	got = s.RunCLI(dir, "status", location, "--wait", "--json")
	got.WantCode(t, 3)
	got.WantInStdout(t, `"state":"failed"`)
	got.WantInStdout(t, `access denied`)
	got.WantInStdout(t, `"tries":10}`)

	isOver.Store(true)
	s.RunCLI(dir, "retry", location, "--dry-run").WantStdout(t, "failed      inputs/a b+c.in\nInputs: 1. Would be sent: 1.\n")
	s.RunCLI(dir, "retry", location, "--queue", cfn.QueueURL("missing")).WantCode(t, 2)
	s.RunCLI(dir, "retry", location, "--queue", cfn.QueueURL(s.Name+"-SolveQueue")).WantStdout(t, "Inputs: 1. Sent: 1.\n")
	s.RunCLI(dir, "status", location, "--wait").WantCode(t, 0)
	storetest.Expect(t, s.Bucket, "c/outputs/a b+c.out", "YES\n")
	s.RunCLI(dir, "retry", location, "--queue", cfn.QueueURL(s.Name+"-SolveQueue")).WantStdout(t, "Inputs: 1. Sent: 0.\n")
}

func TestWhatNoRetryCuresIsAResult(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{BasePrefix: "c/", Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/archived.in"):
				s3Error(http.StatusForbidden, "InvalidObjectState")(w, r)
			case strings.HasSuffix(r.URL.Path, "/secret.in"):
				s3Error(http.StatusBadRequest, "InvalidRequest")(w, r)
			default:
				next.ServeHTTP(w, r)
			}
		})
	}})
	long := strings.Repeat("k", 1024-len("c/outputs/.out")+1)
	for _, name := range []string{"archived.in", "secret.in", "a.in", "a.in.gz", long} {
		s.Write(blackbox.Files{"c/inputs/" + name: blackbox.Yes})
		s.WaitForQueue("SolveQueue")
	}

	got := s.RunCLI(t.TempDir(), "status", "s3://"+s.Name+"/c")
	got.WantCode(t, 1)
	for _, want := range []string{"archived.in: it is archived", "secret.in: it cannot be read without the key", "a.in would have the same output", "k: cannot store the result"} {
		got.WantInStdout(t, want)
	}
	if strings.Contains(s.Log(), `"level":"ERROR"`) {
		t.Error("a try has failed")
	}
}

func TestStatusOfAnAddress(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{NoPolling: true})
	s.Write(blackbox.Files{"c/inputs/w/a.in": "", "c/inputs/w/a.in2": "", "c/inputs/w/a.ans": "", "c/input/b.in": "", "inputs/base/inputs/c.in": ""})
	s.Write(blackbox.Files{"d/inputs/g/inputs/x.in": "", "d/outputs/a.out": ""})
	for path, want := range map[string]struct {
		code           int
		stdout, stderr string
	}{
		"c/inputs/w/a.in":  {code: 3, stdout: "Inputs: 1.\n"},
		"c/inputs/w":       {code: 3, stdout: "Inputs: 2. Other files, such as official answers: 1.\n"},
		"c/inputs/w/a.ans": {code: 1, stderr: "inputs/w/a.ans is not an input, as it is named like a file of answers"},
		"c/input/b.in":     {code: 1, stderr: "c/input/b.in is not an input, as it is not under inputs/"},
		"c/inputs/w/b.in":  {code: 2, stderr: "c/inputs/w/b.in does not exist"},
		"c/inputs":         {code: 3, stdout: "Inputs: 2."},
		"d/inputs/g/":      {code: 3, stdout: "pending     inputs/g/inputs/x.in"},
		"inputs/base":      {code: 3, stdout: "pending     inputs/c.in"},
	} {
		got := s.RunCLI(t.TempDir(), "status", "s3://"+s.Name+"/"+path)
		got.WantCode(t, want.code)
		got.WantInStdout(t, want.stdout)
		got.WantInStderr(t, want.stderr)
	}
}
