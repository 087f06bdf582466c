package judge

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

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
	// turn is closed once the batch before has no wide case left to start, and nextTurn likewise for this one.
	turn, nextTurn chan struct{}
}

type wideCase struct {
	GridCase
	index int // in the batch's cases and answers
	err   error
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

// solve fills in the answers. With an error, it keeps only some of the first.
func (b *batch) solve(ctx context.Context) error {
	b.answers = slices.Grow(b.answers[:0], len(b.cases))[:len(b.cases)]
	for i := range b.cases {
		if i%32 == 0 && ctx.Err() != nil {
			b.answers = nil
			return ctx.Err()
		}
		c := &b.cases[i]
		b.answers[i], _ = b.solver.Solve(c.Maze, c.T) // the reader has checked it
	}
	if len(b.wide) == 0 {
		return nil
	}
	return b.solveWide(ctx)
}

// solveWide shares the wide cases among all cores, one case at a time, because one of them can
// cost more than all the rest. They start in the file's order, so that a cancel loses only a few.
func (b *batch) solveWide(ctx context.Context) error {
	select {
	case <-b.turn:
	case <-ctx.Done():
	}
	var taken atomic.Int32
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(b.wide)) {
		workers.Go(func() {
			var s solver.Solver
			for n := int(taken.Add(1)); n <= len(b.wide); n = int(taken.Add(1)) {
				if n == len(b.wide) {
					close(b.nextTurn)
				}
				c := &b.wide[n-1]
				b.answers[c.index], c.err = s.SolveGrid(ctx, c.Grid, c.T)
			}
		})
	}
	workers.Wait()
	for _, c := range b.wide {
		if c.err != nil {
			b.answers = b.answers[:c.index]
			return c.err
		}
	}
	return nil
}
