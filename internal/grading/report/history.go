package report

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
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

// NewHeader names the run for the time at, and finds the previous run: the newest
// complete one over everything, or over the same prefix. A run that is dated in the
// future has already happened, so it also counts as previous.
func NewHeader(ctx context.Context, s store.Store, at, now time.Time, prefix string) (gradebook.Header, error) {
	h := gradebook.Header{Version: gradebook.Version, Time: at.UTC().Truncate(time.Millisecond), Prefix: strings.TrimPrefix(prefix, layout.Inputs)}
	h.Run = RunID(at, h.Prefix)
	last, _, err := latest(ctx, s)
	if err != nil {
		return gradebook.Header{}, err
	}
	after := ""
	switch {
	case last.Run < h.Run:
		h.Previous = last.Run
		after = last.Run
	case last.Run != h.Run && last.Run > RunID(now, ""):
		h.Previous = last.Run
	}
	if h.Prefix == "" {
		return h, nil
	}
	samePrefix, err := lastOfPrefix(ctx, s, h.Run, after)
	if samePrefix != "" {
		h.Previous = samePrefix
	}
	return h, err
}

// lastOfPrefix returns the newest complete run between after and run that has
// the same prefix, if there is one.
func lastOfPrefix(ctx context.Context, s store.Store, run, after string) (string, error) {
	keys, err := store.Keys(ctx, s, layout.Reports)
	if err != nil {
		return "", err
	}
	prefixHash := run[len(runTime):]
	for _, key := range slices.Backward(keys) {
		other := strings.TrimSuffix(key[len(layout.Reports):], "/"+JSON)
		if !strings.HasSuffix(other, prefixHash) || other >= run || other <= after {
			continue
		}
		r, _, err := store.ReadJSON[struct{ Complete bool }](ctx, s, key)
		if r.Complete || err != nil && !errors.Is(err, store.ErrMalformed) {
			return other, err
		}
	}
	return "", nil
}

// lastOfOtherPrefixes returns the newest run between after and run for each prefix but
// run's own. The newest run over everything is always the previous one, or older.
func lastOfOtherPrefixes(ctx context.Context, s store.Store, run, after string) (runs []string, _ error) {
	keys, err := store.Keys(ctx, s, layout.Reports)
	prefixHash := func(run string) string { return run[min(len(run), len(runTime)):] }
	seen := map[string]bool{"": true, prefixHash(run): true}
	for _, key := range slices.Backward(keys) {
		other, isReport := strings.CutSuffix(key[len(layout.Reports):], "/"+JSON)
		if isReport && other > after && other < run && !seen[prefixHash(other)] {
			seen[prefixHash(other)] = true
			runs = append(runs, other)
		}
	}
	return runs, err
}

type latestFile struct {
	Version int    `json:"version"`
	Run     string `json:"run"`
	Report  string `json:"report"`
}

// latest reads latest.json. Run is empty if the file is missing or is not ours.
func latest(ctx context.Context, s store.Store) (p latestFile, etag string, err error) {
	p, etag, err = store.ReadJSON[latestFile](ctx, s, latestKey)
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrMalformed) {
		return latestFile{}, etag, nil
	}
	return p, etag, err
}

// updateLatest points latest.json at a run, unless a later one has got there first.
// It always replaces previous, even if that is dated later.
func updateLatest(ctx context.Context, s store.Store, run, previous string) error {
	for range maxLatestTries {
		last, etag, err := latest(ctx, s)
		if err != nil || last.Run >= run && last.Run != previous {
			return err
		}
		if last.Run == "" && etag != "" { // someone else wrote the file
			_, err := store.BackUp(ctx, s, latestKey)
			if err != nil {
				return err
			}
		}
		_, err = store.WriteJSON(ctx, s, latestKey, latestFile{Version: gradebook.Version, Run: run, Report: Key(run, JSON)}, etag)
		if !errors.Is(err, store.ErrChanged) {
			return err
		}
	}
	return fmt.Errorf("the report is written, but %s keeps changing", latestKey)
}
