// Package results keeps outputs/ up to date with inputs/, however many workers run
// concurrently and wherever one of them crashes.
//
// Start with [Update], which handles one upload. [Find] tells a reader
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
	"strings"
	"sync"
	"time"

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

// A SolveFunc returns the results of one version of an input, usually by [Walker.Walk]. If
// it fails, nothing is written.
type SolveFunc func(ctx context.Context, key string, input *store.Object) (Output, error)

// A Summary says what an update did.
type Summary struct {
	Outcome Outcome
	Cases   int
	ETag    string // of the input, if it was found
	Reason  string // why it was refused, given up or ignored
	// FailedKey, with an error, names the input that it is about, if that only clashed with this one.
	FailedKey string
	// IsRepeat says that it had this result already.
	IsRepeat bool
	Backups  []Backup
}

// A Backup reports that a file which Tempter did not write was at the key of a result.
type Backup struct{ Key, Warning string }

// A job is the state of one update, across its attempts.
type job struct {
	store      store.Store
	key        string // of the input
	solve      SolveFunc
	isListed   bool // as for Refresh
	hasWritten bool
	// mayHaveRival says that another worker may be writing an .err for this very version while
	// this one writes an .out, or the reverse. Their conditions do not collide, so each must
	// check the results after writing.
	mayHaveRival bool
	summary      Summary
}

// Update handles an S3 event for key: it makes the results match the current content. An
// input that was given up is solved again.
//
// Once Update has begun to write, cancelling ctx no longer stops it, as that could leave
// a stale result. A deadline still does.
func Update(ctx context.Context, s store.Store, key string, solve SolveFunc) (Summary, error) {
	path, isUnderInputs := strings.CutPrefix(key, layout.Inputs)
	if !isUnderInputs {
		return Summary{Outcome: Ignored, Reason: "it is not under " + layout.Inputs}, nil
	}
	err := deleteRefusalsOfNeighbours(ctx, s, path)
	if reason := layout.WhyNotInput(path); err != nil || reason != "" {
		return Summary{Outcome: Ignored, Reason: reason}, err
	}
	j := job{store: s, key: key, solve: solve}
	err = j.retryWhileChanging(ctx)
	return j.summary, err
}

// Refresh is like [Update], for a key that a listing has shown to be an input with no
// conflict. Its first attempt saves the requests that would find that out.
func Refresh(ctx context.Context, s store.Store, key string, solve SolveFunc) (Summary, error) {
	j := job{store: s, key: key, solve: solve, isListed: true}
	err := j.retryWhileChanging(ctx)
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

	// Read the input, its results and its conflicts in one round trip. Their order
	// does not matter: if the input changes meanwhile, that sends another event.
	var search conflictSearch
	var searching sync.WaitGroup
	if !j.isListed {
		searching.Go(func() { search = findConflicts(ctx, j.store, j.key) })
	}
	j.isListed = false
	input, old, err := j.read(ctx)
	searching.Wait()
	if isGone(err) {
		j.summary.Outcome = Gone
		return j.solveRemainingConflict(ctx, search)
	}
	if err != nil {
		return err
	}
	defer input.Close()
	if j.isCurrent(input, old) {
		return j.deleteRefusalIfNonInput(ctx, j.summary.Outcome)
	}
	if err := j.checkOwnership(ctx, old, search); err != nil {
		return err
	}
	return j.solveAndWrite(ctx, input, old)
}

// isCurrent reports whether the old results need no change, and if so sums them up. Any
// result stands while its input cannot be read.
func (j *job) isCurrent(input version, old resultPair) bool {
	s, isCurrent := old.currentStamp(j.key, input.ETag)
	if input.unreadable != "" {
		s, isCurrent = old.completeStamp(j.key, input.ETag)
	}
	if !isCurrent || s.outcome == Unfinished {
		return false
	}
	j.summary.Outcome = Current
	j.summary.Cases = s.cases
	j.summary.IsRepeat = true
	if s.outcome.IsRefusal() {
		j.summary.Outcome = s.outcome
		j.summary.Reason = "it is unchanged; see " + old.err.key
	}
	return true
}

func (j *job) solveAndWrite(ctx context.Context, input version, old resultPair) error {
	if old.err.outcome == Unfinished { // or the parts of a heavy file would stop at once
		if err := j.replace(ctx, old.err, nil, stamp{}); err != nil {
			return err
		}
		old.err = result{key: old.err.key}
	}
	out, err := j.outputFor(ctx, input)
	if err != nil {
		return err
	}
	if err := j.writeAndCheck(ctx, input, old, out); err != nil {
		return err
	}
	return j.deleteRefusalIfNonInput(ctx, out.Outcome)
}

// outputFor solves an input. One that its neighbours show not to be an input gets no .err.
func (j *job) outputFor(ctx context.Context, input version) (out Output, err error) {
	start := time.Now()
	if input.unreadable != "" {
		out = outputOf(answers.Refusal(j.key, string(input.unreadable)))
	} else {
		out, err = j.solve(ctx, j.key, input.Object)
	}
	j.mayHaveRival = j.mayHaveRival || out.IsSplit || input.unreadable != "" || time.Since(start) >= slowSolve
	if err != nil || out.Outcome != Refused {
		return out, err
	}
	reason, err := j.whyNotInput(ctx)
	if reason != "" {
		out = Output{Outcome: Ignored, Reason: reason}
	}
	return out, err
}

// writeAndCheck replaces the old results, and then returns [store.ErrChanged] if the input
// has changed, which makes the new ones stale, or if they are mixed with another worker's.
func (j *job) writeAndCheck(ctx context.Context, input version, old resultPair, out Output) error {
	ctx, stop := withoutCancel(ctx)
	defer stop()
	j.hasWritten = true
	j.summary.Outcome = out.Outcome
	j.summary.Cases = out.Cases
	j.summary.Reason = out.Reason
	if err := j.write(ctx, input, old, out); err != nil {
		return err
	}
	if err := j.checkUnchanged(ctx, input); err != nil || !j.mayHaveRival || out.Outcome == Ignored {
		return err
	}
	written, err := headResults(ctx, j.store, j.key, anyMayExist)
	if _, isComplete := written.completeStamp(j.key, input.ETag); err == nil && !isComplete {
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
