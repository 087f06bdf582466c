package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/storetest"
)

// A faultInjector records the functions' requests, and makes one of them fail.
type faultInjector struct {
	mu       sync.Mutex
	requests []string // such as "HEAD outputs/a.out"
	target   string   // the request that fault serves
	fault    http.HandlerFunc
}

// reset clears the record. If fault is not nil, it serves the first request that equals
// target. An index could not identify a request, because some are concurrent.
func (f *faultInjector) reset(target string, fault http.HandlerFunc) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.requests = nil
	f.target = target
	f.fault = fault
}

func (f *faultInjector) recorded() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.requests)
}

// record saves a request, and returns the handler for it.
func (f *faultInjector) record(r *http.Request, next http.Handler) http.Handler {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, key, _ := strings.Cut(r.URL.Path[1:], "/")
	request := r.Method + " " + key
	if r.URL.Query().Has("list-type") {
		request = "LIST " + r.URL.Query().Get("prefix")
	}
	isFirst := !slices.Contains(f.requests, request)
	f.requests = append(f.requests, request)
	if f.fault != nil && request == f.target && isFirst {
		return f.fault
	}
	return next
}

func (f *faultInjector) middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(response http.ResponseWriter, r *http.Request) {
		f.record(r, next).ServeHTTP(response, r)
	})
}

func s3Error(status int, code string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<Error><Code>"+code+"</Code></Error>", status)
	}
}

func TestAnUploadSurvivesAKillOrAnS3ErrorAtEachRequest(t *testing.T) {
	t.Parallel()
	var injector faultInjector
	s := blackbox.StartStack(t, local.Options{Middleware: injector.middleware})
	kill := func(http.ResponseWriter, *http.Request) { s.Functions["SolveFunction"].Kill() }
	slowDown := s3Error(http.StatusServiceUnavailable, "SlowDown")
	internalError := s3Error(http.StatusInternalServerError, "InternalError")
	conflict := s3Error(http.StatusConflict, "ConditionalRequestConflict")
	changed := s3Error(http.StatusPreconditionFailed, "PreconditionFailed")
	answered := []string{"a.out", "YES\n"}
	refused := []string{"a.err", "none of"}

	for _, c := range []struct {
		name, before, after string
		result              []string
		s3Errors            map[string][]http.HandlerFunc // by the request that gets them
	}{
		{
			name: "a new file", after: storetest.Yes, result: answered,
			s3Errors: map[string][]http.HandlerFunc{"LIST inputs/a.": {slowDown}, "HEAD inputs/a": {internalError}},
		},
		{
			name: "good to bad", before: storetest.No, after: storetest.Bad, result: refused,
			s3Errors: map[string][]http.HandlerFunc{"GET inputs/a.in": {slowDown}, "PUT outputs/a.err": {conflict}},
		},
		{
			name: "bad to good", before: storetest.Bad, after: storetest.Yes, result: answered,
			s3Errors: map[string][]http.HandlerFunc{"DELETE outputs/a.err": {changed}, "PUT outputs/a.out": {internalError, changed}},
		},
	} {
		// update runs the case on an empty bucket, and returns the requests of its last upload.
		update := func(t *testing.T, target string, fault http.HandlerFunc) []string {
			injector.reset("", nil)
			deleteAllExcept(t, s, nil)
			uploadAndWait(t, s) // for the notifications of the deletes
			if c.before != "" {
				uploadAndWait(t, s, "a.in", c.before)
			}
			injector.reset(target, fault)
			uploadAndWait(t, s, "a.in", c.after)
			wantOutputs(t, s, 0, c.result...)
			return injector.recorded()
		}
		// An update without a fault shows which requests there are, so that none is left out.
		requests := update(t, "", nil)
		for request := range c.s3Errors {
			if !slices.Contains(requests, request) {
				t.Errorf("%s: %q is not among %q", c.name, request, requests)
			}
		}
		for _, request := range slices.Sorted(slices.Values(requests)) {
			t.Run(fmt.Sprint(c.name, ", ", request), func(t *testing.T) {
				for i, fault := range append([]http.HandlerFunc{kill}, c.s3Errors[request]...) {
					made := update(t, request, fault)
					if !slices.Contains(made, request) {
						t.Fatalf("fault %d was never injected: %q", i, made)
					}
					if len(made) <= len(requests) {
						t.Errorf("fault %d caused no retry: %q", i, made)
					}
				}
			})
		}
	}
}
