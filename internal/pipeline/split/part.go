package split

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/results"
)

// A Part is a range of an input's cases. Those of an archive are counted through all its members.
type Part struct {
	Range
	Cases int `json:"cases"` // of the whole input
}

var (
	errReplaced   = errors.New("the input has been replaced or deleted")
	errMiscounted = errors.New("the input has fewer cases than another solver counted")
)

// doPart solves what it can of a part, and queues whatever comes next.
func (w Worker) doPart(ctx context.Context, task Task, isRetry bool) (results.Summary, error) {
	start := time.Now()
	summary := results.Summary{Outcome: results.Split}
	solveCtx, cancel := results.WithOptionalDeadline(ctx, w.Cutoff)
	defer cancel()
	input, err := store.GetVersion(solveCtx, w.Store, task.Key, task.ETag)
	switch {
	case errors.Is(err, store.ErrChanged):
		return w.stop(ctx, task, results.Gone)
	case errors.As(err, new(store.ObjectError)):
		return summary, w.sendUpdate(ctx, task, "")
	case err != nil:
		return summary, err
	}
	defer input.Close()
	if isNeeded, err := results.NeedsSolving(ctx, w.Store, task.Key, task.ETag); err != nil {
		return summary, err
	} else if !isNeeded {
		return w.stop(ctx, task, results.Current)
	}

	stored := w.answersTo(task.Key, task.ETag)
	l, err := stored.list(ctx)
	if err != nil {
		return summary, err
	}
	missing := l.missing(task.Part.Range)
	if missing == nil { // an earlier try has solved it
		return summary, w.finishPart(ctx, task, l)
	}
	if l.took() >= w.MaxSolveTime {
		return summary, w.sendUpdate(ctx, task, overBudget(progressOf(l, task.Part.Cases), w.MaxSolveTime))
	}
	s := partSolver{want: missing[0]}
	err = w.solveRange(solveCtx, task, input, &s)
	summary.Cases = s.answers.Len()
	switch {
	case errors.Is(err, errReplaced):
		return w.stop(ctx, task, results.Gone)
	case errors.Is(err, errMiscounted):
		return summary, w.finishPart(ctx, task, l)
	case err != nil:
		return summary, err
	}
	solved := entry{Range: Range{From: s.want.From, To: s.want.From + s.answers.Len()}, took: time.Since(start)}
	if err := stored.put(ctx, solved, &s.answers); err != nil {
		return summary, err
	}
	return summary, w.queueNext(ctx, task, &s, l.with(solved), isRetry)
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
		if l, err := w.answersTo(task.Key, task.ETag).list(ctx); err == nil {
			progressOf(l, task.Part.Cases).Save(ctx, w.Store, task.Key, task.ETag)
		}
	})
	_, err := w.Walker.Walk(ctx, task.Key, input, s.solve)
	stopWatching()
	switch {
	case errors.Is(context.Cause(ctx), errReplaced):
		return errReplaced
	case errors.Is(err, errStopped), w.isPastCutoff():
		return nil
	case err == nil:
		return errMiscounted
	}
	return err
}

// queueNext queues parts for what l lacks of a part, unless that is too slow even for them.
func (w Worker) queueNext(ctx context.Context, task Task, s *partSolver, l listing, isRetry bool) error {
	isReadingTooSlow := s.firstCase == ""
	isCaseTooSlow := task.Part.Len() == 1
	switch {
	case l.missing(task.Part.Range) == nil:
		return w.finishPart(ctx, task, l)
	case (isReadingTooSlow || isCaseTooSlow) && !isRetry: // reading may have been slow by chance
		return fmt.Errorf("out of time after reading %d cases, and solving none", s.next)
	case isReadingTooSlow:
		return w.sendUpdate(ctx, task, readingTooSlow(s.next))
	case isCaseTooSlow:
		return w.sendUpdate(ctx, task, s.firstCase+caseTooSlow)
	case task.Hops >= lastPartHop:
		return w.sendUpdate(ctx, task, chainTooLong)
	}
	return w.sendParts(ctx, task, l, *task.Part, s.answers.Len())
}

// finishPart queues the update, if no case is missing or no other part is left to notice that.
func (w Worker) finishPart(ctx context.Context, task Task, before listing) error {
	stored := w.answersTo(task.Key, task.ETag)
	if err := stored.replaceMarkers(ctx, before, *task.Part, nil); err != nil {
		return err
	}
	l, err := stored.list(ctx)
	if err != nil {
		return err
	}
	progress := progressOf(l, task.Part.Cases)
	progress.Save(ctx, w.Store, task.Key, task.ETag)
	if progress.Solved < progress.Cases && l.queued != nil {
		return nil
	}
	return w.sendUpdate(ctx, task, "")
}
