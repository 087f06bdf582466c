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

// placeholder stands for a wide case, and is cheaper to solve than to look out for.
var placeholder = Case{Maze: solver.Maze{Rows: 1, Cols: 2, Door: solver.Cell{Col: 1}}}

func (b *batch) add(c *GridCase) {
	b.cases = append(b.cases, placeholder)
	last := len(b.cases) - 1
	if max(c.Grid.Rows, c.Grid.Cols) > solver.MaxSide {
		b.wide = append(b.wide, wideCase{GridCase: *c, index: last})
	} else {
		b.cases[last].set(c)
	}
}

func (b *batch) solve(ctx context.Context) error {
	b.answers = slices.Grow(b.answers[:0], len(b.cases))[:len(b.cases)]
	for i := range b.cases {
		if i%32 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		c := &b.cases[i]
		yes, err := b.solver.Solve(c.Maze, c.T)
		if err != nil {
			return err
		}
		b.answers[i] = yes
	}
	return b.solveWide(ctx)
}

// solveWide shares the wide cases among all cores, one case at a time, because one
// of them can cost more than all the rest.
func (b *batch) solveWide(ctx context.Context) error {
	var taken atomic.Int32
	var workers errgroup.Group
	for range min(runtime.GOMAXPROCS(0), len(b.wide)) {
		workers.Go(func() (err error) {
			var s solver.Solver
			for err == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(b.wide) {
					break
				}
				c := &b.wide[i]
				b.answers[c.index], err = s.SolveGrid(ctx, c.Grid, c.T)
			}
			return err
		})
	}
	return workers.Wait()
}
