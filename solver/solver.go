package solver

import "context"

// nodeBudget is how far a search may go. That many nodes cost about as much as
// a small maze's portfolio, so trying the search first wastes little.
const nodeBudget = 96

// A Solver holds scratch space, so that a Maze allocates nothing once it has grown; no
// answer depends on an earlier one. The zero value is ready. It must not be copied
// after use, nor used by two goroutines at once.
type Solver struct {
	search search
	wide   wideSearch
	narrow *portfolio // made when first needed; wide mazes borrow theirs
}

// Solve is [Solver.SolveGrid] for a Maze, which is never slow.
func (s *Solver) Solve(m Maze, t int) (bool, error) {
	p, problem := m.puzzle(t)
	if problem != "" {
		return false, invalid(problem)
	}
	return p.countsFit() && s.decide(p), nil
}

// SolveGrid reports whether the dog can reach the door in exactly t moves. A hard maze
// past 8×8 can take a long time, so it gives up with ctx's error if that ends first.
func (s *Solver) SolveGrid(ctx context.Context, g Grid, t int) (bool, error) {
	p, problem := g.puzzle(t)
	if problem != "" {
		return false, invalid(problem)
	}
	if !p.enoughCells() || !p.parityFits() {
		return false, nil
	}
	m, fits := g.asMaze()
	if fits {
		return s.Solve(m, t)
	}
	return s.decideWide(ctx, p)
}

// decide answers a puzzle whose parity fits.
func (s *Solver) decide(p puzzle) bool {
	s.search.budget = nodeBudget
	found := s.search.visit(p)
	if found == undecided {
		if s.narrow == nil {
			s.narrow = new(portfolio)
		}
		found = s.narrow.decide(context.Background(), p.widen(), maxMemoryPerCore)
	}
	return found == yes
}

// decideWide is decide for a wide puzzle.
func (s *Solver) decideWide(ctx context.Context, p widePuzzle) (bool, error) {
	err := ctx.Err()
	if err != nil {
		return false, err
	}
	s.wide.budget = p.nodeBudget()
	found := s.wide.visit(p)
	if found == undecided {
		found = decideWithSharedPortfolio(ctx, p)
	}
	if found == undecided {
		return false, ctx.Err()
	}
	return found == yes, nil
}
