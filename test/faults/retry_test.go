package faults_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

// wantListRetried grades a course while f serves the first listing of submissions.
// It makes the test parallel only once the command has started, so that a wait for a
// timeout overlaps the other tests.
func wantListRetried(t *testing.T, f s3Handler) {
	stack := stackWithoutPolling(t, courseWith(wrongAnswer))
	var lists atomic.Int64

	cmd := gradeThroughProxy(t, stack, func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if r.URL.Query().Get("prefix") != "submissions/" {
			bucket.ServeHTTP(w, r)
			return
		}
		attempt := lists.Add(1)
		if attempt == 1 {
			f(w, r, bucket)
			return
		}
		bucket.ServeHTTP(w, r)
	})
	blackbox.Must(t, cmd.Start())
	t.Parallel()

	cmd.Finish().WantCode(t, 0)
	if lists.Load() < 2 {
		t.Errorf("the submissions were listed %d times, want a second try", lists.Load())
	}
	r := blackbox.AddedReport(t, nil, stack.Read("reports/"))
	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	r.WantVerdict(t, "student2", "week1/a.in", "WA")
}

func TestATruncatedListPageIsRetried(t *testing.T) {
	wantListRetried(t, truncateResponse)
}

func TestAStalledListPageIsRetried(t *testing.T) {
	wantListRetried(t, func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		truncateResponse(w, r, bucket)
		<-r.Context().Done()
	})
}

func TestSubmitTimesOutOnAStalledUpload(t *testing.T) {
	t.Parallel()
	var tries atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPut {
			writeS3Error(w, http.StatusNotFound, "NoSuchKey")
			return
		}
		tries.Add(1)
		_, _ = io.CopyN(io.Discard, r.Body, 1024)
		<-t.Context().Done()
	}))
	t.Cleanup(server.Close)
	// The file must be larger than the socket buffers, or sending it would not block.
	dir := blackbox.TempDir(t, blackbox.Files{"a.in": blackbox.Yes + strings.Repeat("\n", 16<<20)})

	got := blackbox.Run(t, dir, "submit", "a.in", "--timeout", "1s", "--bucket", "stalled", "--endpoint-url", server.URL)

	got.WantCode(t, 2)
	if tries.Load() > 1 {
		t.Errorf("the upload was tried %d times, though --timeout had passed during the first", tries.Load())
	}
}

func TestEndlessConflictsOnLatestAreAnError(t *testing.T) {
	t.Parallel()
	stack := stackWithoutPolling(t, courseWith(nil))
	var tries atomic.Int64

	got := gradeThroughProxy(t, stack, func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if !isRequest(r, http.MethodPut, blackbox.LatestKey) {
			bucket.ServeHTTP(w, r)
			return
		}
		tries.Add(1)
		writeS3Error(w, http.StatusConflict, "ConditionalRequestConflict")
	}).Finish()

	got.WantCode(t, 2)
	if tries.Load() < 2 {
		t.Errorf("latest.json was tried %d times, want a retry", tries.Load())
	}
}

// S3 answers 409 while another conditional write is in progress, and that one may still fail.
func TestA409DoesNotProveThatAnotherWriterSucceeded(t *testing.T) {
	t.Parallel()
	var refused atomic.Bool
	var conflictOnce s3Handler = func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if r.Header.Get("If-None-Match") == "" || !isRequest(r, http.MethodPut, "/runs/") {
			bucket.ServeHTTP(w, r)
			return
		}
		alreadyRefused := refused.Swap(true)
		if alreadyRefused {
			bucket.ServeHTTP(w, r)
			return
		}
		writeS3Error(w, http.StatusConflict, "ConditionalRequestConflict")
	}
	stack := blackbox.StartStack(t, local.Options{Middleware: conflictOnce.middleware})
	stack.Write(courseWith(nil))

	r := stack.GradeWithLambda(`{"task": "grade"}`)

	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	if !refused.Load() {
		t.Error("the run made no conditional write to refuse")
	}
}
