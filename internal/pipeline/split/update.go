package split

import (
	"context"
	"errors"
	"fmt"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/solver/judge"
)

// ErrLater asks for a task to be redelivered, although nothing has failed.
var ErrLater = errors.New("parts of this input are running already")

// maxPostponements is fewer than the tries that the queue allows.
const maxPostponements = 7

// mayBePostponed reports whether that try at the task may end in [ErrLater].
func (t Task) mayBePostponed(try int) bool { return t.ETag == "" && try <= maxPostponements }

// update writes an input's results from the stored answers, or queues parts for the cases
// that have none.
func (w Worker) update(ctx context.Context, task Task, try int) (results.Summary, error) {
	readCtx, cancel := results.WithOptionalDeadline(ctx, w.Cutoff)
	defer cancel()
	input, err := w.Store.Get(readCtx, task.Key)
	if err == nil {
		defer input.Close()
	}
	isReplaced := errors.Is(err, store.ErrNotFound) || err == nil && task.ETag != "" && input.ETag != task.ETag
	switch {
	case isReplaced && task.ETag != "" && try <= 1: // the new version has its own event, and so its own chain
		return w.stop(ctx, task, results.Gone)
	case isReplaced, errors.As(err, new(store.ObjectError)): // an earlier try may have left a stale result
		return w.write(ctx, task, nil)
	case err != nil:
		return results.Summary{}, err
	}
	// A duplicate event would start a second set of parts. It waits and is not dropped,
	// because those that are running may have just stopped.
	if task.mayBePostponed(try) && w.arePartsRunning(ctx, task.Key, input.ETag) {
		return results.Summary{Outcome: results.Split, ETag: input.ETag}, ErrLater
	}
	isFromPart := task.ETag != ""
	task.ETag = input.ETag
	isNeeded, err := results.NeedsSolving(ctx, w.Store, task.Key, task.ETag)
	switch {
	case err != nil:
		return results.Summary{}, err
	case !isNeeded:
		return w.stop(ctx, task, results.Current)
	case task.GiveUp != "":
		return w.write(ctx, task, new(giveUp(task.Key, task.GiveUp)))
	}
	return w.assemble(ctx, readCtx, task, input, try > 1, isFromPart && try <= 1)
}

// assemble reads an input until readCtx ends, and gives each case its stored answer.
func (w Worker) assemble(ctx, readCtx context.Context, task Task, input *store.Object, isRetry, isPartsFirstTry bool) (results.Summary, error) {
	summary := results.Summary{Outcome: results.Split, ETag: task.ETag}
	stored := w.answersTo(task.Key, task.ETag)
	l, err := stored.list(ctx)
	if err != nil {
		return summary, err
	}
	var r replay
	if r.known, err = stored.read(ctx, l); err != nil {
		return summary, err
	}
	stopReports := w.reportWhileBusy(ctx, task.Key, task.ETag)
	out, err := w.Walker.Walk(readCtx, task.Key, input, r.solve)
	stopReports()
	out.IsSplit = true
	switch {
	case err != nil && w.isPastCutoff() && isRetry: // the first time, it may have been slow by chance
		out = giveUp(task.Key, readingTooSlow(r.cases))
	case err != nil:
		return summary, fmt.Errorf("count the cases, after %d: %w", r.cases, err)
	case out.Outcome == results.Refused || r.cases <= r.known.Len():
	case l.queued != nil && isPartsFirstTry: // another update has queued the gap, and its last part will go on
		return summary, nil
	case task.Hops >= lastPartHop:
		out = giveUp(task.Key, chainTooLong)
	default:
		return summary, w.sendParts(ctx, task, l, Part{Range: Range{To: r.cases}, Cases: r.cases}, l.mostSolved())
	}
	return w.write(ctx, task, &out)
}

// A replay answers the cases of an object's inputs from a list, as far as that goes.
type replay struct {
	known *answers.Bits
	cases int // read so far
}

func (p *replay) solve(ctx context.Context, name string, file tree.File) (answers.Solution, error) {
	return answers.SolveWith(name, file, func(r *judge.Reader, own *answers.Bits) error {
		for ctx.Err() == nil {
			n, err := r.Skip(maxSkip)
			own.AppendRange(p.known, p.cases, min(p.cases+n, p.known.Len()))
			p.cases += n
			if err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}
