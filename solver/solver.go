package solver

// nodeBudget is how far a search may go. That many nodes cost about as much as
// a typical sweep of a 6×6 maze, so trying the search first wastes little.
const nodeBudget = 48

// A Solver holds scratch space, so that a Maze allocates nothing; no answer
// depends on an earlier one. The zero value is ready. It must not be copied
// after use, nor used by two goroutines at once.
type Solver struct {
	search search
	sweep  sweep
	wide   *wideSearch // made when the first wide maze comes
}

// Solve reports whether the dog can reach the door in exactly t moves.
func (s *Solver) Solve(m Maze, t int) (bool, error) {
	p, problem := m.puzzle(t)
	if problem != "" {
		return false, invalid(problem)
	}
	return p.enoughCells() && p.parityFits() && s.decide(p, nodeBudget), nil
}

// Times returns every t for which Solve says yes, in ascending order.
func (s *Solver) Times(m Maze) ([]int, error) {
	p, problem := m.puzzle(0)
	if problem != "" {
		return nil, invalid(problem)
	}
	return s.sweep.lengths(p), nil
}

// decide picks the engine for a puzzle whose parity fits.
func (s *Solver) decide(p puzzle, budget int) bool {
	s.search.budget = budget
	found := s.search.visit(p)
	if found != undecided {
		return found == yes
	}
	return s.sweep.solve(p)
}
