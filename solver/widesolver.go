package solver

import "context"

// SolveGrid is Solve for a Grid. A hard one can take a large part of a second,
// so it gives up with ctx's error if that ends first.
func (s *Solver) SolveGrid(ctx context.Context, g Grid, t int) (bool, error) {
	p, problem := g.puzzle(t)
	if problem != "" {
		return false, invalid(problem)
	}
	m, fits := g.asMaze()
	if fits {
		return s.Solve(m, t)
	}
	if !p.enoughCells() || !p.parityFits() {
		return false, nil
	}
	return s.decideWide(ctx, p)
}

// TimesGrid is Times for a Grid, and honours ctx as SolveGrid does.
func (s *Solver) TimesGrid(ctx context.Context, g Grid) ([]int, error) {
	_, problem := g.puzzle(0)
	if problem != "" {
		return nil, invalid(problem)
	}
	m, fits := g.asMaze()
	if fits {
		return s.Times(m)
	}
	// One sweep for every T could prune nothing, and is far slower than one for each.
	var times []int
	for t := 1; t < g.Rows*g.Cols; t++ {
		works, err := s.SolveGrid(ctx, g, t)
		if err != nil {
			return nil, err
		}
		if works {
			times = append(times, t)
		}
	}
	return times, nil
}

// ExplainGrid is Explain for a Grid, and honours ctx as SolveGrid does.
func (s *Solver) ExplainGrid(ctx context.Context, g Grid, t int) (Explanation, error) {
	p, problem := g.puzzle(t)
	if problem != "" {
		return Explanation{}, invalid(problem)
	}
	m, fits := g.asMaze()
	if fits {
		return s.Explain(m, t)
	}
	return s.explainWide(ctx, p)
}

func (s *Solver) explainWide(ctx context.Context, p widePuzzle) (Explanation, error) {
	reached := p.head.floodFill(p.free)
	p.free = p.free.and(reached)
	switch {
	case !reached.neighbours().intersects(p.door):
		return Explanation{Reason: Unreachable}, nil
	case p.shortest(&s.wideSearch().levels).isEmpty():
		return Explanation{Reason: TooSoon}, nil
	case !p.parityFits():
		return Explanation{Reason: WrongParity}, nil
	case !p.enoughCells():
		return Explanation{Reason: TooFewCells}, nil
	}
	works, err := s.decideWide(ctx, p)
	if err != nil {
		return Explanation{}, err
	}
	if !works {
		return Explanation{Reason: NoSuchPath}, nil
	}
	path, err := s.widePath(ctx, p)
	return Explanation{Path: path}, err
}

// widePath is path for a wide puzzle.
func (s *Solver) widePath(ctx context.Context, p widePuzzle) ([]Cell, error) {
	path := append(make([]Cell, 0, p.moves+1), p.head.cell())
	for p.moves > 1 {
		choices := p.choices()
		for ; choices.count() > 1; choices = choices.andNot(choices.lowest()) {
			next := p
			next.step(choices.lowest())
			works, err := s.decideWide(ctx, next)
			if err != nil {
				return nil, err
			}
			if works {
				break
			}
		}
		p.step(choices.lowest())
		path = append(path, p.head.cell())
	}
	return append(path, p.door.cell()), nil
}

// decideWide picks the engine for a wide puzzle whose parity fits.
func (s *Solver) decideWide(ctx context.Context, p widePuzzle) (bool, error) {
	err := ctx.Err()
	if err != nil {
		return false, err
	}
	search := s.wideSearch()
	search.budget = nodeBudget
	found := search.visit(p)
	if found == undecided {
		found = sweepWide(ctx, p)
	}
	if found == undecided {
		return false, ctx.Err()
	}
	return found == yes, nil
}

func (s *Solver) wideSearch() *wideSearch {
	if s.wide == nil {
		s.wide = new(wideSearch)
	}
	return s.wide
}
