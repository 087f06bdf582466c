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
	"example.com/tempter/test/proctest"
)

// An s3Handler intercepts a request to S3. It may answer it, or pass it on to bucket.
type s3Handler func(w http.ResponseWriter, r *http.Request, bucket http.Handler)

// middleware adapts f to [local.Options.Middleware].
func (f s3Handler) middleware(bucket http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { f(w, r, bucket) })
}

// stackWithoutPolling returns a stack whose bucket holds files. No function processes them.
func stackWithoutPolling(tb testing.TB, files blackbox.Files) *blackbox.Stack {
	tb.Helper()
	stack := blackbox.StartStack(tb, local.Options{NoPolling: true})
	stack.Write(files)
	return stack
}

// gradeThroughProxy returns a `tempter grade` command whose requests go through f. It
// needs a proxy, because a stack's middleware sees only its functions' requests.
func gradeThroughProxy(t *testing.T, stack *blackbox.Stack, f s3Handler) *proctest.Command {
	target, err := url.Parse(stack.URL)
	blackbox.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0) // clients are expected to disconnect
	server := httptest.NewServer(local.BufferRequests(f.middleware(proxy)))
	t.Cleanup(server.Close)
	return blackbox.NewCommand(t, t.TempDir(), "grade", "s3://"+stack.Name, "--endpoint-url", server.URL)
}

// isRequest reports whether r has that method, and a path that contains part.
func isRequest(r *http.Request, method, part string) bool {
	return r.Method == method && strings.Contains(r.URL.Path, part)
}

func writeS3Error(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>refused by the test</Message></Error>", code)
}

// truncateResponse sends the full Content-Length, but only half of the body. The
// connection breaks when the handler returns.
func truncateResponse(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
	whole := httptest.NewRecorder()
	bucket.ServeHTTP(whole, r)
	body := whole.Body.Bytes()
	maps.Copy(w.Header(), whole.Header())
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(whole.Code)
	_, _ = w.Write(body[:len(body)/2])
	_ = http.NewResponseController(w).Flush()
}
