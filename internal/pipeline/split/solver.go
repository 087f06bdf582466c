package split

import (
	"context"
	"errors"
	"fmt"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/solver/judge"
)

// maxSkip is how many cases are skipped between two looks at the time.
const maxSkip = 1 << 14

// errStopped ends the reading of an object before its last case.
var errStopped = errors.New("the part is done")

// A partSolver answers one range of an object's cases, or as many of its first as there is time for.
type partSolver struct {
	want      Range
	next      int    // the number of cases skipped or answered
	firstCase string // names the first wanted case, once all before it have been read
	answers   answers.Bits
}

// solve is an [answers.Solver] for each of the object's inputs in turn. It returns
// [errStopped] when there is no need to read on.
func (s *partSolver) solve(ctx context.Context, name string, file tree.File) (answers.Solution, error) {
	before := s.next
	return answers.SolveWith(name, file, func(r *judge.Reader, _ *answers.Bits) error {
		if err := s.skip(ctx, r); err != nil {
			return err
		}
		if s.answers.Len() == 0 {
			s.firstCase = fmt.Sprintf("case %d of %s", s.next-before+1, layout.Printable(name))
		}
		err := judge.SolveN(ctx, r, s.want.Len()-s.answers.Len(), s.answers.AppendAll)
		if s.next = s.want.From + s.answers.Len(); s.next == s.want.To {
			return errStopped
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
