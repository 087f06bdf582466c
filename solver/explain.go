package solver

import "context"

// A Reason says why the answer is NO. Its values are stable, for programs.
type Reason string

// The reasons, in the order that they are tried.
const (
	Unreachable Reason = "unreachable"   // walls separate the door from the start
	TooSoon     Reason = "too-soon"      // T is less than the shortest walk
	WrongParity Reason = "wrong-parity"  // every walk is odd and T even, or the reverse
	TooFewCells Reason = "too-few-cells" // the dog can reach too few cells of one chessboard colour
	NoSuchPath  Reason = "no-such-path"  // none of those, yet no walk has T moves
)

// Describe returns the reason as a clause, for people.
func (r Reason) Describe() string {
	switch r {
	case Unreachable:
		return "walls separate the door from the start"
	case TooSoon:
		return "the door opens too soon: even the shortest walk is longer"
	case WrongParity:
		return "wrong parity: every walk to the door differs from T by an odd number of moves"
	case TooFewCells:
		return "too few cells: on a chessboard each move changes colour, and the dog runs out of one colour"
	case NoSuchPath:
		return "no path has exactly that length"
	}
	return string(r)
}

// An Explanation holds a path for a YES, or a reason for a NO.
type Explanation struct {
	Path   []Cell // T+1 cells, from the start to the door
	Reason Reason
}

// Explain answers as Solve does, in a form that can be checked.
func (s *Solver) Explain(m Maze, t int) (Explanation, error) {
	_, problem := m.puzzle(t)
	if problem != "" {
		return Explanation{}, invalid(problem)
	}
	return s.ExplainGrid(context.Background(), m.Grid(), t)
}

// ExplainGrid answers as SolveGrid does, in a form that can be checked.
func (s *Solver) ExplainGrid(ctx context.Context, g Grid, t int) (Explanation, error) {
	works, err := s.SolveGrid(ctx, g, t)
	if err != nil {
		return Explanation{}, err
	}
	if !works {
		p, _ := g.puzzle(t)
		return Explanation{Reason: p.reason(&s.wide.levels)}, nil
	}
	path, err := s.path(ctx, g, t)
	return Explanation{Path: path}, err
}

// reason returns the first Reason that fits a puzzle whose answer is NO.
func (p *widePuzzle) reason(levels *wideBFSLevels) Reason {
	reached := p.head.floodFill(p.free)
	p.free = p.free.and(reached)
	switch {
	case !reached.neighbours().intersects(p.door):
		return Unreachable
	case p.shortest(levels).isEmpty():
		return TooSoon
	case !p.parityFits():
		return WrongParity
	case !p.enoughCells():
		return TooFewCells
	}
	return NoSuchPath
}

// path returns a walk for a case whose answer is YES. It always steps to a cell from
// which the answer is still YES, so no engine needs to record a path.
func (s *Solver) path(ctx context.Context, g Grid, t int) ([]Cell, error) {
	path := append(make([]Cell, 0, t+1), g.Start)
	for ; t > 1; t-- {
		p, _ := g.puzzle(t)
		g.Walls[g.Start.Row] |= 1 << g.Start.Col
		choices := p.choices()
		for _, next := range [...]wideBoard{p.head.north(), p.head.west(), p.head.east(), p.head.south()} {
			if !next.intersects(choices) {
				continue
			}
			g.Start = next.cell()
			if choices = choices.andNot(next); choices.isEmpty() { // the others failed, so this one works
				break
			}
			works, err := s.SolveGrid(ctx, g, t-1)
			if err != nil {
				return nil, err
			}
			if works {
				break
			}
		}
		path = append(path, g.Start)
	}
	return append(path, g.Door), nil
}

// Times returns every t for which Solve says yes, in ascending order.
func (s *Solver) Times(m Maze) ([]int, error) {
	_, problem := m.puzzle(0)
	if problem != "" {
		return nil, invalid(problem)
	}
	return s.TimesGrid(context.Background(), m.Grid())
}

// TimesGrid returns every t for which SolveGrid says yes, in ascending order.
func (s *Solver) TimesGrid(ctx context.Context, g Grid) ([]int, error) {
	// One sweep for every T could prune nothing, and is far slower than asking for each.
	var times []int
	for t := 0; t == 0 || t < g.Rows*g.Cols; t++ { // the first finds an invalid grid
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
