package results

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// A StoredState describes the results that are stored for one version of an input.
type StoredState struct {
	Owner            string  // the key of the input that they are stamped with, if any
	Outcome          Outcome // empty if they are missing, half written or out of date
	OutETag, ErrETag string  // empty for a file that does not exist
}

// IsFinished reports whether the input has its final result.
func (s StoredState) IsFinished() bool { return s.Outcome != "" && s.Outcome != Unfinished }

// Find returns what is stored for the input at key with that ETag, whichever release
// solved it. It makes requests only for the keys that mayExist.
func Find(ctx context.Context, s store.Store, key, etag string, mayExist layout.Exists) (StoredState, error) {
	if _, errKey := layout.ResultKeys(key); !store.Fits(s, errKey) {
		return StoredState{}, ErrKeyTooLong
	}
	p, err := headResults(ctx, s, key, mayExist)
	stored := StoredState{Owner: p.owner(), OutETag: p.out.etag, ErrETag: p.err.etag}
	_, isComplete := p.completeStamp(key, etag)
	if err != nil || !isComplete && !p.isGivenUp(key, etag) {
		return stored, err
	}
	isOutOfDate, err := refusedByOldSizeLimit(ctx, s, p.err)
	if err == nil && !isOutOfDate {
		stored.Outcome = cmp.Or(p.err.outcome, p.out.outcome)
	}
	return stored, err
}

// NeedsSolving reports whether one version of an input has no current results, and has not
// been given up.
func NeedsSolving(ctx context.Context, s store.Store, key, etag string) (bool, error) {
	p, err := headResults(ctx, s, key, anyMayExist)
	_, isCurrent := p.currentStamp(key, etag)
	return !isCurrent && !p.isGivenUp(key, etag), err
}

// isGivenUp looks only at the .err, since a quick worker's .out may land beside it unnoticed.
func (p resultPair) isGivenUp(key, etag string) bool {
	return p.err.outcome == Unfinished && p.err.input == key && p.err.inputETag == etag
}

// oldSizeLimits holds the longest side that each older solver version took.
var oldSizeLimits = map[string]string{"1": "8", "2": "8", "3": "12", "4": "12"}

// refusedByOldSizeLimit reports whether an .err refuses a maze for a size limit that
// has since been raised.
//
// A worker solves every older refusal again. A reader cannot wait for that, as no
// event may come, and most refusals would only be repeated. Those versions stored the
// reason only as text, so it searches the text.
func refusedByOldSizeLimit(ctx context.Context, s store.Store, errFile result) (bool, error) {
	const maxErrFileSize = 1 << 20
	limit, isOld := oldSizeLimits[errFile.solver]
	if !errFile.outcome.IsRefusal() || !isOld {
		return false, nil
	}
	messages, err := s.Get(ctx, errFile.key)
	if errors.Is(err, store.ErrNotFound) { // the input has just been answered
		return true, nil
	}
	if err != nil {
		return false, err
	}
	defer messages.Close()
	text, err := io.ReadAll(io.LimitReader(messages.Body, maxErrFileSize))
	return bytes.Contains(text, []byte("N and M must be 1 to "+limit+",")), err
}
