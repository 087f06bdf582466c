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

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

const (
	maxAttempts = 10
	// slowSolve is how long solving takes before another worker may be giving the input up.
	slowSolve = 2 * time.Second
)

// ErrNeedsRename means that an input can have no result until it is renamed: another
// input has the same result key, or that key would be too long.
var ErrNeedsRename = errors.New("cannot store the result")

// An Updater writes the results of inputs. It is safe for concurrent use.
type Updater struct {
	// archiveSlots limits the archives that are open, as a large one may take hundreds of megabytes.
	archiveSlots *semaphore.Weighted
}

// NewUpdater returns an Updater, for all the goroutines of a process to share.
func NewUpdater() *Updater {
	return &Updater{archiveSlots: semaphore.NewWeighted(largeArchiveSlots + 1)}
}

// Options change how an update solves an input. The zero value solves it whole, however
// long that takes.
type Options struct {
	// Solve, if set, replaces [Updater.Solve]. If it fails, nothing is written.
	Solve func(ctx context.Context, key string, input *store.Object) (Output, error)
	// Cutoff, if set, is when reading the input starts to fail.
	Cutoff time.Time
	// Restart deletes the .err of an input that was given up, before solving it again.
	Restart bool
	// MayBeGivenUp says that another worker may be giving up this very version. The two
	// write different files, so their conditions do not collide, and each must check
	// the results after writing. That is assumed of any input that is slow to solve.
	MayBeGivenUp bool
}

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
	Options
	store      store.Store
	key        string // of the input
	hasWritten bool
	summary    Summary
}

// Update handles an S3 event for key: it makes the results match the current content.
//
// Once Update has begun to write, cancelling ctx no longer stops it, as that could leave
// a stale result. A deadline still does.
func (u *Updater) Update(ctx context.Context, s store.Store, key string, options Options) (Summary, error) {
	path, isUnderInputs := strings.CutPrefix(key, layout.Inputs)
	if !isUnderInputs {
		return Summary{Outcome: Ignored}, nil
	}
	err := deleteRefusalsOfNeighbours(ctx, s, path)
	if err != nil || !layout.IsInput(path) {
		return Summary{Outcome: Ignored}, err
	}
	j := job{Updater: u, Options: options, store: s, key: key}
	err = j.retryWhileChanging(ctx)
	return j.summary, err
}

func (j *job) retryWhileChanging(ctx context.Context) error {
	uncancellable, stop := withoutCancel(ctx)
	defer stop()
	for range maxAttempts {
		if j.hasWritten {
			ctx = uncancellable
		}
		err := j.attempt(ctx)
		if !errors.Is(err, store.ErrChanged) {
			return err
		}
	}
	return errors.New("the input or its results keep changing")
}

// attempt reads, solves, writes and checks again. It returns [store.ErrChanged] if
// the input or its results changed meanwhile.
func (j *job) attempt(ctx context.Context) error {
	j.summary = Summary{Backups: j.summary.Backups}
	bodyCtx, stop := WithOptionalDeadline(ctx, j.Cutoff)
	defer stop()

	// Read the input, its results and its conflicts in one round trip. Their order
	// does not matter: if the input changes meanwhile, that sends another event.
	conflicts := make(chan conflictSearch, 1)
	go func() { conflicts <- findConflicts(ctx, j.store, j.key) }()
	input, old, err := j.read(ctx, bodyCtx)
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

	if j.Restart && old.err.outcome == Unfinished {
		err = j.replace(ctx, old.err, nil, stamp{})
		if err != nil {
			return err
		}
		old.err = result{key: old.err.key}
	}

	// Solve. A file that its neighbours show not to be an input must not get an .err.
	out, err := j.solve(ctx, input)
	if err != nil {
		return err
	}
	if out.Outcome == Refused {
		isNonInput, err := j.isNonInput(ctx)
		if err != nil {
			return err
		}
		if isNonInput {
			out = Output{Outcome: Ignored}
		}
	}

	// Write, and check again.
	err = j.writeAndCheck(ctx, input.ETag, old, out)
	if err != nil {
		return err
	}
	return j.deleteRefusalIfNonInput(ctx, out.Outcome)
}

func (j *job) solve(ctx context.Context, input *store.Object) (Output, error) {
	start := time.Now()
	defer func() { j.MayBeGivenUp = j.MayBeGivenUp || time.Since(start) >= slowSolve }()
	if j.Options.Solve != nil {
		return j.Options.Solve(ctx, j.key, input)
	}
	return j.Updater.Solve(ctx, j.key, input, answers.Solve)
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
// input no longer has inputETag, which makes the new ones stale, or if they are mixed with
// another worker's.
func (j *job) writeAndCheck(ctx context.Context, inputETag string, old resultPair, out Output) error {
	ctx, stop := withoutCancel(ctx)
	defer stop()
	j.hasWritten = true
	j.summary.Outcome = out.Outcome
	j.summary.Cases = out.Cases
	err := j.write(ctx, inputETag, old, out)
	if err != nil {
		return err
	}
	now, err := j.store.Head(ctx, j.key)
	if errors.Is(err, store.ErrNotFound) || err == nil && now.ETag != inputETag {
		return store.ErrChanged
	}
	if err != nil || !j.MayBeGivenUp || out.Outcome == Ignored {
		return err
	}
	written, err := headResults(ctx, j.store, j.key, anyMayExist)
	_, isComplete := written.completeStamp(j.key, inputETag)
	if err == nil && !isComplete {
		return store.ErrChanged
	}
	return err
}

// withoutCancel is like [context.WithoutCancel], but keeps the deadline.
func withoutCancel(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, _ := ctx.Deadline()
	return WithOptionalDeadline(context.WithoutCancel(ctx), deadline)
}

// WithOptionalDeadline is like [context.WithDeadline], but the zero time means none.
func WithOptionalDeadline(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	if deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline)
}
