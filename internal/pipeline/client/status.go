package client

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/parallel"
)

// maxMessageBytes is how much of an .err is read.
const maxMessageBytes = 2048

// A Watcher reports the states of the inputs whose paths start with Prefix.
type Watcher struct {
	Store  store.Store
	Prefix string
	// IsWhole says that Prefix is the whole path of a file or a folder.
	IsWhole bool

	tracker
}

// A Status is the state of each input, sorted by key.
type Status struct {
	Inputs []InputStatus
	// PassedOver has the files that are not inputs. Each has a key and a message.
	PassedOver []InputStatus
}

// Poll returns the present status. It writes nothing, and reads no input.
func (w *Watcher) Poll(ctx context.Context) (Status, error) {
	var status Status
	snap, versions, err := w.list(ctx, &status)
	if err != nil {
		return Status{}, err
	}
	if status.Inputs, err = w.poll(ctx, w.Store, snap, versions, true); err != nil {
		return Status{}, err
	}
	return status, parallel.ForEach(ctx, Workers, status.Inputs, func(ctx context.Context, i int, _ InputStatus) error {
		return w.addMessage(ctx, &status.Inputs[i])
	})
}

// list returns the inputs under the prefix, and adds the other files to status. Whether a file is an
// input, and whether it clashes, may depend on a few names outside that, which it looks for one by one.
func (w *Watcher) list(ctx context.Context, status *Status) (_ *snapshot, inputs []Receipt, err error) {
	prefix := strings.TrimPrefix(w.Prefix, layout.Inputs)
	wider := layout.WidenPrefix(prefix)
	outside := map[string]bool{}
	existsOutside := func(path string) bool {
		if _, isKnown := outside[path]; !isKnown && err == nil {
			_, err = store.ListOne(ctx, w.Store, layout.Inputs+path)
			if outside[path] = err == nil; errors.Is(err, store.ErrNotFound) {
				err = nil
			}
		}
		return outside[path]
	}
	var others []string
	if bare, isCut := strings.CutSuffix(wider, "."); isCut && layout.IsInput(bare) && existsOutside(bare) {
		others = []string{layout.Inputs + bare}
	}
	snap, listErr := takeSnapshot(ctx, w.Store, []string{wider}, others...)
	if listErr != nil {
		return nil, nil, listErr
	}
	exists := func(path string) bool {
		return snap.exists(layout.Inputs+path) || !strings.HasPrefix(path, wider) && existsOutside(path)
	}
	for _, key := range slices.Sorted(maps.Keys(snap.listed)) {
		rest, isWanted := strings.CutPrefix(key, layout.Inputs+prefix)
		if !isWanted || layout.IsFolder(key) || w.IsWhole && !layout.IsFolder(prefix) && rest != "" && rest[0] != '/' {
			continue
		}
		if reason := layout.WhyNotInputAmong(prefix+rest, exists); reason != "" {
			status.PassedOver = append(status.PassedOver, InputStatus{Key: key, Message: layout.Printable(key) + " is not an input, as " + reason})
		} else {
			inputs = append(inputs, Receipt{Upload: Upload{Key: key}, ETag: snap.listed[key].ETag})
		}
	}
	return snap, inputs, err
}

// addMessage reads the start of the input's .err, if it has one.
func (w *Watcher) addMessage(ctx context.Context, s *InputStatus) error {
	if s.stored.Outcome == "" || s.stored.ErrETag == "" || s.errText != "" {
		s.Message = cmp.Or(s.Message, s.errText)
		return nil
	}
	_, key := layout.ResultKeys(s.Key)
	messages, err := store.GetVersion(ctx, w.Store, key, s.stored.ErrETag)
	if errors.As(err, new(store.ObjectError)) {
		s.Message = layout.Printable(s.Key) + ": its message cannot be shown: " + err.Error()
		return nil
	}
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
	s.errText = s.Message
	return err
}

// Wait polls until no more results will come, and calls seen after each poll.
func (w *Watcher) Wait(ctx context.Context, seen func(Status)) error {
	return pollUntil(ctx, 15*time.Millisecond, 3*time.Second, func() (isDone bool, _ error) {
		status, err := w.Poll(ctx)
		if err != nil {
			return false, err
		}
		seen(status)
		return !slices.ContainsFunc(status.Inputs, InputStatus.IsAwaited), nil
	})
}
