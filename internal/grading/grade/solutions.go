package grade

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/pipeline/results"
)

// quickSolve is how long a run that has a queue spends on one input.
const quickSolve = 10 * time.Second

var errNoAnswers = errors.New("the input has no answers")

// solutions finds the answers to a run's inputs, and solves each version of one at most
// once. It takes them from outputs/ only if their stamp and digest prove them, so an
// edited output cannot change a grade.
type solutions struct {
	*Grader
	cutoff time.Time           // when all solving stops; zero for never
	cores  *semaphore.Weighted // so that an input's time is not shared with hundreds of others

	mu    sync.Mutex
	byKey map[string]*objectSolutions
}

// objectSolutions are those of the inputs in the version of an object that was read last.
type objectSolutions struct {
	hasWork     bool
	hasConflict bool // with another object, for the same output

	mu        sync.Mutex
	etag      string // empty until it is read
	byName    map[string]answers.Solution
	isCurrent bool  // outputs/ has them all
	unusable  error // why what outputs/ has is of no use; a run must then leave it alone
	isSlow    bool
}

func newSolutions(ctx context.Context, g *Grader) *solutions {
	s := &solutions{Grader: g, cores: semaphore.NewWeighted(int64(2 * runtime.GOMAXPROCS(0))), byKey: map[string]*objectSolutions{}}
	if deadline, hasDeadline := ctx.Deadline(); hasDeadline && g.QueueInputs != nil {
		s.cutoff = deadline.Add(-time.Until(deadline) / 4) // the rest is for the students' files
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
		if err := s.load(ctx, o, key, input.Version); err != nil {
			return answers.Solution{}, err
		}
		if solution, isKnown := o.byName[name]; isKnown {
			return solution, nil
		}
		// A person who grades by hand will wait for the answers that students need.
		if errors.Is(o.unusable, results.ErrGivenUp) && (s.QueueInputs != nil || !o.hasWork) {
			_, errKey := layout.ResultKeys(key)
			return answers.Solution{}, fmt.Errorf("%w, since %w; see %s, or run `tempter grade`, which has no limit of time", errNoAnswers, o.unusable, errKey)
		}
		solution, err := s.solve(ctx, o, name, input)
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
	switch {
	case err == nil, errors.Is(err, store.ErrKeyTooLong): // which the update will report
		o.unusable = nil
	case errors.Is(err, results.ErrUnverified), errors.Is(err, results.ErrGivenUp), tree.IsPermanent(err):
		o.unusable = err
	default:
		return err
	}
	o.etag = etag
	o.isSlow = false
	o.isCurrent = stored != nil
	o.byName = stored
	if stored == nil {
		o.byName = map[string]answers.Solution{}
	}
	return nil
}

// solve returns [errNoAnswers] if the input should be left to the solve function. The time
// of an archive's members runs out once, for all that remain.
func (s *solutions) solve(ctx context.Context, o *objectSolutions, name string, input tree.File) (answers.Solution, error) {
	if !o.isSlow {
		if err := s.cores.Acquire(ctx, 1); err != nil {
			return answers.Solution{}, err
		}
		defer s.cores.Release(1)
		solveCtx, cancel := results.WithOptionalDeadline(ctx, s.deadlineFor(o))
		defer cancel()
		solution, err := answers.Solve(solveCtx, name, input)
		if err == nil || solveCtx.Err() == nil || ctx.Err() != nil {
			return solution, err
		}
		o.isSlow = true
	}
	if o.unusable != nil {
		return answers.Solution{}, fmt.Errorf("%w that can be used, and is too slow to solve during a run (%s); delete its output, and grade again", errNoAnswers, o.unusable.Error())
	}
	return answers.Solution{}, fmt.Errorf("%w yet, and was sent to the solve function; grade again when `tempter status` calls it answered", errNoAnswers)
}

func (s *solutions) deadlineFor(o *objectSolutions) time.Time {
	quick := time.Now().Add(quickSolve)
	// The solve function would leave unusable results as they are, so those get more time.
	if s.cutoff.IsZero() || s.cutoff.Before(quick) || o.unusable != nil && o.hasWork {
		return s.cutoff
	}
	return quick
}
