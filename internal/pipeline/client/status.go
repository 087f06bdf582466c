package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/pipeline/results"
)

// The states of an input, beside the outcomes that are stored.
const (
	Pending results.Outcome = "pending" // it has no result, or a stale one
	Clash   results.Outcome = "clash"   // it can have none, because of another input
)

// States lists them all, the best first.
var States = []results.Outcome{results.Answered, results.Warned, Pending, results.Unfinished, results.Partial, results.Refused, Clash}

// maxMessage is how much of an .err is read.
const maxMessage = 2048

// A Standing is where one input stands. Its JSON is that of `tempter status`.
type Standing struct {
	Key     string          `json:"key"`
	State   results.Outcome `json:"state"`
	Message string          `json:"message,omitempty"`

	etag string
}

// A Watcher finds where the inputs stand whose paths start with Prefix.
type Watcher struct {
	Store  store.Store
	Prefix string

	settled map[string]Standing // from earlier looks, which need not be made again
}

// Look returns each input's standing, by key. It writes nothing, and reads no input.
func (w *Watcher) Look(ctx context.Context) ([]Standing, error) {
	prefix := strings.TrimPrefix(w.Prefix, layout.Inputs)
	// The whole top folder is listed, as rivals and a package's marker may lack the prefix.
	top := prefix[:strings.IndexByte(prefix, '/')+1]
	v, err := takeSurvey(ctx, w.Store, []string{top})
	if err != nil {
		return nil, err
	}
	standings := []Standing{}
	for _, key := range v.inputs {
		path := key[len(layout.Inputs):]
		if strings.HasPrefix(path, prefix) && layout.IsInputAmong(path, func(other string) bool { return v.exists(layout.Inputs + other) }) {
			standings = append(standings, Standing{Key: key, etag: v.etags[key]})
		}
	}
	err = tree.New(w.Store, Workers).InParallel(ctx, len(standings), func(ctx context.Context, i int) error {
		if known, ok := w.settled[standings[i].Key]; ok && known.etag == standings[i].etag {
			standings[i] = known
			return nil
		}
		return standings[i].find(ctx, v)
	})
	w.settled = map[string]Standing{}
	for _, s := range standings {
		if s.State != Pending && s.State != Clash && s.State != results.Unfinished {
			w.settled[s.Key] = s
		}
	}
	return standings, err
}

// Wait looks until no input is pending, and shows seen each look.
func (w *Watcher) Wait(ctx context.Context, seen func([]Standing)) error {
	for pause := firstPause; ; pause = nextPause(pause) {
		standings, err := w.Look(ctx)
		if err != nil {
			return err
		}
		seen(standings)
		if !slices.ContainsFunc(standings, func(s Standing) bool { return s.State == Pending }) {
			return nil
		}
		if err := sleep(ctx, 3*pause); err != nil {
			return err
		}
	}
}

func (s *Standing) find(ctx context.Context, v *survey) error {
	stored, rival, err := v.standing(ctx, s.Key, s.etag)
	s.State = stored.Outcome
	switch {
	case errors.Is(err, store.ErrAccessDenied) && strings.HasPrefix(s.Key, layout.Inputs+layout.PersonalRoot):
		return fmt.Errorf("%w; only staff may see personal inputs, so choose a --prefix that leaves them out", err)
	case err != nil:
		return err
	case s.State == "" && rival != "":
		s.State = Clash
		s.Message = ClashError{Key: s.Key, Rival: rival}.Error()
	case s.State == "":
		s.State = Pending
	case stored.ErrETag != "":
		return s.readMessage(ctx, v.store, stored.ErrETag)
	}
	return nil
}

func (s *Standing) readMessage(ctx context.Context, from store.Store, etag string) error {
	_, key := layout.ResultKeys(s.Key)
	messages, err := openVersion(ctx, from, key, etag)
	if messages == nil {
		s.State = Pending // it has just been replaced
		return err
	}
	defer messages.Close()
	text, err := io.ReadAll(io.LimitReader(messages.Body, maxMessage))
	s.Message = strings.ToValidUTF8(strings.TrimSpace(string(text)), "")
	if messages.Body.Size() > maxMessage {
		s.Message += "… (the rest is in " + layout.Printable(key) + ")"
	}
	return err
}
