package grade

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

// maxRanked is how many of an input's most missed cases the report has.
const maxRanked = 10

// countMistakes adds the cases that one file got wrong.
func (t *task) countMistakes(first int, all []int) {
	if t.wrong == nil {
		t.wrong = map[int]bool{}
		t.misses = map[int]int{}
	}
	t.wrong[first] = true
	for _, number := range all {
		t.misses[number]++
	}
}

// explainMistakes reads inputs again, without solving them, for their mazes.
func (w *run) explainMistakes(ctx context.Context) error {
	hasWrong := func(t *task) bool { return len(t.wrong) > 0 }
	return w.visitInputs(ctx, hasWrong, func(ctx context.Context, t *task, input tree.File) error {
		if input.Version != t.Version {
			return nil
		}
		if err := w.solutions.cores.Acquire(ctx, 1); err != nil {
			return err
		}
		defer w.solutions.cores.Release(1)
		err := t.explainCases(ctx, judge.NewReader(input, t.File))
		if tree.IsPermanent(err) { // the verdicts are still right without the mazes
			return nil
		}
		return err
	})
}

// explainCases explains each case that someone first got wrong, and the most missed.
func (t *task) explainCases(ctx context.Context, r *judge.Reader) error {
	ranked := slices.SortedFunc(maps.Keys(t.misses), func(a, b int) int { return cmp.Or(t.misses[b]-t.misses[a], a-b) })
	ranked = ranked[:min(len(ranked), maxRanked)]
	last := min(t.Cases, slices.Max(slices.AppendSeq(slices.Clone(ranked), maps.Keys(t.wrong))))
	var wrong []explain.Case
	missed := make([]gradebook.Missed, len(ranked))
	var s solver.Solver
	for number := 1; number <= last; number++ {
		next, err := r.ReadGrid()
		if err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		rank := slices.Index(ranked, number)
		if rank < 0 && !t.wrong[number] {
			continue
		}
		c, err := explain.New(ctx, &s, number, next)
		if rank >= 0 {
			missed[rank] = gradebook.Missed{Misses: t.misses[number], Case: c}
		}
		// The values of T cost far more, so only a NO on some student's page gets them.
		if err == nil && c.Path == nil && t.wrong[number] {
			c, err = explain.WithTimes(ctx, &s, number, next)
		}
		if err != nil {
			return err
		}
		if t.wrong[number] {
			wrong = append(wrong, c)
		}
	}
	t.Wrong = wrong
	t.Missed = missed
	return nil
}
