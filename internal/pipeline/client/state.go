package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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

	version  Receipt
	listed   [3]store.ListEntry // the input and its results, when stored was found
	stored   results.StoredState
	errText  string                              // of the stored .err, once it has been read
	failures map[store.ListEntry]pending.Failure // by their records
}

// IsAwaited reports whether a result may still come without anyone's help.
func (s InputStatus) IsAwaited() bool { return s.State == Pending || s.WillBeRetried }

// A tracker finds the states of inputs, poll after poll. It asks again only about what the
// listings show to have changed.
type tracker struct {
	// Checked, if set, is called after each input of a poll. Calls may overlap.
	Checked func()

	last     map[string]*InputStatus // by key
	progress []store.ListEntry       // the records that were listed last
}

// poll returns the status of each of those versions, without the text of its .err. It asks why
// one is pending only if explain is set.
func (t *tracker) poll(ctx context.Context, s store.Store, snap *snapshot, versions []Receipt, explain bool) ([]InputStatus, error) {
	statuses := make([]InputStatus, len(versions))
	err := parallel.ForEach(ctx, Workers, versions, func(ctx context.Context, i int, version Receipt) (err error) {
		statuses[i], err = t.statusOf(ctx, s, snap, version)
		if t.Checked != nil {
			t.Checked()
		}
		return err
	})
	if err == nil && explain {
		err = t.explainPending(ctx, s, statuses)
	}
	if err != nil {
		return nil, err
	}
	t.last = map[string]*InputStatus{}
	for i := range statuses {
		t.last[statuses[i].Key] = &statuses[i]
	}
	return statuses, nil
}

func (t *tracker) statusOf(ctx context.Context, s store.Store, snap *snapshot, input Receipt) (status InputStatus, err error) {
	outKey, errKey := layout.ResultKeys(input.Key)
	listed := [3]store.ListEntry{snap.listed[input.Key], snap.listed[outKey], snap.listed[errKey]}
	status = InputStatus{Key: input.Key, version: input, listed: listed}
	// New results may have the old ETags, and a listing's times are whole seconds. So only results
	// that are older than the input are sure to look different once they are written again.
	isOlder := listed[1].Modified.Before(listed[0].Modified) && listed[2].Modified.Before(listed[0].Modified)
	if last := t.last[input.Key]; last != nil && last.listed == listed && (isOlder || last.stored.Outcome != "") && store.Fits(s, errKey) {
		status.stored, status.errText = last.stored, last.errText
	} else {
		status.stored, err = results.Find(ctx, s, input.Key, input.ETag, snap.exists)
	}
	status.State = status.stored.Outcome
	switch other := snap.conflicts[input.Key]; {
	case errors.Is(err, results.ErrKeyTooLong):
		status.State = results.Refused
		status.Message = layout.Printable(input.Key) + ": " + err.Error()
	case errors.Is(err, store.ErrAccessDenied) && strings.HasPrefix(input.Key, layout.Inputs+layout.PersonalRoot):
		return status, fmt.Errorf("%w; only staff may see personal inputs, so choose a --prefix that leaves them out", err)
	case err != nil:
		return status, err
	case status.State == "" && other != "" && status.stored.Owner != input.Key:
		if snap.conflicts[status.stored.Owner] != "" { // of several, name the one that has the output
			other = status.stored.Owner
		}
		status.State = results.Conflict
		status.Message = layout.Printable(input.Key) + ": in the bucket, " + layout.ConflictMessage(other)
	case status.State == "", status.State == results.Unfinished && status.stored.ErrETag == input.oldErrETag:
		status.State = Pending
	}
	return status, nil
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
// other has got.
func (t *tracker) explainPending(ctx context.Context, s store.Store, statuses []InputStatus) error {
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
		if err := t.addFailures(ctx, s, status, records[pending.FailuresOf(status.Key)]); err != nil {
			return err
		}
		record := store.Find(t.progress, pending.ProgressKey(status.Key, status.version.ETag))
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

// addFailures leaves out the records that are from before this version was uploaded.
func (t *tracker) addFailures(ctx context.Context, s store.Store, status *InputStatus, records []store.ListEntry) (err error) {
	status.failures = map[store.ListEntry]pending.Failure{}
	for _, record := range records {
		if record.Modified.Before(status.listed[0].Modified) || slices.Contains(status.version.oldFailures, record) {
			continue
		}
		failure, isKnown := cmp.Or(t.last[status.Key], status).failures[record]
		if !isKnown {
			failure, _, err = store.ReadJSON[pending.Failure](ctx, s, record.Key)
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) && !errors.Is(err, store.ErrMalformed) {
			return err
		}
		if failure.Tries > 0 && (failure.ETag == "" || failure.ETag == status.version.ETag) {
			status.failures[record] = failure
			status.showFailure(failure)
		}
	}
	return nil
}

// showFailure shows the failure of a message that will be tried again, if there is one, and else that with the most tries.
func (s *InputStatus) showFailure(f pending.Failure) {
	s.State = results.Failed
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
