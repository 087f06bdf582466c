package split

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/parallel"
	"example.com/tempter/internal/pipeline/pending"
)

const (
	entryName             = "%d-%d-%d"
	markerName            = "%d-%d"
	maxConcurrentRequests = 16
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

// A listing is what is stored for one version of an input.
type listing struct {
	entries []entry // sorted by From; they may overlap
	queued  []Range // the parts that have a marker
}

// missing returns the parts of want that no entry covers.
func (l listing) missing(want Range) (missing []Range) {
	for _, e := range l.entries {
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
func (l listing) took() (total time.Duration) {
	for _, e := range l.entries {
		total += e.took
	}
	return total
}

// with returns the listing with one more entry.
func (l listing) with(e entry) listing {
	at, _ := slices.BinarySearchFunc(l.entries, e, compareEntries)
	l.entries = slices.Insert(slices.Clone(l.entries), at, e)
	return l
}

func compareEntries(a, b entry) int { return cmp.Compare(a.From, b.From) }

// mostSolved returns the most cases that one invocation has answered.
func (l listing) mostSolved() (cases int) {
	for _, e := range l.entries {
		cases = max(cases, e.Len())
	}
	return cases
}

// storedAnswers are those to one version of an input, with a marker for each part that is queued.
//
// A marker is written before its part is sent, and the part removes it, and then lists the
// rest. So the last part sees none, and knows that nobody else will fill a gap. Losing a marker
// only makes some part think so too early.
type storedAnswers struct {
	store   store.Store
	folder  string
	answers string // within folder
}

const markerFolder = "parts/"

func (w Worker) answersTo(key, etag string) storedAnswers {
	// Another version of the solver may count the cases of an archive differently.
	return storedAnswers{store: w.Store, folder: layout.Runs + "split/" + pending.Hash(key, etag) + "/", answers: "answers" + w.SolverVersion + "/"}
}

func (s storedAnswers) key(e entry) string {
	return s.folder + s.answers + fmt.Sprintf(entryName, e.From, e.To, e.took.Milliseconds())
}

func (s storedAnswers) list(ctx context.Context) (l listing, _ error) {
	keys, err := store.Keys(ctx, s.store, s.folder)
	for _, key := range keys {
		var e entry
		name := key[len(s.folder):]
		if _, err := fmt.Sscanf(name, s.answers+entryName, &e.From, &e.To, &e.took); err == nil {
			e.took *= time.Millisecond
			l.entries = append(l.entries, e)
		} else if _, err := fmt.Sscanf(name, markerFolder+markerName, &e.From, &e.To); err == nil {
			l.queued = append(l.queued, e.Range)
		}
	}
	slices.SortStableFunc(l.entries, compareEntries)
	return l, err
}

// replaceMarkers gives each of parts a marker, and then removes the others that l has within a
// range. Those include any that an earlier try wrote, for parts that it did not get to send.
func (s storedAnswers) replaceMarkers(ctx context.Context, l listing, within Part, parts []Range) error {
	keyOf := func(r Range) string { return s.folder + markerFolder + fmt.Sprintf(markerName, r.From, r.To) }
	err := parallel.ForEach(ctx, maxConcurrentRequests, parts, func(ctx context.Context, _ int, r Range) error {
		_, err := s.store.Put(ctx, keyOf(r), store.PutInput{Body: strings.NewReader("")})
		return err
	})
	if err != nil {
		return err
	}
	stays := func(r Range) bool {
		return r.From < within.From || min(r.To, within.Cases) > within.To || slices.Contains(parts, r) // another solver may have counted more
	}
	return parallel.ForEach(ctx, maxConcurrentRequests, slices.DeleteFunc(slices.Clone(l.queued), stays), func(ctx context.Context, _ int, r Range) error {
		return s.store.Delete(ctx, keyOf(r), "")
	})
}

func (s storedAnswers) put(ctx context.Context, e entry, bits *answers.Bits) error {
	_, err := s.store.Put(ctx, s.key(e), store.PutInput{Body: bits.Text()})
	return err
}

// read returns the answers from the first case up to the first that has none.
func (s storedAnswers) read(ctx context.Context, l listing) (*answers.Bits, error) {
	var needed []entry
	end := 0
	for _, e := range l.entries {
		if e.From <= end && e.To > end {
			needed = append(needed, e)
			end = e.To
		}
	}
	stored := make([]*answers.Bits, len(needed))
	err := parallel.ForEach(ctx, maxConcurrentRequests, needed, func(ctx context.Context, i int, e entry) error {
		object, err := s.store.Get(ctx, s.key(e))
		if err != nil {
			return err
		}
		defer object.Close()
		stored[i], err = answers.ReadText(object.Body)
		return err
	})
	if err != nil {
		return nil, err
	}
	known := &answers.Bits{}
	for i, e := range needed {
		if stored[i].Len() != e.Len() {
			return nil, fmt.Errorf("the stored answers to cases %d to %d are damaged; delete %s", e.From+1, e.To, s.folder)
		}
		known.AppendRange(stored[i], known.Len()-e.From, e.Len())
	}
	return known, nil
}
