package split

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

const (
	// maxSkip is how many cases are skipped between two looks at the time.
	maxSkip = 1 << 14
	// maxBatch is the most cases that are read before they are solved.
	maxBatch = 2048
)

// errStopped ends the reading of an object before its last case.
var errStopped = errors.New("the part is done, or out of time")

// A partSolver answers one range of an object's cases, or as many of its first as there is
// time for. [judge.Solve] would not do: it works on several batches at once, and so may have
// finished none of them when time runs out.
type partSolver struct {
	want      Range
	next      int    // the number of cases read
	firstCase string // names the first wanted case, once that has been read
	answers   answers.Bits
	batch     []judge.GridCase
}

// solve is an [answers.Solver] for each of the object's inputs in turn. It returns
// [errStopped] when there is no need to read on.
func (s *partSolver) solve(ctx context.Context, name string, file tree.File) (answers.Solution, error) {
	before := s.next
	return answers.SolveWith(name, file, func(r *judge.Reader, _ *answers.Bits) error {
		err := s.skip(ctx, r)
		for err == nil {
			readErr := s.readBatch(r)
			if s.firstCase == "" && len(s.batch) > 0 {
				s.firstCase = fmt.Sprintf("case %d, at line %d of %s,", s.want.From-before+1, s.batch[0].Line, layout.Printable(name))
			}
			err = s.solveBatch(ctx)
			if err == nil {
				err = readErr
			}
		}
		return err
	})
}

func (s *partSolver) skip(ctx context.Context, r *judge.Reader) error {
	for s.next < s.want.From && ctx.Err() == nil {
		n, err := r.Skip(min(s.want.From-s.next, maxSkip))
		s.next += n
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// readBatch reads the next cases. Batches start small, so that slow reading leaves time to solve some.
func (s *partSolver) readBatch(r *judge.Reader) error {
	size := min(s.answers.Len()/2+runtime.GOMAXPROCS(0), maxBatch, s.want.To-s.next)
	s.batch = s.batch[:0]
	for range size {
		c, err := r.ReadGrid()
		if err != nil {
			return err
		}
		s.batch = append(s.batch, c)
		s.next++
	}
	return nil
}

// solveBatch answers the batch on all cores, and keeps the answers up to the first case
// that time ran out on.
func (s *partSolver) solveBatch(ctx context.Context) error {
	if len(s.batch) == 0 {
		return nil
	}
	type outcome struct{ isSolved, yes bool }
	outcomes := make([]outcome, len(s.batch))
	var taken atomic.Int64
	var workers errgroup.Group
	for range min(runtime.GOMAXPROCS(0), len(s.batch)) {
		workers.Go(func() error {
			var one solver.Solver
			for ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(s.batch) {
					return nil
				}
				yes, err := one.SolveGrid(ctx, s.batch[i].Grid, s.batch[i].T)
				if err != nil {
					return err
				}
				outcomes[i] = outcome{isSolved: true, yes: yes}
			}
			return nil
		})
	}
	err := workers.Wait()
	for _, o := range outcomes {
		if !o.isSolved {
			break
		}
		s.answers.Append(o.yes)
	}
	if ctx.Err() != nil || s.answers.Len() == s.want.Len() {
		return errStopped
	}
	return err
}
