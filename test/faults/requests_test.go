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

// wantListedAgain grades a course whose first list of submissions meets f.
func wantListedAgain(t *testing.T, f fault) {
	cloud := idleCloud(t, course(mistake))
	var lists atomic.Int64

	got := gradeThrough(t, cloud, func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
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
	}).Finish()

	got.WantCode(t, 0)
	if lists.Load() < 2 {
		t.Errorf("the submissions were listed %d times, want a second try", lists.Load())
	}
	r := blackbox.NewReport(t, nil, cloud.Read("reports/"))
	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	r.WantVerdict(t, "student2", "week1/a.in", "WA")
}

func TestACutListPageIsFetchedAgain(t *testing.T) {
	t.Parallel()
	wantListedAgain(t, sendHalf)
}

func TestAStalledListPageIsFetchedAgain(t *testing.T) {
	t.Parallel()
	wantListedAgain(t, func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		sendHalf(w, r, bucket)
		<-r.Context().Done()
	})
}

func TestSubmitGivesUpAStalledUpload(t *testing.T) {
	t.Parallel()
	var tries atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPut {
			refuse(w, http.StatusNotFound, "NoSuchKey")
			return
		}
		tries.Add(1)
		_, _ = io.CopyN(io.Discard, r.Body, 1024)
		<-t.Context().Done()
	}))
	t.Cleanup(server.Close)
	// The file must outgrow the sockets' buffers, or sending it would not block.
	dir := blackbox.Folder(t, blackbox.Files{"a.in": blackbox.Yes + strings.Repeat("\n", 16<<20)})

	got := blackbox.Run(t, dir, "submit", "a.in", "--timeout", "1s", "--bucket", "stalled", "--endpoint-url", server.URL)

	got.WantCode(t, 2)
	if tries.Load() > 1 {
		t.Errorf("the upload was tried %d times, though --timeout had passed during the first", tries.Load())
	}
}

func TestEndlessConflictsOnLatestAreAnError(t *testing.T) {
	t.Parallel()
	cloud := idleCloud(t, course(nil))
	var tries atomic.Int64

	got := gradeThrough(t, cloud, func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if !asks(r, http.MethodPut, blackbox.LatestKey) {
			bucket.ServeHTTP(w, r)
			return
		}
		tries.Add(1)
		refuse(w, http.StatusConflict, "ConditionalRequestConflict")
	}).Finish()

	got.WantCode(t, 2)
	if tries.Load() < 2 {
		t.Errorf("latest.json was tried %d times, want a retry", tries.Load())
	}
}

// S3 answers 409 while a rival's write is under way, and that write may yet fail.
func TestAConflictDoesNotProveThatARivalHasWritten(t *testing.T) {
	t.Parallel()
	var refused atomic.Bool
	var once fault = func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if r.Header.Get("If-None-Match") == "" || !asks(r, http.MethodPut, "/runs/") {
			bucket.ServeHTTP(w, r)
			return
		}
		alreadyRefused := refused.Swap(true)
		if alreadyRefused {
			bucket.ServeHTTP(w, r)
			return
		}
		refuse(w, http.StatusConflict, "ConditionalRequestConflict")
	}
	cloud := blackbox.Start(t, local.Options{Intercept: once.before})
	cloud.Write(course(nil))

	r := cloud.GradeByFunction(`{"task": "grade"}`)

	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	if !refused.Load() {
		t.Error("the run made no conditional write to refuse")
	}
}
