package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/storetest"
)

// A tripwire records the functions' requests, and serves one of them with a fault.
type tripwire struct {
	mu       sync.Mutex
	requests []string // such as "HEAD outputs/a.out"
	at       string   // the request that is to meet the fault
	fault    http.HandlerFunc
}

// arm starts a new record, in which that request meets fault, if there is one, the
// first time that it is made. An index would not do, as some are made side by side.
func (w *tripwire) arm(at string, fault http.HandlerFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.requests = nil
	w.at = at
	w.fault = fault
}

func (w *tripwire) recorded() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.requests)
}

// record notes a request, and returns the handler that is to serve it.
func (w *tripwire) record(r *http.Request, usual http.Handler) http.Handler {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, key, _ := strings.Cut(r.URL.Path[1:], "/")
	request := r.Method + " " + key
	if r.URL.Query().Has("list-type") {
		request = "LIST " + r.URL.Query().Get("prefix")
	}
	isFirst := !slices.Contains(w.requests, request)
	w.requests = append(w.requests, request)
	if w.fault != nil && request == w.at && isFirst {
		return w.fault
	}
	return usual
}

func (w *tripwire) intercept(next http.Handler) http.Handler {
	return http.HandlerFunc(func(response http.ResponseWriter, r *http.Request) {
		w.record(r, next).ServeHTTP(response, r)
	})
}

func refuse(status int, code string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<Error><Code>"+code+"</Code></Error>", status)
	}
}

func TestAFaultOrAKillAtEachRequest(t *testing.T) {
	var wire tripwire
	s, _ := start(t, local.Options{Intercept: wire.intercept})
	kill := func(http.ResponseWriter, *http.Request) { s.Functions["SolveFunction"].Kill() }
	slowDown := refuse(http.StatusServiceUnavailable, "SlowDown")
	internalError := refuse(http.StatusInternalServerError, "InternalError")
	conflict := refuse(http.StatusConflict, "ConditionalRequestConflict")
	changed := refuse(http.StatusPreconditionFailed, "PreconditionFailed")
	answered := []string{"a.out", "YES\n"}
	refused := []string{"a.err", "none of"}

	for _, c := range []struct {
		name, before, after string
		result              []string
		refusals            map[string][]http.HandlerFunc // by the request that gets them
	}{
		{
			name: "a new file", after: storetest.Yes, result: answered,
			refusals: map[string][]http.HandlerFunc{"LIST inputs/a.": {slowDown}, "HEAD inputs/a": {internalError}},
		},
		{
			name: "good to bad", before: storetest.No, after: storetest.Bad, result: refused,
			refusals: map[string][]http.HandlerFunc{"GET inputs/a.in": {slowDown}, "PUT outputs/a.err": {conflict}},
		},
		{
			name: "bad to good", before: storetest.Bad, after: storetest.Yes, result: answered,
			refusals: map[string][]http.HandlerFunc{"DELETE outputs/a.err": {changed}, "PUT outputs/a.out": {internalError, changed}},
		},
	} {
		// update plays the case from the start, and returns the requests of its last upload.
		update := func(t *testing.T, at string, fault http.HandlerFunc) []string {
			wire.arm("", nil)
			removeAllBut(t, s, nil)
			settle(t, s) // the removals
			if c.before != "" {
				settle(t, s, "a.in", c.before)
			}
			wire.arm(at, fault)
			settle(t, s, "a.in", c.after)
			expect(t, s, 0, c.result...)
			return wire.recorded()
		}
		// An undisturbed update shows which requests there are, so that none is left out.
		requests := update(t, "", nil)
		for request := range c.refusals {
			if !slices.Contains(requests, request) {
				t.Errorf("%s: %q is not among %q", c.name, request, requests)
			}
		}
		for _, request := range slices.Sorted(slices.Values(requests)) {
			t.Run(fmt.Sprint(c.name, ", ", request), func(t *testing.T) {
				for i, fault := range append([]http.HandlerFunc{kill}, c.refusals[request]...) {
					made := update(t, request, fault)
					if !slices.Contains(made, request) {
						t.Fatalf("fault %d was never met: %q", i, made)
					}
					if len(made) <= len(requests) {
						t.Errorf("fault %d led to no second try: %q", i, made)
					}
				}
			})
		}
	}
}
