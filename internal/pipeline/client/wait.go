package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/internal/pipeline/split"
)

// Results are an upload's answers and messages.
type Results struct {
	results.Files
	Messages string // the text of Err
	Refused  bool   // the input, or a member of it, was refused
}

// Print copies the answers to stdout and the messages to stderr.
func (r Results) Print(stdout, stderr io.Writer) (err error) {
	if r.Out != nil {
		_, err = io.Copy(stdout, r.Out)
	}
	if r.Messages != "" && err == nil {
		_, err = io.WriteString(stderr, r.Messages)
	}
	return err
}

// A Waiter waits for the results of uploads to one store.
type Waiter struct {
	Store store.Store
	// IdleTimeout is how long to wait for the next result, or for progress toward one.
	IdleTimeout time.Duration
	// SkipAnswers leaves each Out nil, which saves fetching it.
	SkipAnswers bool
	// Done is called with each upload's results, or with the reason why it will have
	// none. Calls do not overlap. An error from it ends the wait.
	Done func(Receipt, Results, error) error

	// Progress, if set, is called when an upload that is taking long has got further.
	Progress func(Receipt, split.Progress)

	mu            sync.Mutex
	progressETags map[string]string // from the last poll
}

// quickResult is how long an upload takes before its progress is looked for.
const quickResult = time.Second

// Wait polls until every upload is done. After IdleTimeout without a new result or any
// progress, it returns the remaining ones.
func (w *Waiter) Wait(ctx context.Context, receipts []Receipt) (remaining []Receipt, _ error) {
	remaining = receipts
	start := time.Now()
	lastNews := start
	err := pollUntil(ctx, 5*time.Millisecond, time.Second, func() (isDone bool, err error) {
		before := len(remaining)
		remaining, err = w.poll(ctx, remaining)
		if err != nil || len(remaining) == 0 {
			return true, err
		}
		hasProgress := false
		if time.Since(start) >= min(quickResult, w.IdleTimeout) {
			hasProgress, err = w.pollProgress(ctx, remaining)
		}
		if hasProgress || len(remaining) < before {
			lastNews = time.Now()
			return false, err
		}
		return time.Since(lastNews) >= w.IdleTimeout, err
	})
	return remaining, err
}

// pollProgress reports whether any of the uploads is taking long, and the work on any such
// input has moved since the last poll. Its parts may be waiting behind another's.
func (w *Waiter) pollProgress(ctx context.Context, receipts []Receipt) (hasProgress bool, _ error) {
	etags, err := listProgress(ctx, w.Store)
	if err != nil {
		return false, err
	}
	hasMoved := !maps.Equal(etags, w.progressETags)
	for _, r := range receipts {
		key := split.ProgressKey(r.Key, r.ETag)
		hasProgress = hasProgress || etags[key] != "" && hasMoved
		if etags[key] == "" || etags[key] == w.progressETags[key] {
			continue
		}
		p, err := readProgress(ctx, w.Store, key)
		if err != nil {
			return false, err
		}
		if p != nil && w.Progress != nil {
			w.Progress(r, *p)
		}
	}
	w.progressETags = etags
	return hasProgress, nil
}

// pollUntil calls try until it is done or fails, with a growing delay between calls.
func pollUntil(ctx context.Context, firstDelay, maxDelay time.Duration, try func() (isDone bool, _ error)) error {
	for delay := firstDelay; ; delay = min(delay*3/2, maxDelay) {
		isDone, err := try()
		if err != nil || isDone {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(delay):
		}
	}
}

// poll checks each upload once, and returns those that are not done.
func (w *Waiter) poll(ctx context.Context, receipts []Receipt) (remaining []Receipt, _ error) {
	keys := make([]string, len(receipts))
	for i, r := range receipts {
		keys[i] = r.Key
	}
	snap, err := takeSnapshot(ctx, w.Store, prefixesCovering(keys))
	if err != nil {
		return nil, err
	}
	isDone := make([]bool, len(receipts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(Workers)
	for i, r := range receipts {
		group.Go(func() (err error) {
			isDone[i], err = w.check(ctx, snap, r)
			return err
		})
	}
	err = group.Wait()
	for i, r := range receipts {
		if !isDone[i] {
			remaining = append(remaining, r)
		}
	}
	return remaining, err
}

func (w *Waiter) check(ctx context.Context, snap *snapshot, r Receipt) (isDone bool, _ error) {
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	stored, conflict, err := snap.findResults(ctx, r.Key, r.ETag)
	switch {
	case err != nil:
		return false, err
	case stored.IsFinished(), stored.Outcome == results.Unfinished && stored.ErrETag != r.oldErrETag:
		return w.fetch(ctx, r, stored)
	case snap.etags[r.Key] != r.ETag:
		return true, w.done(r, Results{}, fmt.Errorf("%s has been replaced or deleted; submit it again, or under another name", layout.Printable(r.Key)))
	case conflict != "":
		return true, w.done(r, Results{}, ConflictError{Key: r.Key, Other: conflict})
	}
	return false, nil
}

func (w *Waiter) done(r Receipt, results Results, failure error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.Done(r, results, failure)
}

// fetch passes the results to Done, unless they have changed since they were found.
// The next poll then shows why.
func (w *Waiter) fetch(ctx context.Context, r Receipt, stored results.StoredState) (isDone bool, _ error) {
	outKey, errKey := layout.ResultKeys(r.Key)
	isGivenUp := stored.Outcome == results.Unfinished
	results := Results{Refused: stored.Outcome.IsRefusal()}
	if stored.OutETag != "" && !w.SkipAnswers {
		out, err := store.GetVersion(ctx, w.Store, outKey, stored.OutETag)
		if err != nil {
			return false, ignoreChanged(err)
		}
		defer out.Close()
		results.Out = out.Body
	}
	if stored.ErrETag != "" {
		messages, err := store.GetVersion(ctx, w.Store, errKey, stored.ErrETag)
		if err != nil {
			return false, ignoreChanged(err)
		}
		defer messages.Close()
		text, err := io.ReadAll(messages.Body)
		if err != nil {
			return false, err
		}
		results.Messages = string(text)
		results.Err = strings.NewReader(results.Messages)
	}
	if isGivenUp {
		return true, w.done(r, Results{}, errors.New(strings.TrimSpace(results.Messages)))
	}
	return true, w.done(r, results, nil)
}

// ignoreChanged drops the error for a result that has just been replaced. The next poll finds the new one.
func ignoreChanged(err error) error {
	if errors.Is(err, store.ErrChanged) {
		return nil
	}
	return err
}
