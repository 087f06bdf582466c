package results

import (
	"context"
	"errors"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// A judge's package reaches the bucket a file at a time, in any order, and some
// of its files are known not to be inputs only by others. So a refusal is written
// only after a look around, and the file that explains it later takes it back.

// isSpared reports whether a file with that outcome is to get no .err after all.
func (w *worker) isSpared(ctx context.Context, outcome Outcome) (spared bool, err error) {
	if outcome != Refused || w.Listed {
		return false, nil
	}
	isInput := layout.IsInputAmong(w.path, func(path string) (exists bool) {
		if err == nil {
			exists, err = store.Exists(ctx, w.Store, layout.Inputs+path)
		}
		return exists
	})
	return !isInput, err
}

// withdrawRefusals removes the .err of each file that this one shows to be no input.
func (w *worker) withdrawRefusals(ctx context.Context) error {
	folder, explains := layout.ReclassifiedDir(w.path)
	if !explains || w.Listed {
		return nil
	}
	results, err := store.Keys(ctx, w.Store, layout.Outputs+folder)
	results = slices.DeleteFunc(results, func(key string) bool { return !layout.IsErrFile(key) })
	if err != nil || len(results) == 0 {
		return err
	}
	inputs, err := store.Keys(ctx, w.Store, layout.Inputs+folder)
	if err != nil {
		return err
	}
	listed := layout.ExistsIn(inputs)
	exists := func(path string) bool { return listed(layout.Inputs + path) }
	for _, key := range results {
		old, err := find(ctx, w.Store, key)
		if err == nil && !old.isForeign && old.outcome == Refused && !layout.IsInputAmong(old.input[len(layout.Inputs):], exists) {
			err = w.Store.Delete(ctx, key, old.etag)
		}
		if err != nil && !errors.Is(err, store.ErrChanged) { // whoever changed it looks around too
			return err
		}
	}
	return nil
}
