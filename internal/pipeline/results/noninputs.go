package results

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// A problem package reaches the bucket one file at a time, in any order, and only
// another file, such as problem.yaml, shows that a file is not an input.
// So a worker checks for that other file before it writes a refusal, and again after,
// and the other file's worker deletes the refusals that were written before it came.

// whyNotInput returns how the neighbouring files show that the job's key is not an input,
// or else "". For a name such as week1/a.in it makes no request.
func (j *job) whyNotInput(ctx context.Context) (reason string, err error) {
	reason = layout.WhyNotInputAmong(strings.TrimPrefix(j.key, layout.Inputs), func(path string) (exists bool) {
		if err == nil {
			exists, err = store.Exists(ctx, j.store, layout.Inputs+path)
		}
		return exists
	})
	return reason, err
}

// deleteRefusalIfNonInput is the check that follows a stored result with that outcome.
func (j *job) deleteRefusalIfNonInput(ctx context.Context, stored Outcome) error {
	if stored != Refused {
		return nil
	}
	reason, err := j.whyNotInput(ctx)
	if err != nil || reason == "" {
		return err
	}
	j.summary.Outcome = Ignored
	j.summary.Reason = reason
	_, errKey := layout.ResultKeys(j.key)
	return deleteRefusal(ctx, j.store, errKey, func(inputKey string) bool { return inputKey == j.key })
}

// deleteRefusalsOfNeighbours deletes the .err of each file that the new file at path
// shows not to be an input. For most paths it makes no request.
func deleteRefusalsOfNeighbours(ctx context.Context, s store.Store, path string) error {
	folder, ok := layout.ReclassifiedDir(path)
	if !ok {
		return nil
	}
	errKeys, err := store.Keys(ctx, s, layout.Outputs+folder)
	errKeys = slices.DeleteFunc(errKeys, func(key string) bool { return !layout.IsErrFile(key) })
	if err != nil || len(errKeys) == 0 {
		return err
	}
	inputKeys, err := store.Keys(ctx, s, layout.Inputs+folder)
	if err != nil {
		return err
	}
	isListed := layout.ExistsIn(inputKeys)
	exists := func(path string) bool { return isListed(layout.Inputs + path) }
	isNonInput := func(key string) bool { return !layout.IsInputAmong(strings.TrimPrefix(key, layout.Inputs), exists) }
	for _, key := range errKeys {
		err = deleteRefusal(ctx, s, key, isNonInput)
		if err != nil {
			return err
		}
	}
	return nil
}

// deleteRefusal deletes the .err at key, if it is our refusal of a file that is not an input.
func deleteRefusal(ctx context.Context, s store.Store, key string, isNonInput func(inputKey string) bool) error {
	old, err := headResult(ctx, s, key)
	if err != nil || old.isForeign || old.outcome != Refused || !isNonInput(old.input) {
		return err
	}
	err = s.Delete(ctx, key, old.etag)
	if errors.Is(err, store.ErrChanged) { // the worker that changed it makes the same check
		return nil
	}
	return err
}
