package solver

import (
	"context"
	"math/rand/v2"
)

// An edgeSearch is the branch-and-bound engine. It decides cells and edges anywhere in
// the maze, not only at the ends of the walk, so it finds a local obstacle at once.
//
// At each node a matching (matching.go) bounds the walk's length from above, and distances
// (distance.go) bound it from below. If T lies outside, the answer is NO. If the matching
// leads to a walk (finish.go), the answer is YES. Otherwise the search branches on a cell
// or an edge (choice.go). Alone, it can take exponential time.
type edgeSearch struct {
	root          edgePuzzle // with what earlier runs have proved
	puzzle        widePuzzle
	colours       [2]wideBoard // the head's, and the other
	budget        int          // nodes left in this run
	nodes         int          // visited so far; a measure of cost that is the same on every run
	thoroughNodes int          // the length of the next thorough run
	runs          int          // finished so far
	random        rand.PCG
	blame         blame
	levels        wideBFSLevels
	loops         []wideBoard // of the last node that was tightened
}

// A YES most often comes from a quick run that starts from a lucky matching, and a NO from a
// thorough one, which uses the rules that cost more.
const (
	quickNodes      = 64
	runsPerThorough = 4
)

func (s *edgeSearch) isThorough() bool { return s.runs%runsPerThorough == 1 }

// start sets the puzzle, whose parity must fit.
func (s *edgeSearch) start(p *widePuzzle) {
	s.root = newEdgePuzzle(p)
	s.puzzle = *p
	s.colours = [2]wideBoard{p.head.colour(), s.root.cells.andNot(p.head.colour())}
	s.thoroughNodes = quickNodes
	s.runs = 0
	s.random.Seed(1, 1)
	s.blame.reset()
}

// search visits about that many nodes, in runs. Each starts from the root again with another
// matching, but has learnt where the obstacles are, and branches there first.
func (s *edgeSearch) search(ctx context.Context, nodes int) outcome {
	for nodes > 0 && ctx.Err() == nil {
		s.budget = min(nodes, quickNodes)
		if s.isThorough() {
			s.thoroughNodes += min(nodes, s.thoroughNodes) / 2
			s.budget = min(nodes, s.thoroughNodes)
		}
		nodes -= s.budget
		found := s.visit(ctx, &s.root)
		if found != undecided {
			return found
		}
		s.runs++
		half := wideBoard{s.random.Uint64(), s.random.Uint64(), s.random.Uint64(), s.random.Uint64()}
		s.root.matching = edgeSet{across: half, down: s.root.cells.andNot(half)} // tighten repairs it
	}
	return undecided
}

// visit decides p. It changes p only by what it has proved.
func (s *edgeSearch) visit(ctx context.Context, p *edgePuzzle) outcome {
	for s.budget > 0 && ctx.Err() == nil {
		spare := s.tighten(p)
		if spare.least() < 0 {
			return no
		}
		if s.finishes(p, spare.cells) {
			return yes
		}
		if s.budget <= 0 {
			break
		}
		if p.dropPockets(s.puzzle.head) {
			continue
		}
		c, settled := s.choose(p, spare)
		if settled {
			continue
		}
		if c.cell.isEmpty() { // a whole walk is forced, and its length is not T
			return no
		}
		found := s.visitFirstBranch(ctx, *p, &c)
		if found != no {
			return found
		}
		c.takeSecond(p)
		s.blame.add(c.cell)
	}
	return undecided
}

func (s *edgeSearch) visitFirstBranch(ctx context.Context, p edgePuzzle, c *choice) outcome {
	c.takeFirst(&p)
	return s.visit(ctx, &p)
}

// A slack is what a node has to spare. If either part is negative, there is no walk.
type slack struct {
	cells int // how many more a walk could leave out than it is known to
	moves int // how many more it could make than it is known to
}

func (s slack) least() int { return min(s.cells, s.moves) }

// tighten applies the rules until they find nothing new.
func (s *edgeSearch) tighten(p *edgePuzzle) slack {
	noWalk := slack{cells: -1}
	s.budget--
	s.nodes++
	needed := s.neededCells()
	for {
		if !s.propagate(p) || !p.rematch(&s.colours, &s.levels) {
			return noWalk
		}
		var spare [2]int
		var crowded [2]wideBoard
		for i, colour := range s.colours {
			p.pairLooseEnds(colour, &s.levels)
			spare[i] = p.cells.and(colour).count() - needed[i] - p.skipsByCounting(colour, &crowded[i])
			if spare[i] < 0 {
				return noWalk
			}
		}
		s.loops = p.appendLoops(s.loops[:0])
		before := p.required
		for i, colour := range s.colours {
			spare[i] -= p.skipsByLoops(colour, s.loops, &crowded[i])
			if spare[i] < 0 {
				return noWalk
			}
			if spare[i] == 0 { // the crowded regions use up all that may be left out
				p.required = p.required.or(p.cells.and(colour).andNot(crowded[i]))
			}
		}
		if p.required != before {
			continue
		}
		cells := spare[0] + spare[1]
		if cells <= roomyCells && !s.isThorough() { // distances seldom matter then, so moves is a guess
			return slack{cells: cells, moves: cells}
		}
		moves, dropped := p.spareMoves(s.puzzle.moves)
		if moves < 0 || !dropped {
			return slack{cells: cells, moves: moves}
		}
	}
}

// neededCells returns how many cells of each colour a walk has, with its ends. They
// alternate, starting with the head's.
func (s *edgeSearch) neededCells() [2]int {
	return [2]int{s.puzzle.moves/2 + 1, (s.puzzle.moves + 1) / 2}
}

// propagate applies the rules that need no matching, and reports whether a walk may remain.
func (s *edgeSearch) propagate(p *edgePuzzle) bool {
	for p.propagateDegrees() {
		if !s.isThorough() {
			return true
		}
		before := p.open
		if !p.decideBridges() {
			return false
		}
		if p.open == before {
			return true
		}
	}
	return false
}
