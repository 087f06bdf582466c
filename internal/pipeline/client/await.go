package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/pipeline/results"
)

// Results are an upload's answers and messages.
type Results struct {
	results.Files
	Refused bool // the input, or a member of it
}

// Print copies the answers to stdout and the messages to stderr.
func (r Results) Print(stdout, stderr io.Writer) (err error) {
	if r.Out != nil {
		_, err = io.Copy(stdout, r.Out)
	}
	if r.Err != nil && err == nil {
		_, err = io.Copy(stderr, r.Err)
	}
	return err
}

// A Waiter waits for the results of uploads to one store.
type Waiter struct {
	// Patience is how long to go on without a new result; 0 for no limit.
	Patience time.Duration
	// SkipAnswers leaves each Out nil, and so saves fetching it.
	SkipAnswers bool
	// Done gets each upload's results, or why it will have none, one at a time.
	// An error from it ends the wait.
	Done func(Receipt, Results, error) error

	mu sync.Mutex
}

// Await waits until the upload has its results, and passes them to use.
func (r Receipt) Await(ctx context.Context, use func(Results) error) error {
	w := Waiter{Done: func(_ Receipt, results Results, err error) error {
		if err != nil {
			return err
		}
		return use(results)
	}}
	_, err := w.Await(ctx, []Receipt{r})
	return err
}

// Await returns once each upload is done, or with those left when patience runs out.
func (w *Waiter) Await(ctx context.Context, receipts []Receipt) (left []Receipt, _ error) {
	lastResult := time.Now()
	for pause := firstPause; len(receipts) > 0; pause = nextPause(pause) {
		left, err := w.round(ctx, receipts)
		switch {
		case err != nil || len(left) == 0:
			return nil, err
		case len(left) < len(receipts):
			lastResult = time.Now()
		case w.Patience > 0 && time.Since(lastResult) >= w.Patience:
			return left, nil
		}
		receipts = left
		if err := sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

const firstPause = 5 * time.Millisecond

func nextPause(pause time.Duration) time.Duration { return min(pause*3/2, time.Second) }

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}

func (w *Waiter) round(ctx context.Context, receipts []Receipt) (left []Receipt, _ error) {
	keys := make([]string, len(receipts))
	for i, r := range receipts {
		keys[i] = r.Key
	}
	v, err := takeSurvey(ctx, receipts[0].Store, around(keys))
	if err != nil {
		return nil, err
	}
	isDone := make([]bool, len(receipts))
	err = tree.New(v.store, Workers).InParallel(ctx, len(receipts), func(ctx context.Context, i int) (err error) {
		isDone[i], err = w.check(ctx, v, receipts[i])
		return err
	})
	for i, r := range receipts {
		if !isDone[i] {
			left = append(left, r)
		}
	}
	return left, err
}

func (w *Waiter) check(ctx context.Context, v *survey, r Receipt) (isDone bool, _ error) {
	stored, rival, err := v.standing(ctx, r.Key, r.ETag)
	switch {
	case err != nil:
		return false, err
	case stored.IsFinished():
		return w.fetch(ctx, r, stored)
	case v.etags[r.Key] != r.ETag:
		return true, w.done(r, Results{}, fmt.Errorf("%s has been replaced or deleted; submit it again, or under another name", layout.Printable(r.Key)))
	case rival != "":
		return true, w.done(r, Results{}, ClashError{Key: r.Key, Rival: rival})
	}
	return false, nil
}

func (w *Waiter) done(r Receipt, results Results, problem error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.Done(r, results, problem)
}

// fetch passes on the results, unless they have changed since they were found.
// The next round then shows why.
func (w *Waiter) fetch(ctx context.Context, r Receipt, stored results.Stored) (isDone bool, _ error) {
	outKey, errKey := layout.ResultKeys(r.Key)
	results := Results{Refused: stored.Outcome.IsRefusal()}
	if stored.OutETag != "" && !w.SkipAnswers {
		out, err := openVersion(ctx, r.Store, outKey, stored.OutETag)
		if out == nil {
			return false, err
		}
		defer out.Close()
		results.Out = out.Body
	}
	if stored.ErrETag != "" {
		messages, err := openVersion(ctx, r.Store, errKey, stored.ErrETag)
		if messages == nil {
			return false, err
		}
		defer messages.Close()
		results.Err = messages.Body
	}
	return true, w.done(r, results, nil)
}

// openVersion returns neither an object nor an error if that version is gone.
func openVersion(ctx context.Context, s store.Store, key, etag string) (*store.Object, error) {
	object, err := s.Get(ctx, key)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, nil
	case err == nil && object.ETag != etag:
		return nil, object.Close()
	}
	return object, err
}
