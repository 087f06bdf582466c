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

// An update is an object whose outputs are to be brought up to date.
type update struct {
	key         string
	hasConflict bool
}

// updateOutputs brings outputs/ up to date, or leaves that to the queue. It runs last, because
// it may move official answers that lie where an output goes, and those must be checked first.
func (w *run) updateOutputs(ctx context.Context) error {
	updater := results.NewUpdater()
	notes := make([][]gradebook.Note, len(w.updates))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(w.tree.Workers)
	for i, u := range w.updates {
		group.Go(func() (err error) {
			defer w.advance()
			notes[i], err = w.updateOutput(groupCtx, updater, u)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	w.report.Attention = append(w.report.Attention, slices.Concat(notes...)...)
	var slow []string
	for _, u := range w.updates {
		if known := w.solutions.of(u.key); known.isSlow && known.unusable == nil {
			slow = append(slow, u.key)
		}
	}
	if slow == nil {
		return nil
	}
	return w.QueueInputs(ctx, slow)
}

// updateOutput turns a failure that no retry would fix into a note.
func (w *run) updateOutput(ctx context.Context, updater *results.Updater, u update) (notes []gradebook.Note, _ error) {
	known := w.solutions.of(u.key)
	isSolvedAtLast := errors.Is(known.unusable, results.ErrGivenUp) && len(known.byName) > 0
	switch {
	case errors.Is(known.unusable, results.ErrEdited):
		out, _ := layout.ResultKeys(u.key)
		return []gradebook.Note{{Kind: gradebook.Warning, Path: out, Message: "it has been edited, and was not used; delete it, and the next run writes it again"}}, nil
	case ctx.Err() != nil, known.isCurrent, known.isSlow, known.unusable != nil && !isSolvedAtLast:
		return nil, ctx.Err()
	}
	var options results.Options
	options.Solve = func(ctx context.Context, key string, input *store.Object) (results.Output, error) {
		return updater.Solve(ctx, key, input, w.solutions.solverFor(key))
	}
	write := updater.Refresh
	if u.hasConflict {
		write = updater.Update
	}
	done, err := write(ctx, w.Store, u.key, options)
	if errors.Is(err, errNoAnswers) {
		return nil, nil
	}
	for _, kept := range done.Backups {
		notes = append(notes, gradebook.Note{Kind: gradebook.Warning, Path: kept.Key, Message: kept.Warning})
	}
	if !errors.Is(err, results.ErrNeedsRename) && !tree.IsPermanent(err) {
		return notes, err
	}
	return append(notes, gradebook.Note{Kind: gradebook.Warning, Path: u.key, Message: "its output was not written: " + err.Error()}), nil
}
