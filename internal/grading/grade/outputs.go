package grade

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/pipeline/results"
)

// updateOutputs brings outputs/ up to date. It runs last, because it may move
// official answers that lie where an output goes, and those must be checked first.
func (w *work) updateOutputs(ctx context.Context) error {
	updater := results.NewUpdater()
	notes := make([][]gradebook.Note, len(w.Updates))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(w.tree.Workers)
	for i, update := range w.Updates {
		group.Go(func() (err error) {
			defer w.advance()
			notes[i], err = w.updateOutput(ctx, updater, update)
			return err
		})
	}
	err := group.Wait()
	w.Notes = append(w.Notes, slices.Concat(notes...)...)
	return err
}

// updateOutput turns a failure that no retry would fix into a note.
func (w *work) updateOutput(ctx context.Context, updater *results.Updater, update Update) (notes []gradebook.Note, _ error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var done results.Summary
	var err error
	if update.HasConflict {
		done, err = updater.Update(ctx, w.Store, update.Key, time.Time{})
	} else {
		done, err = updater.Refresh(ctx, w.Store, update.Key)
	}
	for _, kept := range done.Backups {
		notes = append(notes, gradebook.Note{Kind: gradebook.Warning, Path: kept.Key, Message: kept.Warning})
	}
	if !errors.Is(err, results.ErrNeedsRename) && !tree.IsPermanent(err) {
		return notes, err
	}
	return append(notes, gradebook.Note{Kind: gradebook.Warning, Path: update.Key, Message: "its output was not written: " + err.Error()}), nil
}
