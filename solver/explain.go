package solver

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
		return "too few cells: the dog runs out of squares of one chessboard colour"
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
	p, problem := m.puzzle(t)
	if problem != "" {
		return Explanation{}, invalid(problem)
	}
	reached := floodFill(p.head, p.free)
	p.free &= reached
	var reason Reason
	switch {
	case neighbours(reached)&p.door == 0:
		reason = Unreachable
	case p.shortest(&s.search.levels) == 0:
		reason = TooSoon
	case !p.parityFits():
		reason = WrongParity
	case !p.enoughCells():
		reason = TooFewCells
	case !s.decide(p, nodeBudget):
		reason = NoSuchPath
	default:
		return Explanation{Path: s.path(p)}, nil
	}
	return Explanation{Reason: reason}, nil
}

// path returns a walk for a puzzle whose answer is YES. It always steps to a cell
// from which the answer is still YES, so neither engine needs to record a path.
func (s *Solver) path(p puzzle) []Cell {
	path := append(make([]Cell, 0, p.moves+1), cellOf(p.head))
	for p.moves > 1 {
		choices := p.choices()
		for count(choices) > 1 && !s.decide(p.step(lowest(choices)), nodeBudget) {
			choices &= choices - 1
		}
		p = p.step(lowest(choices))
		path = append(path, cellOf(p.head))
	}
	return append(path, cellOf(p.door))
}
