package faults_test

import (
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

// A fault answers a request in S3's place, and may pass it on to the real bucket.
type fault func(w http.ResponseWriter, r *http.Request, bucket http.Handler)

// before has the type of [local.Options.Intercept].
func (f fault) before(bucket http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { f(w, r, bucket) })
}

// idleCloud returns a bucket that holds files, and that no function works on.
func idleCloud(tb testing.TB, files blackbox.Files) *blackbox.Cloud {
	tb.Helper()
	cloud := blackbox.Start(tb, local.Options{Idle: true})
	cloud.Write(files)
	return cloud
}

// gradeThrough prepares a `tempter grade` whose requests meet f. It needs a proxy,
// since a stack intercepts only its functions' requests.
func gradeThrough(t *testing.T, cloud *blackbox.Cloud, f fault) *blackbox.Command {
	target, err := url.Parse(cloud.URL)
	blackbox.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0) // clients are meant to hang up here
	server := httptest.NewServer(local.Buffered(f.before(proxy)))
	t.Cleanup(server.Close)
	return blackbox.NewCommand(t, t.TempDir(), "grade", "s3://"+cloud.Name, "--endpoint-url", server.URL)
}

// asks reports whether r has that method, and a key that holds part.
func asks(r *http.Request, method, part string) bool {
	return r.Method == method && strings.Contains(r.URL.Path, part)
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>refused by the test</Message></Error>", code)
}

// sendHalf promises the bucket's whole response, and sends half of its body. The
// connection breaks when the handler returns.
func sendHalf(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
	whole := httptest.NewRecorder()
	bucket.ServeHTTP(whole, r)
	body := whole.Body.Bytes()
	maps.Copy(w.Header(), whole.Header())
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(whole.Code)
	_, _ = w.Write(body[:len(body)/2])
	_ = http.NewResponseController(w).Flush()
}
