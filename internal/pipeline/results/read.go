package results

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"example.com/tempter/internal/files/store"
)

// ErrKeyTooLong is the [ErrNeedsRename] of an input whose results' keys would be too long.
var ErrKeyTooLong = fmt.Errorf("%w: its key would exceed %d bytes; shorten the input's", ErrNeedsRename, store.MaxKeyLength)

// A version is an input as one attempt found it.
type version struct {
	*store.Object
	unreadable store.ObjectError // if set, the object has only its ETag
}

func (j *job) open(ctx context.Context) (version, error) {
	object, err := j.store.Get(ctx, j.key)
	unreadable, isUnreadable := errors.AsType[store.ObjectError](err)
	if !isUnreadable {
		return version{Object: object}, err
	}
	listed, err := store.ListOne(ctx, j.store, j.key)
	return version{Object: store.InMemory(store.Info{ETag: listed.ETag}, nil), unreadable: unreadable}, err
}

// read opens the input, and concurrently gets the stamps of its results.
func (j *job) read(ctx context.Context) (version, resultPair, error) {
	var old resultPair
	var oldErr error
	var heads sync.WaitGroup
	heads.Go(func() { old, oldErr = headResults(ctx, j.store, j.key, anyMayExist) })
	input, err := j.open(ctx)
	heads.Wait()
	if err != nil {
		return version{}, old, err
	}
	j.summary.ETag = input.ETag
	if oldErr != nil {
		_ = input.Close()
	}
	if errors.Is(oldErr, store.ErrKeyTooLong) {
		j.summary.Outcome = Refused
		oldErr = ErrKeyTooLong
	}
	return input, old, oldErr
}

// isGone reports whether an error from read means that there is no such input. A
// key that is still URL-encoded can be too long to exist.
func isGone(err error) bool {
	return errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrKeyTooLong)
}

// checkUnchanged returns [store.ErrChanged] if the input has been replaced, deleted or restored.
func (j *job) checkUnchanged(ctx context.Context, was version) error {
	var now store.Info
	var err error
	if was.unreadable == "" {
		now, err = j.store.Head(ctx, j.key)
	}
	if was.unreadable != "" || errors.Is(err, store.ErrUnreadable) { // of which a HEAD tells too little
		var opened version
		if opened, err = j.open(ctx); err == nil && opened.unreadable != "" {
			now = opened.Info
		} else if err == nil {
			_ = opened.Close()
		}
	}
	if errors.Is(err, store.ErrNotFound) || err == nil && now.ETag != was.ETag {
		return store.ErrChanged
	}
	return err
}
