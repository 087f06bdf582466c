package grade

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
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
	known := w.solutions.of(update.Key)
	if known.isEdited {
		out, _ := layout.ResultKeys(update.Key)
		return []gradebook.Note{{Kind: gradebook.Warning, Path: out, Message: "it has been edited, and was not used; delete it, and the next run writes it again"}}, nil
	}
	if known.isCurrent || known.isUnverified {
		return nil, nil
	}
	var options results.Options
	options.Solve = func(ctx context.Context, key string, input *store.Object) (results.Output, error) {
		return updater.Solve(ctx, key, input, w.solutions.solverFor(key))
	}
	write := updater.Refresh
	if update.HasConflict {
		write = updater.Update
	}
	done, err := write(ctx, w.Store, update.Key, options)
	if errors.Is(err, errNoAnswersYet) {
		return nil, w.queueSlowInput(ctx, update.Key, known.etag)
	}
	for _, kept := range done.Backups {
		notes = append(notes, gradebook.Note{Kind: gradebook.Warning, Path: kept.Key, Message: kept.Warning})
	}
	if !errors.Is(err, results.ErrNeedsRename) && !tree.IsPermanent(err) {
		return notes, err
	}
	return append(notes, gradebook.Note{Kind: gradebook.Warning, Path: update.Key, Message: "its output was not written: " + err.Error()}), nil
}

func (w *work) queueSlowInput(ctx context.Context, key, etag string) error {
	if w.QueueSlowInput == nil {
		return nil
	}
	return w.QueueSlowInput(ctx, key, etag)
}
