package split

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

const (
	// maxSkip is how many cases are skipped between two looks at the time.
	maxSkip = 1 << 14
	// maxBatch is the most cases that are read before they are solved.
	maxBatch = 2048
	// measuringShare is how much of an invocation a part of depth 0 solves for.
	measuringShare = 1.0 / 8
	// targetShare is how much of an invocation a new part should need.
	targetShare = 0.75
)

// errStopped ends the reading of an object before its last case.
var errStopped = errors.New("the part is done, or out of time")

// A partSolver answers one range of an object's cases, or as many of its first as there is
// time for. [judge.Solve] would not do: it works on several batches at once, and so may have
// finished none of them when time runs out.
type partSolver struct {
	want   Range
	start  time.Time
	cutoff time.Time
	// isSample says to stop early, at stopAt, which is set when solving starts.
	isSample bool
	stopAt   time.Time

	next      int    // the number of cases read
	firstCase string // names the first wanted case, once that has been read
	answers   answers.Bits
	// checkpoints has one when solving starts, and one after each batch.
	checkpoints []checkpoint
	batch       []judge.GridCase
}

type checkpoint struct {
	at     time.Time
	solved int
}

func newPartSolver(cutoff time.Time, part Part) *partSolver {
	return &partSolver{start: time.Now(), cutoff: cutoff, isSample: part.Depth == 0}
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
				s.startSolving()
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

// readBatch reads the next cases. Batches start small, so that slow cases give checkpoints too.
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

func (s *partSolver) startSolving() {
	s.checkpoints = []checkpoint{{at: time.Now()}}
	if s.isSample && !s.cutoff.IsZero() {
		s.stopAt = time.Now().Add(time.Duration(measuringShare * float64(s.cutoff.Sub(s.start))))
	}
}

// solveBatch answers the batch on all cores, and keeps the answers up to the first case
// that time ran out on.
func (s *partSolver) solveBatch(ctx context.Context) error {
	if len(s.batch) == 0 {
		return nil
	}
	ctx, cancel := results.WithOptionalDeadline(ctx, s.stopAt)
	defer cancel()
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
	s.checkpoints = append(s.checkpoints, checkpoint{at: time.Now(), solved: s.answers.Len()})
	if ctx.Err() != nil || s.answers.Len() == s.want.Len() {
		return errStopped
	}
	return err
}

// entry describes the answers.
func (s *partSolver) entry() entry {
	return entry{Range: Range{From: s.want.From, To: s.want.From + s.answers.Len()}, took: time.Since(s.start)}
}

// casesPerInvocation estimates how many of the following cases one part can solve. It goes
// by the later half of the time, as those cases are the most like the next.
func (s *partSolver) casesPerInvocation() int {
	first := s.checkpoints[0]
	last := s.checkpoints[len(s.checkpoints)-1]
	middle := first
	for _, c := range s.checkpoints {
		if c.at.Sub(first.at) <= last.at.Sub(c.at) {
			middle = c
		}
	}
	took := last.at.Sub(middle.at)
	if took == 0 || s.cutoff.IsZero() {
		return s.answers.Len()
	}
	available := s.cutoff.Sub(first.at) // the rest goes on reading
	return int(targetShare * float64(last.solved-middle.solved) * available.Seconds() / took.Seconds())
}

// readingShare returns the share of the invocation that went on reading up to the first case.
func (s *partSolver) readingShare() float64 {
	if s.cutoff.IsZero() {
		return 0
	}
	return s.checkpoints[0].at.Sub(s.start).Seconds() / s.cutoff.Sub(s.start).Seconds()
}
