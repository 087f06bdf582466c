// Package refresh brings one input's results up to date, however many workers
// try at once and wherever any of them dies.
//
// Each result is stamped with the version of the input that it answers. A worker
// reads the input, and is done if the stamps match. Otherwise it solves, writes,
// and then looks at the input again, starting over if that has changed. So the
// last worker to write something stale also finds out, and mends it; if it dies
// first, its message comes again. Conditional writes alone would not do: when
// an input goes from A to B and back, the slow worker for B meets its condition.
package refresh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/result"
	"example.com/tempter/internal/store"
)

const maxRounds = 10

// ErrNoPlace means that the input can be given no result until it is renamed.
var ErrNoPlace = errors.New("no place for the result")

// A Report says what an update did.
type Report struct {
	Outcome Outcome
	Cases   int
	ETag    string // of the input
	// Solved holds what was worked out on the way, for a caller that needs the
	// answers too: by member for a zip, and otherwise under "".
	Solved map[string]result.Result
}

// Update gives the input at key the results of its current content.
func Update(ctx context.Context, s store.Store, key string) (Report, error) {
	return update{store: s, key: key}.run(ctx)
}

// UpdateBy is Update for an input that has all the time there is. If it is not
// solved by cutoff, it gets an .err that says so, and the caller an error. The
// zero time sets no cutoff.
func UpdateBy(ctx context.Context, s store.Store, key string, cutoff time.Time) (Report, error) {
	return update{s, key, cutoff}.run(ctx)
}

type update struct {
	store  store.Store
	key    string
	cutoff time.Time
}

func (u update) run(ctx context.Context) (Report, error) {
	if path, ok := strings.CutPrefix(u.key, layout.Inputs); !ok || !layout.IsInput(path) {
		return Report{Outcome: Ignored}, nil
	}
	for range maxRounds {
		report, err := u.round(ctx)
		if err == nil && report.Outcome != Current && report.Outcome != Gone {
			err = u.lookAgain(ctx, report.ETag)
		}
		if err == nil && report.Outcome == Unfinished {
			err = fmt.Errorf("out of time after %d cases", report.Cases)
		}
		if !errors.Is(err, store.ErrChanged) {
			return report, err
		}
		u.cutoff = time.Time{} // a later round has not had all the time
	}
	return Report{}, errors.New("the input or its results keep changing")
}

func (u update) lookAgain(ctx context.Context, etag string) error {
	now, err := u.store.Head(ctx, u.key)
	if errors.Is(err, store.ErrNotFound) || err == nil && now.ETag != etag {
		return store.ErrChanged
	}
	return err
}

func (u update) round(ctx context.Context) (Report, error) {
	solving := ctx
	if !u.cutoff.IsZero() {
		var cancel context.CancelFunc
		solving, cancel = context.WithDeadline(ctx, u.cutoff)
		defer cancel()
	}
	input, err := u.store.Get(solving, u.key)
	if errors.Is(err, store.ErrNotFound) {
		return Report{Outcome: Gone}, nil
	} else if err != nil {
		return Report{}, err
	}
	defer input.Close()
	if _, longest := layout.Results(u.key); len(longest) > store.MaxKey {
		return Report{}, fmt.Errorf("%w: its key would pass %d bytes; shorten the input's", ErrNoPlace, store.MaxKey)
	}
	old, err := findPair(ctx, u.store, u.key)
	if err != nil {
		return Report{}, err
	}
	if s, ok := old.whole(u.key, input.ETag); ok && s.solver == solverVersion {
		return Report{Outcome: Current, Cases: s.cases, ETag: input.ETag}, nil
	}
	if err := u.claim(ctx, old); err != nil {
		return Report{}, err
	}
	d, err := solve(solving, u.key, input)
	if err != nil && solving.Err() != nil && ctx.Err() == nil {
		d, err = d.unfinished(u.key, input), nil
	}
	if err == nil {
		err = u.write(ctx, old, d)
	}
	return d.Report, err
}

// claim fails if the results belong to another input that still exists, as
// those of a.in do when a.in.gz arrives.
func (u update) claim(ctx context.Context, old pair) error {
	for _, f := range []file{old.out, old.err} {
		if f.input == "" || f.input == u.key {
			continue
		}
		_, err := u.store.Head(ctx, f.input)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err == nil && old.err.input == u.key { // both began at once, and .out decides
			err = u.store.Delete(ctx, old.err.key, old.err.etag)
		}
		return cmp.Or(err, fmt.Errorf("%w: %q belongs to %q; rename or delete one of the two inputs", ErrNoPlace, f.key, f.input))
	}
	return nil
}

// write orders its steps so that .out never stands beside the refusal of a newer
// input, and is there only when its warnings are.
func (u update) write(ctx context.Context, old pair, d draft) error {
	s := stamp{u.key, d.ETag, formatVersion, solverVersion, d.Outcome, d.Cases}
	out := func() error { return u.replace(ctx, old.out, d.out, s) }
	messages := func() error { return u.replace(ctx, old.err, d.err, s) }
	first, second := messages, out
	if d.out == nil {
		first, second = out, messages
	}
	if err := first(); err != nil {
		return err
	}
	return second()
}

func (u update) replace(ctx context.Context, old file, content io.ReadSeeker, s stamp) error {
	switch {
	case content == nil && old.exists():
		return u.store.Delete(ctx, old.key, old.etag)
	case content == nil || old.stamp == s:
		return nil
	}
	contentType := "text/plain; charset=utf-8"
	if layout.IsZip(old.key) {
		contentType = "application/zip"
	}
	_, err := u.store.Put(ctx, old.key, store.Write{Body: content, ContentType: contentType, Meta: s.meta(), Conditional: true, Replaces: old.etag})
	return err
}
