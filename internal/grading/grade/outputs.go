package grade

import (
	"context"
	"errors"
	"maps"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/parallel"
	"example.com/tempter/internal/pipeline/results"
)

// listUpdates lists each object that holds a wanted input, unless it is answered and need not be read.
func (w *run) listUpdates(inputs []tree.Entry, isRead map[string]bool) {
	isWanted := map[string]bool{}
	for _, e := range inputs {
		canBeRead := e.Err == nil || errors.As(e.Err, new(tree.InputError)) && e.Link == nil
		isWanted[e.Ref.Key] = isWanted[e.Ref.Key] || canBeRead && w.isWanted(e.Path)
	}
	keys := slices.Sorted(maps.Keys(isWanted))
	conflicts := layout.Conflicts(keys)
	for i, key := range keys {
		if isWanted[key] && (isRead[key] || !w.snapshot.isAnswered(key)) {
			w.updates = append(w.updates, key)
			_, w.solutions.of(key).hasConflict = conflicts[i]
		}
	}
}

// updateOutputs brings outputs/ up to date, or leaves that to the queue. It runs last, because
// it may move official answers that lie where an output goes, and those must be checked first.
func (w *run) updateOutputs(ctx context.Context) error {
	walker := results.NewWalker()
	err := parallel.ForEach(ctx, w.tree.Workers, w.updates, func(ctx context.Context, _ int, key string) error {
		defer w.advance()
		return w.updateOutput(ctx, walker, key)
	})
	if err != nil {
		return err
	}
	slow := slices.DeleteFunc(w.updates, func(key string) bool { return !w.solutions.of(key).isSlow || w.solutions.of(key).unusable != nil })
	if len(slow) == 0 {
		return nil
	}
	return w.QueueInputs(ctx, slow)
}

// updateOutput turns a failure that no retry would fix into a note.
func (w *run) updateOutput(ctx context.Context, walker *results.Walker, key string) error {
	warn := func(path, message string) {
		w.note(gradebook.Note{Kind: gradebook.Warning, Path: path, Message: message})
	}
	known := w.solutions.of(key)
	if out, _ := layout.ResultKeys(key); errors.Is(known.unusable, results.ErrEdited) {
		warn(out, "it has been edited, and was not used; delete it, and the next run writes it again")
	}
	isSolvedAtLast := errors.Is(known.unusable, results.ErrGivenUp) && len(known.byName) > 0
	if ctx.Err() != nil || known.isCurrent || known.isSlow || known.unusable != nil && !isSolvedAtLast {
		return ctx.Err()
	}
	write := results.Refresh
	if known.hasConflict {
		write = results.Update
	}
	done, err := write(ctx, w.Store, key, func(ctx context.Context, key string, input *store.Object) (results.Output, error) {
		return walker.Walk(ctx, key, input, w.solutions.solverFor(key))
	})
	for _, kept := range done.Backups {
		warn(kept.Key, kept.Warning)
	}
	if errors.Is(err, results.ErrNeedsRename) || tree.IsPermanent(err) {
		warn(key, "its output was not written: "+err.Error())
	} else if !errors.Is(err, errNoAnswers) {
		return err
	}
	return nil
}
