package faults_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"example.com/tempter/test/blackbox"
)

// The input changes, and Ctrl-C comes, between the write of an output and S3's
// reply to it. The stack is not polling, as if the new input's message had been handled
// before the stale write landed, so only the command can fix the output.
func TestAnInterruptedGradeLeavesNoStaleOutput(t *testing.T) {
	t.Parallel()
	stack := stackWithoutPolling(t, courseWith(nil))
	var writes atomic.Int64
	written := make(chan struct{})
	reply := make(chan struct{})
	cmd := gradeThroughProxy(t, stack, func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if !isRequest(r, http.MethodPut, "/outputs/week1/a.out") {
			bucket.ServeHTTP(w, r)
			return
		}
		response := httptest.NewRecorder()
		bucket.ServeHTTP(response, r)
		write := writes.Add(1)
		if write == 1 {
			close(written)
		}
		select {
		case <-reply:
			maps.Copy(w.Header(), response.Header())
			w.WriteHeader(response.Code)
			_, _ = response.Body.WriteTo(w)
		case <-r.Context().Done():
		}
	})
	blackbox.Must(t, cmd.Start())
	select {
	case <-written:
	case <-time.After(blackbox.Timeout):
		t.Fatal("the output was never written")
	}

	stack.Write(blackbox.Files{"inputs/week1/a.in": blackbox.No})
	blackbox.Must(t, cmd.Process.Signal(os.Interrupt))
	// Nothing shows when the signal has arrived, so delay the reply well past it.
	time.AfterFunc(2*time.Second, func() { close(reply) })

	cmd.Finish().WantCode(t, 130)
	wantFile(t, stack.Read("outputs/"), "outputs/week1/a.out", "NO\n")
}
