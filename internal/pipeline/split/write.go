package split

import (
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/pipeline/results"
)

// write brings the results of the task's input up to date. known, if set, are those of the
// task's version. It solves any other as usual, and leaves the rest to the queue if time runs out.
func (w Worker) write(ctx context.Context, task Task, known *results.Output) (results.Summary, error) {
	solveCtx, cancel := results.WithOptionalDeadline(ctx, w.Cutoff)
	defer cancel()
	slowKey := "" // which may be that of an input that conflicted with a deleted one
	s := stoppingStore{Store: w.Store, afterCutoff: func(stop func()) { context.AfterFunc(solveCtx, stop) }}
	summary, err := results.Update(ctx, s, task.Key, func(ctx context.Context, key string, input *store.Object) (results.Output, error) {
		if known != nil && key == task.Key && input.ETag == task.ETag {
			return *known, nil
		}
		start := time.Now()
		out, solved, err := w.solve(ctx, solveCtx, key, input)
		switch {
		case err == nil || !w.isPastCutoff():
			return out, err
		case task.Hops > lastPartHop:
			return giveUp(key, chainTooLong), nil
		}
		slowKey = key
		w.touchProgress(ctx, key, input.ETag)
		_ = w.answersTo(key, input.ETag).put(ctx, entry{Range: Range{To: solved.Len()}, took: time.Since(start)}, solved) // or parts solve them again
		return out, fmt.Errorf("out of time: %w", solveCtx.Err())
	})
	switch {
	case slowKey != "":
		summary.Outcome = results.Split
		return summary, w.sendUpdate(ctx, Task{Key: slowKey, Hops: task.Hops}, "")
	case err == nil && task.ETag != "":
		w.deleteProgress(ctx, task.Key, task.ETag)
	}
	return summary, err
}

// solve answers an input until solveCtx ends. It also returns the answers so far.
func (w Worker) solve(ctx, solveCtx context.Context, key string, input *store.Object) (results.Output, *answers.Bits, error) {
	defer w.reportWhileBusy(ctx, key, input.ETag)()
	solved := &answers.Bits{} // through all the inputs in the object
	out, err := w.Walker.Walk(solveCtx, key, input, func(ctx context.Context, name string, file tree.File) (answers.Solution, error) {
		solution, err := answers.Solve(ctx, name, file)
		solved.AppendRange(solution.Answers, 0, solution.Answers.Len())
		return solution, err
	})
	return out, solved, err
}

// A stoppingStore makes reading an input fail at the cutoff, and leaves all other requests their time.
type stoppingStore struct {
	store.Store
	afterCutoff func(stop func())
}

func (s stoppingStore) Get(ctx context.Context, key string) (*store.Object, error) {
	if !strings.HasPrefix(key, layout.Inputs) {
		return s.Store.Get(ctx, key)
	}
	ctx, stop := context.WithCancel(ctx)
	defer s.afterCutoff(stop)
	return s.Store.Get(ctx, key)
}
