package split

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/results"
)

const (
	entryName          = "%d-%d-%d"
	maxConcurrentReads = 16
)

// A Range is the cases From up to, but not including, To. They are counted from 0.
type Range struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Len returns the number of cases.
func (r Range) Len() int { return r.To - r.From }

// An entry describes the stored answers to one range. It is all in their key, so that a
// listing shows it.
type entry struct {
	Range
	took time.Duration
}

// entries are sorted by From. They may overlap.
type entries []entry

// missing returns the parts of want that no entry covers.
func (l entries) missing(want Range) (missing []Range) {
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

// took returns the time that all the entries took together.
func (l entries) took() (total time.Duration) {
	for _, e := range l {
		total += e.took
	}
	return total
}

// storedAnswers are those to one version of an input. Each worker stores its own, and
// then lists all. So at least one worker sees that nothing is missing.
type storedAnswers struct {
	store  store.Store
	folder string
}

func (w Worker) answersTo(key, etag string) storedAnswers {
	// Another version of the solver may count the cases of an archive differently.
	return storedAnswers{store: w.Store, folder: layout.Runs + "split/" + hash(key, etag, results.SolverVersion) + "/results/"}
}

func (s storedAnswers) key(e entry) string {
	return s.folder + fmt.Sprintf(entryName, e.From, e.To, e.took.Milliseconds())
}

func (s storedAnswers) list(ctx context.Context) (listing entries, _ error) {
	keys, err := store.Keys(ctx, s.store, s.folder)
	for _, key := range keys {
		var e entry
		if _, err := fmt.Sscanf(key[len(s.folder):], entryName, &e.From, &e.To, &e.took); err == nil {
			e.took *= time.Millisecond
			listing = append(listing, e)
		}
	}
	slices.SortStableFunc(listing, func(a, b entry) int { return cmp.Compare(a.From, b.From) })
	return listing, err
}

func (s storedAnswers) put(ctx context.Context, e entry, bits *answers.Bits) error {
	_, err := store.WriteJSON(ctx, s.store, s.key(e), bits, "")
	if errors.Is(err, store.ErrChanged) { // the same answers are there
		return nil
	}
	return err
}

// read returns the answers from the first case up to the first that has none.
func (s storedAnswers) read(ctx context.Context, listing entries) (*answers.Bits, error) {
	var needed []entry
	end := 0
	for _, e := range listing {
		if e.From <= end && e.To > end {
			needed = append(needed, e)
			end = e.To
		}
	}
	stored := make([]*answers.Bits, len(needed))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxConcurrentReads)
	for i, e := range needed {
		group.Go(func() (err error) {
			stored[i], _, err = store.ReadJSON[*answers.Bits](ctx, s.store, s.key(e))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	known := &answers.Bits{}
	for i, e := range needed {
		if stored[i] == nil || stored[i].Len() != e.Len() {
			return nil, fmt.Errorf("the stored answers to cases %d to %d are damaged; delete %s", e.From+1, e.To, s.folder)
		}
		known.AppendRange(stored[i], known.Len()-e.From, e.Len())
	}
	return known, nil
}
