package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/parallel"
	"example.com/tempter/internal/pipeline/pending"
	"example.com/tempter/internal/pipeline/results"
)

// Pending is the state of an input that has no result, or a stale one, and has not failed.
const Pending results.Outcome = "pending"

// States lists all states, from best to worst.
var States = []results.Outcome{
	results.Answered, results.Warned, Pending, results.Failed, results.Unfinished, results.Partial, results.Refused, results.Conflict,
}

// An InputStatus is the state of one input, as `tempter status --json` prints it.
type InputStatus struct {
	Key     string          `json:"key"`
	State   results.Outcome `json:"state"`
	Message string          `json:"message,omitempty"`
	// Tries and WillBeRetried are set for an input that has failed.
	Tries         int  `json:"tries,omitempty"`
	WillBeRetried bool `json:"will_be_retried,omitempty"`
	// Progress is set for a pending input that is taking long.
	Progress *pending.Progress `json:"progress,omitempty"`

	input    store.ListEntry
	stored   results.StoredState
	failures []store.ListEntry
}

// IsAwaited reports whether a result may still come without anyone's help.
func (s InputStatus) IsAwaited() bool { return s.State == Pending || s.WillBeRetried }

// A tracker finds the states of inputs, poll after poll. It asks again only about what the
// listings show to have changed.
type tracker struct {
	mu       sync.Mutex
	stored   map[string]checked         // by the input's key
	failures map[string]pending.Failure // by the record's ETag
	progress []store.ListEntry          // the records that were listed last
}

// A checked is what was stored for an input, when the listing had these entries for it.
type checked struct {
	listed [3]store.ListEntry
	results.StoredState
}

// statusOf returns the status of one version of an input, without the text of its .err.
func (t *tracker) statusOf(ctx context.Context, s store.Store, snap *snapshot, input store.ListEntry) (InputStatus, error) {
	stored, err := t.find(ctx, s, snap, input)
	status := InputStatus{Key: input.Key, State: stored.Outcome, input: input, stored: stored}
	switch other := snap.conflicts[input.Key]; {
	case errors.Is(err, results.ErrKeyTooLong):
		status.State = results.Refused
		status.Message = layout.Printable(input.Key) + ": " + err.Error()
	case errors.Is(err, store.ErrAccessDenied) && strings.HasPrefix(input.Key, layout.Inputs+layout.PersonalRoot):
		return status, fmt.Errorf("%w; only staff may see personal inputs, so choose a --prefix that leaves them out", err)
	case err != nil:
		return status, err
	case status.State == "" && other != "" && stored.Owner != input.Key:
		status.State = results.Conflict
		status.Message = layout.Printable(input.Key) + ": in the bucket, " + layout.ConflictMessage(other)
	case status.State == "":
		status.State = Pending
	}
	return status, nil
}

func (t *tracker) find(ctx context.Context, s store.Store, snap *snapshot, input store.ListEntry) (results.StoredState, error) {
	outKey, errKey := layout.ResultKeys(input.Key)
	now := checked{listed: [3]store.ListEntry{input, snap.listed[outKey], snap.listed[errKey]}}
	t.mu.Lock()
	last := t.stored[input.Key]
	t.mu.Unlock()
	// New results may have the old ETags, and a listing's times are whole seconds. So only results
	// that are older than the input are sure to look different once they are written again.
	isOlder := now.listed[1].Modified.Before(input.Modified) && now.listed[2].Modified.Before(input.Modified)
	if last.listed == now.listed && (isOlder || last.Outcome != "") {
		return last.StoredState, nil
	}
	var err error
	if now.StoredState, err = results.Find(ctx, s, input.Key, input.ETag, snap.exists); err != nil {
		return results.StoredState{}, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stored == nil {
		t.stored = map[string]checked{}
	}
	t.stored[input.Key] = now
	return now.StoredState, nil
}

// listFailures lists the records of the failures of the inputs at keys, by their folder.
func listFailures(ctx context.Context, s store.Store, keys []string) (map[string][]store.ListEntry, error) {
	folder := pending.FailureFolder
	if len(keys) == 1 {
		folder = pending.FailuresOf(keys[0])
	}
	listing, err := s.List(ctx, folder)
	byFolder := map[string][]store.ListEntry{}
	for _, record := range listing {
		byFolder[layout.Folder(record.Key)] = append(byFolder[layout.Folder(record.Key)], record)
	}
	return byFolder, err
}

// explainPending gives the state failed to each pending input whose last try has, and says how far any
// other has got. It leaves out the failures that are older than the input, and those in earlier.
func (t *tracker) explainPending(ctx context.Context, s store.Store, statuses []InputStatus, earlier func(i int) []store.ListEntry) error {
	keys := keysOf(slices.DeleteFunc(slices.Clone(statuses), func(s InputStatus) bool { return s.State != Pending }))
	if keys == nil {
		return nil
	}
	records, err := listFailures(ctx, s, keys)
	if err != nil {
		return err
	}
	if t.progress, err = s.List(ctx, pending.ProgressFolder); err != nil || len(records)+len(t.progress) == 0 {
		return err
	}
	return parallel.ForEach(ctx, Workers, statuses, func(ctx context.Context, i int, _ InputStatus) (err error) {
		status := &statuses[i]
		if status.State != Pending {
			return nil
		}
		for _, record := range records[pending.FailuresOf(status.Key)] {
			if record.Modified.Before(status.input.Modified) || slices.Contains(earlier(i), record) {
				continue
			}
			failure, err := t.readFailure(ctx, s, record)
			if err != nil {
				return err
			}
			if failure.Tries > 0 && (failure.ETag == "" || failure.ETag == status.input.ETag) {
				status.addFailure(record, failure)
			}
		}
		record := store.Find(t.progress, pending.ProgressKey(status.Key, status.input.ETag))
		if status.State != Pending || record.Key == "" {
			return nil
		}
		if status.Progress, _, err = store.ReadJSON[*pending.Progress](ctx, s, record.Key); errors.Is(err, store.ErrNotFound) {
			return nil
		}
		if status.Progress != nil {
			status.Message = status.Progress.Describe(status.Key)
		}
		return err
	})
}

// readFailure returns the zero value for a record that has gone, or is none.
func (t *tracker) readFailure(ctx context.Context, s store.Store, record store.ListEntry) (pending.Failure, error) {
	t.mu.Lock()
	failure, isKnown := t.failures[record.ETag]
	t.mu.Unlock()
	if isKnown {
		return failure, nil
	}
	failure, _, err := store.ReadJSON[pending.Failure](ctx, s, record.Key)
	if err != nil && !errors.Is(err, store.ErrNotFound) && !errors.Is(err, store.ErrMalformed) {
		return failure, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failures == nil {
		t.failures = map[string]pending.Failure{}
	}
	t.failures[record.ETag] = failure
	return failure, nil
}

// addFailure shows the failure of a message that will be tried again, if there is one, and else that with the most tries.
func (s *InputStatus) addFailure(record store.ListEntry, f pending.Failure) {
	s.State = results.Failed
	s.failures = append(s.failures, record)
	if s.WillBeRetried || !f.WillBeRetried() && f.Tries < s.Tries {
		return
	}
	s.Tries = f.Tries
	s.WillBeRetried = f.WillBeRetried()
	next := "no more will come; once the cause is fixed, run `tempter retry`"
	if s.WillBeRetried {
		next = "another will come"
	}
	s.Message = fmt.Sprintf("%s: try %d failed, and %s. The error was: %s", layout.Printable(s.Key), f.Tries, next, layout.Printable(f.Message))
}
