package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/parallel"
	"example.com/tempter/internal/pipeline/results"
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
	// Awaited, if set, is called at each poll for an upload that is taking long, or has failed and
	// will be tried again.
	Awaited func(InputStatus)

	tracker
	calling sync.Mutex
}

// quickResult is how long an upload takes before its progress and its failures are looked for.
const quickResult = time.Second

// Wait polls until every upload is done. After IdleTimeout without a new result or any
// progress, it returns the remaining ones.
func (w *Waiter) Wait(ctx context.Context, receipts []Receipt) (remaining []Receipt, _ error) {
	remaining = receipts
	start := time.Now()
	lastNews := start
	err := pollUntil(ctx, 5*time.Millisecond, time.Second, func() (isDone bool, err error) {
		var hasNews bool
		remaining, hasNews, err = w.checkAll(ctx, remaining, time.Since(start) >= min(quickResult, w.IdleTimeout))
		if hasNews {
			lastNews = time.Now()
		}
		return len(remaining) == 0 || time.Since(lastNews) >= w.IdleTimeout, err
	})
	return remaining, err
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

// checkAll checks each upload once, and returns those that are not done. While one is taking long, progress
// on any input is news, since its parts may be waiting behind another's.
func (w *Waiter) checkAll(ctx context.Context, receipts []Receipt, isSlow bool) (remaining []Receipt, hasNews bool, _ error) {
	var keys []string
	for _, r := range receipts {
		keys = append(keys, r.Key)
	}
	snap, err := takeSnapshot(ctx, w.Store, prefixesCovering(keys))
	if err != nil {
		return nil, false, err
	}
	progress := w.progress
	statuses, err := w.poll(ctx, w.Store, snap, receipts, isSlow)
	if err != nil {
		return nil, false, err
	}
	hasMoved := !slices.Equal(progress, w.progress)
	isDone := make([]bool, len(receipts))
	err = parallel.ForEach(ctx, Workers, receipts, func(ctx context.Context, i int, r Receipt) (err error) {
		isDone[i], err = w.check(ctx, r, statuses[i])
		return err
	})
	for i, s := range statuses {
		hasNews = hasNews || isDone[i] || hasMoved && s.Progress != nil
		if !isDone[i] {
			remaining = append(remaining, receipts[i])
		}
		if s.Message != "" && !isDone[i] && w.Awaited != nil {
			w.Awaited(s)
		}
	}
	return remaining, hasNews, err
}

// check calls Done if the upload's status is final.
func (w *Waiter) check(ctx context.Context, r Receipt, s InputStatus) (isDone bool, _ error) {
	switch {
	case s.stored.IsFinished(), s.State == results.Unfinished:
		return w.fetch(ctx, r, s.stored)
	case s.listed[0].ETag != r.ETag:
		return true, w.done(r, Results{}, fmt.Errorf("%s has been replaced or deleted; submit it again, or under another name", layout.Printable(r.Key)))
	case s.State == results.Conflict, s.State == results.Refused:
		return true, w.done(r, Results{}, RefusalError(s.Message))
	case s.State == results.Failed && !s.WillBeRetried:
		return true, w.done(r, Results{}, errors.New(s.Message))
	}
	return false, nil
}

func (w *Waiter) done(r Receipt, results Results, failure error) error {
	w.calling.Lock()
	defer w.calling.Unlock()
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
		text, etag, err := store.Read(ctx, w.Store, errKey)
		if errors.Is(err, store.ErrNotFound) || err == nil && etag != stored.ErrETag {
			return false, nil
		}
		if err != nil {
			return false, ignoreChanged(err)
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
