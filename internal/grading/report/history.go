package report

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
)

const (
	latestKey = layout.Reports + "latest.json"
	runTime   = "20060102T150405.000Z"
	// maxLatestTries bounds the writes of latest.json. A write fails only if another
	// run has changed the file.
	maxLatestTries = 10
)

// RunID names a run by its time, so that a retry is the same run, and so that
// later runs sort later.
func RunID(at time.Time, prefix string) string {
	id := at.UTC().Format(runTime)
	if prefix == "" {
		return id
	}
	sum := sha256.Sum256([]byte(prefix))
	return fmt.Sprintf("%s-%x", id, sum[:4])
}

// A history is what the runs before one are.
type history struct {
	// previous is the newest complete run over everything, or else a later one over the same prefix.
	previous string
	last     string // the newest run over the same prefix, complete or not
}

// isUnusable reports whether err means that a file of an earlier run is gone, damaged or
// archived. Then there is nothing to compare with, which never stops a run.
func isUnusable(err error) bool { return tree.IsPermanent(err) || errors.Is(err, store.ErrMalformed) }

func readHistory(ctx context.Context, s store.Store, run string) (h history, _ error) {
	newest, _, err := store.ReadJSON[latestFile](ctx, s, latestKey)
	if err != nil && !isUnusable(err) {
		return history{}, err
	}
	// A run that is dated in the future has already happened, so it counts as previous.
	if newest.Run < run || newest.Run != run && newest.Run > RunID(time.Now(), "") {
		h.previous = newest.Run
	}
	keys, err := store.Keys(ctx, s, layout.Reports)
	if err != nil {
		return history{}, err
	}
	prefixHash := func(run string) string { return run[min(len(run), len(runTime)):] }
	for _, key := range keys {
		other, isReport := strings.CutSuffix(key[len(layout.Reports):], "/"+JSON)
		if isReport && !layout.IsJunk(other) && other < run && prefixHash(other) == prefixHash(run) {
			h.last = other
		}
	}
	if prefixHash(run) != "" && h.last != "" && (h.last > h.previous || h.previous > run) {
		h.previous = h.last
	}
	return h, nil
}

// RepeatOf returns the last run over the same prefix if it has that digest, and otherwise "".
// A complete report repeats only one that it could be compared with.
func (r *Report) RepeatOf(ctx context.Context, s store.Store, digest string) string {
	last := r.history.last
	if last == "" || r.Complete && r.Previous != last {
		return ""
	}
	if stored, err := s.Head(ctx, Key(last, JSON)); err != nil || stored.Meta[metaDigest] != digest {
		return ""
	}
	return last
}

type latestFile struct {
	Version int    `json:"version"`
	Run     string `json:"run"`
	Report  string `json:"report"`
}

// MoveLatest points latest.json at the run, if that belongs there and no later one has got
// there first. It always replaces the previous run, even if that is dated later.
func (b Bundle) MoveLatest(ctx context.Context, s store.Store) error {
	if !b.IsLatest {
		return nil
	}
	for range maxLatestTries {
		last, etag, err := store.ReadJSON[latestFile](ctx, s, latestKey)
		switch {
		case errors.Is(err, store.ErrNotFound):
			err = nil
		case tree.IsInaccessible(err): // a lifecycle rule may have archived it
			var listed store.ListEntry
			listed, err = store.ListOne(ctx, s, latestKey)
			etag = listed.ETag
		case last.Run >= b.Run && last.Run != b.Previous:
			return nil
		case last.Run == "" && etag != "": // someone else wrote the file
			_, err = store.BackUp(ctx, s, latestKey)
		}
		if err == nil {
			_, err = store.WriteJSON(ctx, s, latestKey, latestFile{Version: gradebook.Version, Run: b.Run, Report: Key(b.Run, JSON)}, etag)
		}
		if !errors.Is(err, store.ErrChanged) {
			return err
		}
	}
	return fmt.Errorf("the report is written, but %s keeps changing", latestKey)
}
