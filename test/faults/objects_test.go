package faults_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

func refuseReads(part string, status int, code string) s3Handler {
	return func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if isRequest(r, http.MethodGet, part) {
			writeS3Error(w, status, code)
			return
		}
		bucket.ServeHTTP(w, r)
	}
}

func TestASubmissionUnderACustomersKeyIsUngraded(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{NoPolling: true, Middleware: refuseReads("/student2/", http.StatusBadRequest, "InvalidRequest").middleware})
	stack.Write(courseWith(wrongAnswer))

	r := stack.GradeWithLambda(`{"task": "grade"}`)

	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	r.WantVerdict(t, "student2", "week1/a.in", "UNGRADED")
}

func TestArchivedReportsLeaveNothingToCompareWith(t *testing.T) {
	t.Parallel()
	for _, archived := range []string{"/report.json", "/latest.json"} {
		stack := stackWithoutPolling(t, courseWith(nil))
		stack.GradeWithCLI()
		before := stack.Read("reports/")

		gradeThroughProxy(t, stack, refuseReads(archived, http.StatusForbidden, "InvalidObjectState")).Finish().WantCode(t, 0)

		r := blackbox.AddedReport(t, before, stack.Read("reports/"))
		if r.Previous != "" || len(r.Attention) > 0 || blackbox.LatestRun(t, stack.Read("reports/")) != r.Run {
			t.Errorf("without %s, it compared with %q, noted %v, or did not move latest.json", archived, r.Previous, r.Attention)
		}
	}
}

func TestARunOutlastsSlowDown(t *testing.T) {
	t.Parallel()
	var tries atomic.Int64
	stack := stackWithoutPolling(t, courseWith(wrongAnswer))

	gradeThroughProxy(t, stack, func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if r.URL.Query().Get("prefix") == "submissions/" && tries.Add(1) <= 6 { // other errors get five tries
			writeS3Error(w, http.StatusServiceUnavailable, "SlowDown")
			return
		}
		bucket.ServeHTTP(w, r)
	}).Finish().WantCode(t, 0)

	blackbox.AddedReport(t, nil, stack.Read("reports/")).WantVerdict(t, "student2", "week1/a.in", "WA")
}

func TestARunWhoseLastResponseIsLostStillWins(t *testing.T) {
	t.Parallel()
	var isLost atomic.Bool
	var loseOnce s3Handler = func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if isRequest(r, http.MethodPut, "/report.json") && !isLost.Swap(true) {
			bucket.ServeHTTP(httptest.NewRecorder(), r)
			writeS3Error(w, http.StatusInternalServerError, "InternalError")
			return
		}
		bucket.ServeHTTP(w, r)
	}
	stack := blackbox.StartStack(t, local.Options{NoPolling: true, Middleware: loseOnce.middleware})
	stack.Write(courseWith(nil))

	r := stack.GradeWithLambda(`{"task": "grade"}`)

	if sent := stack.Published(); len(sent) != 1 || !strings.Contains(sent[0].String(), r.Run) {
		t.Errorf("the messages are %v, want one about %s", sent, r.Run)
	}
}
