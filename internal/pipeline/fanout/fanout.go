// Package fanout spreads numbered pieces of work over many invocations, with a store as
// the only state. Any step may be repeated, or crash at any point.
//
// Start with [Run]. A planner sends a task for each [Range] of pieces to a queue. Each
// worker calls [Run.Work], which stores its result and then lists all results. So at least
// one worker sees that nothing is missing, and finishes the job with [Run.Read]. More than
// one may, so the caller makes each decision with [WriteOnce].
//
// The pieces of a split input are its cases. Those of a grading run are shards, which
// [ShardRun] stores too.
//
//	runs/RUN/results/N                      the result of piece N
//	runs/RUN/results/FROM-TO-MILLISECONDS   that of a range, and how long it took
package fanout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// workers is how many objects are read or written concurrently.
const workers = 16

// A Run is one job. Its results are stored as JSON.
type Run[Result any] struct {
	Store store.Store
	ID    string
}

// A Range is the pieces From up to, but not including, To. They are counted from 0.
type Range struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Len returns the number of pieces.
func (r Range) Len() int { return r.To - r.From }

// An Entry describes one stored result. It is all in the result's key, so that a listing shows it.
type Entry struct {
	Range
	Took time.Duration // zero if the caller does not count it
}

func (e Entry) name() string {
	if e.Len() == 1 && e.Took.Milliseconds() == 0 {
		return strconv.Itoa(e.From)
	}
	return fmt.Sprintf("%d-%d-%d", e.From, e.To, e.Took.Milliseconds())
}

func parseEntry(name string) (e Entry, ok bool) {
	var milliseconds time.Duration
	fields, _ := fmt.Sscanf(name, "%d-%d-%d", &e.From, &e.To, &milliseconds)
	if fields == 1 {
		e.To = e.From + 1
	}
	e.Took = milliseconds * time.Millisecond
	return e, e.name() == name
}

// A Listing is a run's stored results, sorted by From. They may overlap.
type Listing []Entry

// Missing returns the parts of want that no result covers.
func (l Listing) Missing(want Range) (missing []Range) {
	for _, e := range l {
		if e.Len() == 0 || e.From >= want.To {
			continue
		}
		if e.From > want.From {
			missing = append(missing, Range{From: want.From, To: e.From})
		}
		want.From = max(want.From, e.To)
	}
	if want.Len() > 0 {
		missing = append(missing, want)
	}
	return missing
}

// Took returns the time that all the results took together.
func (l Listing) Took() (total time.Duration) {
	for _, e := range l {
		total += e.Took
	}
	return total
}

// WriteOnce stores value unless the key exists, and returns the value that is stored.
func WriteOnce[T any](ctx context.Context, s store.Store, key string, value T) (T, error) {
	_, err := store.WriteJSON(ctx, s, key, value, "")
	if errors.Is(err, store.ErrChanged) {
		value, _, err = store.ReadJSON[T](ctx, s, key)
	}
	return value, err
}

// Key returns the key of one of the run's working files.
func (r Run[_]) Key(name string) string { return layout.Runs + r.ID + "/" + name }

func (r Run[_]) resultKey(e Entry) string { return r.Key("results/" + e.name()) }

// List lists the run's results.
func (r Run[_]) List(ctx context.Context) (listing Listing, _ error) {
	folder := r.Key("results/")
	keys, err := store.Keys(ctx, r.Store, folder)
	for _, key := range keys {
		e, ok := parseEntry(key[len(folder):])
		if ok {
			listing = append(listing, e)
		}
	}
	slices.SortStableFunc(listing, func(a, b Entry) int { return cmp.Compare(a.From, b.From) })
	return listing, err
}

// Put stores a result. Of two with the same entry, the first wins.
func (r Run[Result]) Put(ctx context.Context, e Entry, result Result) error {
	_, err := WriteOnce(ctx, r.Store, r.resultKey(e), result)
	return err
}

// Work calls do if any of want is missing, and stores what it returns. do gets the results
// so far, and may cover less than is missing. Work returns the results as they are afterwards.
func (r Run[Result]) Work(ctx context.Context, want Range, do func(Listing) (Entry, Result, error)) (Listing, error) {
	listing, err := r.List(ctx)
	if err != nil || listing.Missing(want) == nil {
		return listing, err
	}
	entry, result, err := do(listing)
	if err != nil {
		return nil, err
	}
	err = r.Put(ctx, entry, result)
	if err != nil {
		return nil, err
	}
	return r.List(ctx)
}

// Read returns the result of each entry. An entry with no pieces gets the zero value.
func (r Run[Result]) Read(ctx context.Context, entries []Entry) ([]Result, error) {
	results := make([]Result, len(entries))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for i, e := range entries {
		if e.Len() > 0 {
			group.Go(func() (err error) {
				results[i], _, err = store.ReadJSON[Result](ctx, r.Store, r.resultKey(e))
				return err
			})
		}
	}
	err := group.Wait()
	return results, err
}
