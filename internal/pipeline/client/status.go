package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/internal/pipeline/split"
)

// The states that an input can have besides the stored outcomes.
const (
	Pending  results.Outcome = "pending" // it has no result, or a stale one
	Conflict results.Outcome = "clash"   // it can have none, because of another input
)

// States lists all states, from best to worst.
var States = []results.Outcome{results.Answered, results.Warned, Pending, results.Unfinished, results.Partial, results.Refused, Conflict}

// maxMessageBytes is how much of an .err is read.
const maxMessageBytes = 2048

// An InputStatus is the state of one input, as `tempter status --json` prints it.
type InputStatus struct {
	Key     string          `json:"key"`
	State   results.Outcome `json:"state"`
	Message string          `json:"message,omitempty"`
	// Progress is set for a pending input that is taking long.
	Progress *split.Progress `json:"progress,omitempty"`

	etag string
}

// A Watcher reports the states of the inputs whose paths start with Prefix.
type Watcher struct {
	Store  store.Store
	Prefix string

	finished map[string]InputStatus // from earlier polls, so that they need no more requests
}

// Poll returns each input's status, sorted by key. It writes nothing, and reads no input.
func (w *Watcher) Poll(ctx context.Context) ([]InputStatus, error) {
	prefix := strings.TrimPrefix(w.Prefix, layout.Inputs)
	// The whole top folder is listed, as a conflicting input or a problem.yaml may lack the prefix.
	snap, err := takeSnapshot(ctx, w.Store, []string{layout.TopFolder(prefix)})
	if err != nil {
		return nil, err
	}
	var files []tree.Entry
	for _, key := range slices.Sorted(maps.Keys(snap.etags)) {
		path, isUnderInputs := strings.CutPrefix(key, layout.Inputs)
		if isUnderInputs {
			files = append(files, tree.Entry{Path: path, Ref: tree.Ref{Key: key}})
		}
	}
	listed := slices.DeleteFunc(inputs.Classify(files).Inputs, func(e tree.Entry) bool { return !strings.HasPrefix(e.Path, prefix) })
	statuses := make([]InputStatus, len(listed))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(Workers)
	for i, e := range listed {
		statuses[i] = w.finished[e.Ref.Key]
		if statuses[i].State == "" || statuses[i].etag != snap.etags[e.Ref.Key] {
			statuses[i] = InputStatus{Key: e.Ref.Key, etag: snap.etags[e.Ref.Key]}
			group.Go(func() error { return statuses[i].find(groupCtx, snap) })
		}
	}
	err = group.Wait()
	if err != nil {
		return nil, err
	}
	w.finished = map[string]InputStatus{}
	for _, s := range statuses {
		if s.State != Pending && s.State != Conflict && s.State != results.Unfinished {
			w.finished[s.Key] = s
		}
	}
	return statuses, w.addProgress(ctx, statuses)
}

// addProgress describes the pending inputs that are taking long.
func (w *Watcher) addProgress(ctx context.Context, statuses []InputStatus) error {
	if !slices.ContainsFunc(statuses, InputStatus.isPending) {
		return nil
	}
	etags, err := listProgress(ctx, w.Store)
	if err != nil {
		return err
	}
	for i := range statuses {
		s := &statuses[i]
		key := split.ProgressKey(s.Key, s.etag)
		if !s.isPending() || etags[key] == "" {
			continue
		}
		s.Progress, err = readProgress(ctx, w.Store, key)
		if err != nil {
			return err
		}
		if s.Progress != nil {
			s.Message = DescribeProgress(s.Key, *s.Progress)
		}
	}
	return nil
}

func (s InputStatus) isPending() bool { return s.State == Pending }

// Wait polls until no input is pending, and calls seen after each poll.
func (w *Watcher) Wait(ctx context.Context, seen func([]InputStatus)) error {
	return pollUntil(ctx, 15*time.Millisecond, 3*time.Second, func() (isDone bool, _ error) {
		statuses, err := w.Poll(ctx)
		if err != nil {
			return false, err
		}
		seen(statuses)
		return !slices.ContainsFunc(statuses, InputStatus.isPending), nil
	})
}

// find sets the state and the message from the stored results.
func (s *InputStatus) find(ctx context.Context, snap *snapshot) error {
	stored, conflict, err := snap.findResults(ctx, s.Key, s.etag)
	s.State = stored.Outcome
	switch {
	case errors.Is(err, store.ErrAccessDenied) && strings.HasPrefix(s.Key, layout.Inputs+layout.PersonalRoot):
		return fmt.Errorf("%w; only staff may see personal inputs, so choose a --prefix that leaves them out", err)
	case err != nil:
		return err
	case s.State == "" && conflict != "":
		s.State = Conflict
		s.Message = ConflictError{Key: s.Key, Other: conflict}.Error()
	case s.State == "":
		s.State = Pending
	case stored.ErrETag != "":
		return s.readMessage(ctx, snap.store, stored.ErrETag)
	}
	return nil
}

func (s *InputStatus) readMessage(ctx context.Context, from store.Store, etag string) error {
	_, key := layout.ResultKeys(s.Key)
	messages, err := store.GetVersion(ctx, from, key, etag)
	if err != nil {
		s.State = Pending
		return ignoreChanged(err)
	}
	defer messages.Close()
	text, err := io.ReadAll(io.LimitReader(messages.Body, maxMessageBytes))
	s.Message = strings.ToValidUTF8(strings.TrimSpace(string(text)), "")
	if messages.Body.Size() > maxMessageBytes {
		s.Message += "… (the rest is in " + layout.Printable(key) + ")"
	}
	return err
}
