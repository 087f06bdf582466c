package split

import (
	"context"
	"errors"
	"fmt"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/results"
)

// A Part is a range of an input's cases. Those of an archive are counted through all its members.
type Part struct {
	Range
	Cases int `json:"cases"` // of the whole input
	// Depth is how many parts it was split from. A part of depth 0 stops early, since it
	// is there to measure how large the others should be.
	Depth int `json:"depth"`
}

var errReplaced = errors.New("the input has been replaced or deleted")

// doPart solves what it can of a part, and queues whatever comes next.
func (w Worker) doPart(ctx context.Context, task Task, isRetry bool) (results.Summary, error) {
	part := *task.Part
	s := newPartSolver(w.Cutoff, part)
	solveCtx, cancel := results.WithOptionalDeadline(ctx, w.Cutoff)
	defer cancel()
	input, err := store.GetVersion(solveCtx, w.Store, task.Key, task.ETag)
	if errors.Is(err, store.ErrChanged) {
		return w.stop(ctx, task, results.Gone)
	}
	if err != nil {
		return results.Summary{}, err
	}
	defer input.Close()
	isNeeded, err := results.NeedsSolving(ctx, w.Store, task.Key, task.ETag)
	if err != nil {
		return results.Summary{}, err
	}
	if !isNeeded {
		return w.stop(ctx, task, results.Current)
	}

	stored := w.answersTo(task.Key, task.ETag)
	listing, err := stored.list(ctx)
	if err != nil {
		return results.Summary{}, err
	}
	summary := results.Summary{Outcome: results.Split}
	if missing := listing.missing(part.Range); missing != nil { // an earlier try may have done some
		if listing.took() >= w.MaxSolveTime {
			return summary, w.sendUpdate(ctx, task, overBudget(progressOf(listing, part.Cases), w.MaxSolveTime))
		}
		s.want = missing[0]
		err = w.solveRange(solveCtx, task, input, s)
		if errors.Is(err, errReplaced) {
			return w.stop(ctx, task, results.Gone)
		}
		summary.Cases = s.answers.Len()
		if err != nil {
			return summary, err
		}
		if err := stored.put(ctx, s.entry(), &s.answers); err != nil {
			return summary, err
		}
		if listing, err = stored.list(ctx); err != nil {
			return summary, err
		}
	}
	isNeeded, err = results.NeedsSolving(ctx, w.Store, task.Key, task.ETag)
	if err == nil && !isNeeded { // another part has finished it, or given it up
		return w.stop(ctx, task, results.Current)
	}
	w.putProgress(ctx, task.Key, task.ETag, progressOf(listing, part.Cases))
	return summary, w.queueNext(ctx, task, s, listing, isRetry)
}

// stop ends a part of a version that has gone, or that has its result. If the version is
// uploaded again, its event starts new parts.
func (w Worker) stop(ctx context.Context, task Task, outcome results.Outcome) (results.Summary, error) {
	w.deleteProgress(ctx, task.Key, task.ETag)
	return results.Summary{Outcome: outcome}, nil
}

// solveRange runs s on the input. Running out of time is no error.
func (w Worker) solveRange(ctx context.Context, task Task, input *store.Object, s *partSolver) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stopWatching := repeat(reportInterval, func() {
		now, err := w.Store.Head(ctx, task.Key)
		if errors.Is(err, store.ErrNotFound) || err == nil && now.ETag != task.ETag {
			cancel(errReplaced)
			return
		}
		listing, err := w.answersTo(task.Key, task.ETag).list(ctx)
		if err == nil {
			w.putProgress(ctx, task.Key, task.ETag, progressOf(listing, task.Part.Cases))
		}
	})
	_, err := w.Updater.Solve(ctx, task.Key, input, s.solve)
	stopWatching()
	switch {
	case errors.Is(context.Cause(ctx), errReplaced):
		return errReplaced
	case errors.Is(err, errStopped), w.isPastCutoff():
		return nil
	case err == nil:
		return fmt.Errorf("the input has %d cases, and not the %d that were counted", s.next, task.Part.Cases)
	}
	return err
}

// queueNext queues parts for the rest of a part, or the update if nothing is missing anywhere.
func (w Worker) queueNext(ctx context.Context, task Task, s *partSolver, listing entries, isRetry bool) error {
	part := *task.Part
	rest := listing.missing(part.Range)
	isReadingTooSlow := s.firstCase == ""
	isCaseTooSlow := part.Len() == 1 && part.Depth > 0 // it had the whole invocation
	switch {
	case listing.missing(Range{To: part.Cases}) == nil:
		return w.sendUpdate(ctx, task, "")
	case rest == nil:
		return nil
	case (isReadingTooSlow || isCaseTooSlow) && !isRetry: // reading may have been slow by chance
		return fmt.Errorf("out of time after reading %d cases, and solving none", s.next)
	case isReadingTooSlow:
		return w.sendUpdate(ctx, task, readingTooSlow(s.next))
	case isCaseTooSlow:
		return w.sendUpdate(ctx, task, caseTooSlow(s.firstCase))
	}
	var tasks []Task
	for _, r := range cut(rest, s.casesPerInvocation(), s.readingShare(), part.Depth+1) {
		task.Part = &Part{Range: r, Cases: part.Cases, Depth: part.Depth + 1}
		tasks = append(tasks, task)
	}
	return w.Send(ctx, tasks)
}

// sendUpdate queues the task that writes the results. A part never writes them itself: if
// it crashed after a stale write, its retry would stop at the new version, and not fix it.
func (w Worker) sendUpdate(ctx context.Context, task Task, reasonToGiveUp string) error {
	task.Part = nil
	task.GiveUp = reasonToGiveUp
	return w.Send(ctx, []Task{task})
}
