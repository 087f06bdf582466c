package results

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

const maxRounds = 10

// ErrNoPlace means that the input can be given no result until it is renamed.
var ErrNoPlace = errors.New("no place for the result")

// An Updater brings inputs' results in a store up to date, however many workers
// try at once and wherever any of them dies.
//
// Each result is stamped with the version of the input that it answers. A worker
// reads both at once, and is done if the stamps match. Otherwise it solves, writes,
// and then looks at the input again, starting over if that has changed. So the
// last worker to write something stale also finds out, and mends it; if it dies
// first, its message comes again. Conditional writes alone would not do: when
// an input goes from A to B and back, the slow worker for B meets its condition.
type Updater struct {
	// archives lets one archive be solved at a time, as each may take hundreds of megabytes.
	archives chan struct{}
}

// NewUpdater returns an Updater for all the goroutines of a process.
func NewUpdater() *Updater { return &Updater{archives: make(chan struct{}, 1)} }

// A Request asks for the results of an input's current content.
type Request struct {
	Store store.Store
	Key   string
	// Cutoff, if set, is when to give up solving. The input then gets an .err that
	// says so, and the caller an error.
	Cutoff time.Time
	// Listed says that a listing has shown this to be an input with no rival, so
	// that the update need not look around.
	Listed bool
}

// An Update says what was done for a request.
type Update struct {
	Outcome Outcome
	Cases   int
	Kept    []Kept
}

// Kept tells of a file that was in the place of a result.
type Kept struct{ Key, Warning string }

// Update serves a request. Once it has begun to write, a cancel no longer stops
// it, since no one else may come to mend what it leaves. A deadline does.
func (u *Updater) Update(ctx context.Context, r Request) (Update, error) {
	path, isUnderInputs := strings.CutPrefix(r.Key, layout.Inputs)
	if !isUnderInputs {
		return Update{Outcome: Ignored}, nil
	}
	w := worker{Updater: u, Request: r, path: path}
	if err := w.withdrawRefusals(ctx); err != nil {
		return Update{}, err
	}
	if !layout.IsInput(path) {
		return Update{Outcome: Ignored}, nil
	}
	err := w.converge(ctx)
	return w.done, err
}

// A worker serves one request.
type worker struct {
	*Updater
	Request
	path string

	etag  string // of the input, in this round
	wrote bool   // in any round
	done  Update
}

func (w *worker) converge(ctx context.Context) error {
	lasting, stop := withoutCancel(ctx)
	defer stop()
	for range maxRounds {
		err := w.round(ctx, lasting)
		if w.wrote {
			ctx = lasting
		}
		if err == nil && w.done.Outcome != Gone && w.done.Outcome != Current {
			err = w.lookAgain(ctx)
		}
		if err == nil && w.done.Outcome == Unfinished {
			return fmt.Errorf("out of time after %d cases", w.done.Cases)
		}
		if !errors.Is(err, store.ErrChanged) {
			return err
		}
		w.Cutoff = time.Time{} // a later round has had less time, so it may not call the file too large
	}
	return errors.New("the input or its results keep changing")
}

// withoutCancel is [context.WithoutCancel], but for the deadline, which it keeps.
func withoutCancel(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, _ := ctx.Deadline()
	return until(context.WithoutCancel(ctx), deadline)
}

// until is [context.WithDeadline], with the zero time for none.
func until(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	if deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline)
}

// round reads the input, and writes its results unless they are current.
func (w *worker) round(ctx, lasting context.Context) error {
	w.done = Update{Kept: w.done.Kept}
	solving, stop := until(ctx, w.Cutoff)
	defer stop()
	l := w.look(ctx, solving)
	if l.isGone() {
		w.done.Outcome = Gone
		return w.serveRival(ctx, l)
	}
	if l.inputErr != nil {
		return l.inputErr
	}
	input := l.input
	defer input.Close()
	w.etag = input.ETag
	isCurrent, err := w.inspect(ctx, l)
	if err != nil || isCurrent {
		return err
	}
	if layout.IsArchive(w.Key) {
		select {
		case w.archives <- struct{}{}:
			defer func() { <-w.archives }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	d, err := newDraft(solving, w.Key, input)
	if err != nil && solving.Err() != nil && ctx.Err() == nil {
		d = unfinishedDraft(w.Key, input.Body.Size(), d.cases)
	} else if err != nil {
		return err
	}
	spared, err := w.isSpared(ctx, d.outcome)
	if err != nil {
		return err
	}
	if spared {
		d = draft{outcome: Ignored}
	}
	w.wrote = true
	w.done.Outcome = d.outcome
	w.done.Cases = d.cases
	return w.write(lasting, l.old, d)
}

// inspect fails if the results are not current, and this input may not replace them.
func (w *worker) inspect(ctx context.Context, l look) (isCurrent bool, _ error) {
	if l.oldErr != nil {
		return false, l.oldErr
	}
	s, isWhole := l.old.whole(w.Key, w.etag)
	if !isWhole || !s.isCurrent() {
		return false, w.claim(ctx, l)
	}
	spared, err := w.isSpared(ctx, s.outcome)
	w.done.Outcome = Current
	w.done.Cases = s.cases
	return !spared, err
}

// lookAgain returns [store.ErrChanged] if what was written is stale already.
func (w *worker) lookAgain(ctx context.Context) error {
	now, err := w.Store.Head(ctx, w.Key)
	if errors.Is(err, store.ErrNotFound) || err == nil && now.ETag != w.etag {
		return store.ErrChanged
	}
	if err != nil {
		return err
	}
	spared, err := w.isSpared(ctx, w.done.Outcome)
	if spared {
		return store.ErrChanged
	}
	return err
}
