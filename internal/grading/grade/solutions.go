package grade

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/pipeline/results"
)

// errNoAnswersYet makes an input UNGRADED.
var errNoAnswersYet = errors.New("the input has no answers yet, and is too slow to solve during a run; " +
	"`tempter status` shows how far the solve function has got. Grade again when it is answered")

// solutions finds the answers to a shard's inputs, and solves each version of one at most
// once. It takes them from outputs/ if their stamp and digest prove them.
type solutions struct {
	*Grader
	cutoff time.Time // when all solving stops; zero for never

	mu    sync.Mutex
	byKey map[string]*objectSolutions
}

// objectSolutions are those of the inputs in the version of an object that was read last.
type objectSolutions struct {
	mu           sync.Mutex
	etag         string // empty until it is read
	byName       map[string]answers.Solution
	isCurrent    bool // outputs/ has them all
	isUnverified bool // outputs/ only claims to have them
	isEdited     bool
	tooSlow      map[string]bool // by name
}

func newSolutions(ctx context.Context, g *Grader) *solutions {
	s := &solutions{Grader: g, byKey: map[string]*objectSolutions{}}
	deadline, hasDeadline := ctx.Deadline()
	if hasDeadline { // the other half is for the students' files
		s.cutoff = deadline.Add(-time.Until(deadline) / 2)
	}
	return s
}

func (s *solutions) of(key string) *objectSolutions {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byKey[key] == nil {
		s.byKey[key] = &objectSolutions{}
	}
	return s.byKey[key]
}

// solverFor returns a solver for the inputs in the object at key.
func (s *solutions) solverFor(key string) answers.Solver {
	return func(ctx context.Context, name string, input tree.File) (answers.Solution, error) {
		if input.Err != nil {
			return answers.Solve(ctx, name, input)
		}
		o := s.of(key)
		o.mu.Lock()
		defer o.mu.Unlock()
		err := s.load(ctx, o, key, input.Version)
		if err != nil {
			return answers.Solution{}, err
		}
		solution, isKnown := o.byName[name]
		if isKnown {
			return solution, nil
		}
		solution, err = s.solve(ctx, o, name, input)
		if err == nil {
			o.byName[name] = solution
		}
		return solution, err
	}
}

// load looks in outputs/, once for each version.
func (s *solutions) load(ctx context.Context, o *objectSolutions, key, etag string) error {
	if o.etag == etag {
		return nil
	}
	stored, err := results.Load(ctx, s.Store, key, etag)
	o.isUnverified = errors.Is(err, results.ErrUnverified)
	if err != nil && !o.isUnverified && !tree.IsPermanent(err) && !errors.Is(err, store.ErrKeyTooLong) {
		return err
	}
	o.etag = etag
	o.isEdited = errors.Is(err, results.ErrEdited)
	o.tooSlow = map[string]bool{}
	o.isCurrent = stored != nil
	o.byName = stored
	if stored == nil {
		o.byName = map[string]answers.Solution{}
	}
	return nil
}

// solve returns [errNoAnswersYet] if an input takes longer than the grader allows.
func (s *solutions) solve(ctx context.Context, o *objectSolutions, name string, input tree.File) (answers.Solution, error) {
	if o.tooSlow[name] {
		return answers.Solution{}, errNoAnswersYet
	}
	limit := s.cutoff
	own := time.Now().Add(s.SolveTimeout)
	// The solve function would leave unverified results as they are, so those get more time.
	if s.SolveTimeout > 0 && own.Before(limit) && !o.isUnverified {
		limit = own
	}
	solveCtx, cancel := results.WithOptionalDeadline(ctx, limit)
	defer cancel()
	solution, err := answers.Solve(solveCtx, name, input)
	if err != nil && solveCtx.Err() != nil && ctx.Err() == nil {
		o.tooSlow[name] = true
		if o.isUnverified {
			return solution, fmt.Errorf("%w. If status calls it answered, delete its output, which cannot be verified", errNoAnswersYet)
		}
		return solution, errNoAnswersYet
	}
	return solution, err
}
