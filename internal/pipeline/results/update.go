// Package results keeps outputs/ up to date with inputs/, however many workers run
// concurrently and wherever one of them crashes.
//
// Start with [Updater.Update], which handles one upload. [Find] tells a reader
// whether an input's stored results are current.
//
// Each result is stamped, in its metadata, with the ETag of the input that it
// answers. A worker reads the input and the stamps, and is done if they match.
// Otherwise it solves, writes, and then checks the input again, and starts over if
// that has changed. So a worker that writes a stale result also notices, and fixes
// it; if it crashes first, its message is redelivered. Conditional writes alone are
// not enough: when an input goes from A to B and back to A, the condition of a slow
// worker for B holds.
package results

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

const maxAttempts = 10

// ErrNeedsRename means that an input can have no result until it is renamed: another
// input has the same result key, or that key would be too long.
var ErrNeedsRename = errors.New("cannot store the result")

// An Updater writes the results of inputs. It is safe for concurrent use.
type Updater struct {
	// archiveSlot allows one archive at a time, as each may take hundreds of megabytes.
	archiveSlot *semaphore.Weighted
}

// NewUpdater returns an Updater, for all the goroutines of a process to share.
func NewUpdater() *Updater { return &Updater{archiveSlot: semaphore.NewWeighted(1)} }

// A Summary says what an update did.
type Summary struct {
	Outcome Outcome
	Cases   int
	Backups []Backup
}

// A Backup reports that a file which Tempter did not write was at the key of a result.
type Backup struct{ Key, Warning string }

// A job is the state of one update, across its attempts.
type job struct {
	*Updater
	store      store.Store
	key        string // of the input
	hasWritten bool
	summary    Summary
}

// Update handles an S3 event for key: it makes the results match the current content.
//
// If cutoff is not zero, solving stops at that time. The input then gets an .err that
// says so, and Update returns an error. Once Update has begun to write, cancelling
// ctx no longer stops it, as that could leave a stale result. A deadline still does.
func (u *Updater) Update(ctx context.Context, s store.Store, key string, cutoff time.Time) (Summary, error) {
	path, isUnderInputs := strings.CutPrefix(key, layout.Inputs)
	if !isUnderInputs {
		return Summary{Outcome: Ignored}, nil
	}
	err := deleteRefusalsOfNeighbours(ctx, s, path)
	if err != nil || !layout.IsInput(path) {
		return Summary{Outcome: Ignored}, err
	}
	j := job{Updater: u, store: s, key: key}
	err = j.retryWhileChanging(ctx, cutoff)
	return j.summary, err
}

func (j *job) retryWhileChanging(ctx context.Context, cutoff time.Time) error {
	uncancellable, stop := withoutCancel(ctx)
	defer stop()
	for range maxAttempts {
		if j.hasWritten {
			ctx = uncancellable
		}
		err := j.attempt(ctx, cutoff)
		if !errors.Is(err, store.ErrChanged) {
			return err
		}
		cutoff = time.Time{} // a later attempt has less time, so it must not call the file too large
	}
	return errors.New("the input or its results keep changing")
}

// attempt reads, solves, writes and checks again. It returns [store.ErrChanged] if
// the input or its results changed meanwhile.
func (j *job) attempt(ctx context.Context, cutoff time.Time) error {
	j.summary = Summary{Backups: j.summary.Backups}
	solveCtx, stop := withOptionalDeadline(ctx, cutoff)
	defer stop()

	// Read the input, its results and its conflicts in one round trip. Their order
	// does not matter: if the input changes meanwhile, that sends another event.
	conflicts := make(chan conflictSearch, 1)
	go func() { conflicts <- findConflicts(ctx, j.store, j.key) }()
	input, old, err := j.read(ctx, solveCtx)
	search := <-conflicts
	if isGone(err) {
		j.summary.Outcome = Gone
		return j.solveRemainingConflict(ctx, search)
	}
	if err != nil {
		return err
	}
	defer input.Close()
	current, isCurrent := old.currentStamp(j.key, input.ETag)
	if isCurrent {
		j.summary.Outcome = Current
		j.summary.Cases = current.cases
		return j.deleteRefusalIfNonInput(ctx, current.outcome)
	}
	err = j.checkOwnership(ctx, old, search)
	if err != nil {
		return err
	}

	// Solve. A file that its neighbours show not to be an input must not get an .err.
	out, err := j.solve(solveCtx, j.key, input)
	if err != nil && solveCtx.Err() != nil && ctx.Err() == nil {
		out = unfinishedOutput(j.key, input.Body.Size(), out.cases)
	} else if err != nil {
		return err
	}
	if out.outcome == Refused {
		isNonInput, err := j.isNonInput(ctx)
		if err != nil {
			return err
		}
		if isNonInput {
			out = output{outcome: Ignored}
		}
	}

	// Write, and check again.
	err = j.writeAndCheck(ctx, input.ETag, old, out)
	if err != nil {
		return err
	}
	if out.outcome == Unfinished {
		return fmt.Errorf("out of time after %d cases", out.cases)
	}
	return j.deleteRefusalIfNonInput(ctx, out.outcome)
}

// read opens the input, whose body obeys bodyCtx, and concurrently gets the stamps of
// its results.
func (j *job) read(ctx, bodyCtx context.Context) (*store.Object, resultPair, error) {
	var old resultPair
	var oldErr error
	var heads sync.WaitGroup
	heads.Go(func() { old, oldErr = headResults(ctx, j.store, j.key, anyMayExist) })
	input, err := j.store.Get(bodyCtx, j.key)
	heads.Wait()
	if err != nil || oldErr == nil {
		return input, old, err
	}
	_ = input.Close()
	if errors.Is(oldErr, store.ErrKeyTooLong) {
		oldErr = fmt.Errorf("%w: its key would exceed %d bytes; shorten the input's", ErrNeedsRename, store.MaxKeyLength)
	}
	return nil, old, oldErr
}

// isGone reports whether an error from read means that there is no such input. A
// key that is still URL-encoded can be too long to exist.
func isGone(err error) bool {
	return errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrKeyTooLong)
}

// writeAndCheck replaces the old results, and then returns [store.ErrChanged] if the
// input no longer has inputETag, which makes the new ones stale.
func (j *job) writeAndCheck(ctx context.Context, inputETag string, old resultPair, out output) error {
	ctx, stop := withoutCancel(ctx)
	defer stop()
	j.hasWritten = true
	j.summary.Outcome = out.outcome
	j.summary.Cases = out.cases
	err := j.write(ctx, inputETag, old, out)
	if err != nil {
		return err
	}
	now, err := j.store.Head(ctx, j.key)
	if errors.Is(err, store.ErrNotFound) || err == nil && now.ETag != inputETag {
		return store.ErrChanged
	}
	return err
}

// withoutCancel is like [context.WithoutCancel], but keeps the deadline.
func withoutCancel(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, _ := ctx.Deadline()
	return withOptionalDeadline(context.WithoutCancel(ctx), deadline)
}

// withOptionalDeadline is like [context.WithDeadline], but the zero time means none.
func withOptionalDeadline(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	if deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline)
}
