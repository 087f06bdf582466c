package results

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/storetest"
)

// roundTrips runs an update, and returns its requests, with a comma after each
// round trip. It holds all requests until the worker can make no more, and then
// serves them together. A small body comes with its GET, so a READ is free.
func roundTrips(t *testing.T, s store.Store, key string, want Outcome) string {
	t.Helper()
	var trips []string
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		var held []string
		serve := make(chan struct{})
		gated := storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, _ string, call func() error) error {
			if verb != "READ" {
				mu.Lock()
				held = append(held, verb)
				gate := serve
				mu.Unlock()
				<-gate
			}
			return call()
		}}
		updated := make(chan error, 1)
		var done Summary
		go func() {
			var err error
			done, err = Update(t.Context(), gated, key, solveWhole)
			updated <- err
		}()
		synctest.Wait()
		for len(held) > 0 {
			slices.Sort(held)
			trips = append(trips, strings.Join(held, " "))
			held = nil
			gate := serve
			serve = make(chan struct{})
			close(gate)
			synctest.Wait()
		}
		storetest.Check(t, <-updated)
		if done.Outcome != want {
			t.Errorf("%s: got %s, want %s", key, done.Outcome, want)
		}
	})
	return strings.Join(trips, ", ")
}

func TestTheRoundTripsOfAnUpdate(t *testing.T) {
	const key = "inputs/w/a.in"
	const firstReads = "GET HEAD HEAD HEAD LIST"
	for _, c := range []struct {
		name, before, after string
		outcome             Outcome
		want                string
	}{
		{name: "new", after: storetest.Yes, outcome: Answered, want: firstReads + ", PUT, HEAD"},
		{name: "new and bad", after: storetest.Bad, outcome: Refused, want: firstReads + ", PUT, HEAD"},
		{name: "new with a warning", after: storetest.NoTerminator, outcome: Warned, want: firstReads + ", PUT, PUT, HEAD"},
		{name: "duplicate", before: storetest.Yes, after: storetest.Yes, outcome: Current, want: firstReads},
		{name: "duplicate and bad", before: storetest.Bad, after: storetest.Bad, outcome: Refused, want: firstReads},
		{name: "replaced", before: storetest.Yes, after: storetest.No, outcome: Answered, want: firstReads + ", PUT, HEAD"},
		{name: "good to bad", before: storetest.Yes, after: storetest.Bad, outcome: Refused, want: firstReads + ", DELETE, PUT, HEAD"},
		{name: "gone", outcome: Gone, want: firstReads},
	} {
		s := bucket(t)
		if c.before != "" {
			storetest.Write(t, s, key, c.before)
			_, err := Update(t.Context(), s, key, solveWhole)
			storetest.Check(t, err)
		}
		if c.after != "" {
			storetest.Write(t, s, key, c.after)
		}
		got := roundTrips(t, s, key, c.outcome)
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAFailedSearchForConflictsMattersOnlyIfItIsNeeded(t *testing.T) {
	s := bucket(t, "inputs/a.in", storetest.Yes)
	unlistable := storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, _ string, call func() error) error {
		if verb == "LIST" {
			return storetest.ErrInjected
		}
		return call()
	}}
	_, err := Update(t.Context(), unlistable, "inputs/a.in", solveWhole)
	if err == nil {
		t.Error("a new file was answered without a search")
	}
	update(t, s, "inputs/a.in", Answered)
	update(t, unlistable, "inputs/a.in", Current)
	storetest.Write(t, s, "inputs/a.in", storetest.No)
	update(t, unlistable, "inputs/a.in", Answered)
}

// The worker of a deleted input searches for conflicts. Before its other reads
// arrive, a conflicting input is uploaded and answered, and the input comes back.
func TestAnEarlySearchDoesNotOverwriteAConflictingInputsResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := bucket(t)
		arrive := make(chan struct{})
		uneven := storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
			if verb != "LIST" && key != "inputs/a" {
				<-arrive
			}
			return call()
		}}
		go expectNeedsRename(t, uneven, "inputs/a.in")
		synctest.Wait()
		storetest.Write(t, s, "inputs/a", storetest.No)
		update(t, s, "inputs/a", Answered)
		storetest.Write(t, s, "inputs/a.in", storetest.Yes)
		close(arrive)
		synctest.Wait()
		storetest.Expect(t, s, "outputs/a.out", "NO\n")
	})
}

func TestANonInputOfAKnownPackageNeverGetsAnErrFile(t *testing.T) {
	s := bucket(t, "inputs/p/problem.xml", "<problem/>", "inputs/p/tags", "dfs")
	got := roundTrips(t, s, "inputs/p/tags", Ignored)
	if strings.Contains(got, "PUT") {
		t.Errorf("the requests are %s", got)
	}
}
