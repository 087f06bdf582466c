package judge

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/solver"
)

const (
	batchCases      = 4096
	largeBatchCases = 128 // in a batch of large mazes
)

// A batch is a run of cases that are answered together.
type batch struct {
	cases   []Case     // with a placeholder for each wide case
	wide    []wideCase // kept separately, so that a Case stays small
	answers []bool
	solver  solver.Solver
	done    chan error
}

type wideCase struct {
	GridCase
	index int // in the batch's cases and answers
}

// size returns how many cases the batch is to hold. Mazes beyond the statement's
// bounds cost far more, and a short file of them should still fill every core.
func (b *batch) size() int {
	if len(b.cases) == 0 || len(b.wide) > 0 || b.cases[0].Maze.Rows*b.cases[0].Maze.Cols > 36 {
		return largeBatchCases
	}
	return batchCases
}

func (b *batch) add(c *GridCase) {
	if isWide(c.Grid.Rows, c.Grid.Cols) {
		b.wide = append(b.wide, wideCase{GridCase: *c, index: len(b.cases)})
	}
	b.cases = append(b.cases, Case{})
	b.cases[len(b.cases)-1].set(c)
}

func (b *batch) solve(ctx context.Context) error {
	b.answers = slices.Grow(b.answers[:0], len(b.cases))[:len(b.cases)]
	from := 0
	for i := range b.wide {
		err := b.solveNarrow(ctx, from, b.wide[i].index)
		if err != nil {
			return err
		}
		from = b.wide[i].index + 1
	}
	err := b.solveNarrow(ctx, from, len(b.cases))
	if err != nil {
		return err
	}
	return b.solveWide(ctx)
}

func (b *batch) solveNarrow(ctx context.Context, from, to int) error {
	cases := b.cases[from:to]
	answers := b.answers[from:to]
	for i := range cases {
		if i%32 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		yes, err := b.solver.Solve(cases[i].Maze, cases[i].T)
		if err != nil {
			return err
		}
		answers[i] = yes
	}
	return nil
}

// solveWide shares the wide cases among all cores, one case at a time, because one
// of them can cost more than all the rest.
func (b *batch) solveWide(ctx context.Context) error {
	var taken atomic.Int32
	var workers errgroup.Group
	for range min(runtime.GOMAXPROCS(0), len(b.wide)) {
		workers.Go(func() (err error) {
			var s solver.Solver
			for i := int(taken.Add(1)); i <= len(b.wide) && err == nil; i = int(taken.Add(1)) {
				c := &b.wide[i-1]
				b.answers[c.index], err = s.SolveGrid(ctx, c.Grid, c.T)
			}
			return err
		})
	}
	return workers.Wait()
}
