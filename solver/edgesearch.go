package solver

import "context"

// An edgeSearch is the branch-and-bound engine. It decides cells and edges anywhere in
// the maze, not only at the ends of the walk, so it finds a local obstacle at once.
//
// At each node a matching (matching.go) stands in for the walk. If that is too small,
// the answer is NO. If it is a walk, the answer is YES. Otherwise the search branches on
// one of its flaws, a loose end or a loop, or on a narrow passage (choice.go).
//
// It knows only that a walk must be at least T long, so it gives up where longer walks
// exist and will not shorten. Alone, it can take exponential time.
type edgeSearch struct {
	root     edgePuzzle // with what earlier runs have proved
	puzzle   widePuzzle
	colours  [2]wideBoard // the head's, and the other
	budget   int          // nodes left in this run
	nodes    int          // visited so far; a measure of cost that is the same on every run
	runNodes int          // the length of the next run
	runs     int          // finished so far
	gaveUp   bool
	blame    blame
	levels   wideBFSLevels
	loops    []wideBoard // of the last node that was tightened
}

const firstRunNodes = 64

// start sets the puzzle, whose parity must fit.
func (s *edgeSearch) start(p *widePuzzle) {
	s.root = newEdgePuzzle(p)
	s.puzzle = *p
	s.colours = [2]wideBoard{p.head.colour(), s.root.cells.andNot(p.head.colour())}
	s.runNodes = firstRunNodes
	s.runs = 0
	s.gaveUp = false
	s.blame.reset()
}

// search visits about that many nodes, in runs of growing length. Each starts from the
// root again, but has learnt where the obstacles are, and branches there first.
func (s *edgeSearch) search(ctx context.Context, nodes int) outcome {
	for nodes > 0 && !s.gaveUp {
		s.budget = min(nodes, s.runNodes)
		nodes -= s.budget
		s.runNodes += s.budget / 2
		found := s.visit(ctx, &s.root)
		if found != undecided {
			return found
		}
		s.runs++
	}
	return undecided
}

// isThorough reports whether to use the rules that cost more. Most mazes need only a
// first run, which is faster without them.
func (s *edgeSearch) isThorough() bool { return s.runs > 0 }

// visit decides p. It changes p only by what it has proved.
func (s *edgeSearch) visit(ctx context.Context, p *edgePuzzle) outcome {
	for s.budget > 0 && !s.gaveUp && ctx.Err() == nil {
		spare := s.tighten(p)
		if spare < 0 {
			return no
		}
		if s.resizes(p) {
			return yes
		}
		if s.budget <= 0 {
			break
		}
		if !s.isThorough() && p.dropPockets(s.puzzle.head) { // or else tighten has
			continue
		}
		c, settled := s.choose(p, spare)
		if settled {
			continue
		}
		if c.cell.isEmpty() { // the matching is a walk, but too long
			s.gaveUp = true
			break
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

// tighten applies the rules until they find nothing new. It returns how many more cells
// a walk could leave out than they show that it must, or -1 if there is no walk.
func (s *edgeSearch) tighten(p *edgePuzzle) int {
	s.budget--
	s.nodes++
	needed := s.neededCells()
	for {
		if !s.propagate(p) || !p.rematch(&s.colours, &s.levels) {
			return -1
		}
		var spare [2]int
		var crowded [2]wideBoard
		for i, colour := range s.colours {
			p.pairLooseEnds(colour, &s.levels)
			spare[i] = p.cells.and(colour).count() - needed[i] - p.skipsByCounting(colour, &crowded[i])
			if spare[i] < 0 {
				return -1
			}
		}
		s.loops = p.appendLoops(s.loops[:0])
		before := p.required
		for i, colour := range s.colours {
			spare[i] -= p.skipsByLoops(colour, s.loops, &crowded[i])
			if spare[i] < 0 {
				return -1
			}
			if spare[i] == 0 { // the crowded regions use up all that may be left out
				p.required = p.required.or(p.cells.and(colour).andNot(crowded[i]))
			}
		}
		if p.required == before {
			return spare[0] + spare[1]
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
		if p.open == before && !p.dropPockets(s.puzzle.head) {
			return true
		}
	}
	return false
}

// resizes reports whether the matching joins the head to the door, by a walk that can
// be stretched or shortened to the right length.
func (s *edgeSearch) resizes(p *edgePuzzle) bool {
	cells := bothWays(&p.matching).reach(s.puzzle.head)
	if !cells.intersects(s.puzzle.door) {
		return false
	}
	walk := wideEdgeWalk{edgeSet: edgesWithin(cells), free: s.puzzle.free.andNot(cells)}
	walk.keep(&p.matching)
	if cells.count() > s.puzzle.moves {
		return walk.shorten(cells.count() - 1 - s.puzzle.moves)
	}
	return walk.stretch(cells, s.puzzle.moves).count() > s.puzzle.moves
}
