package solver

// roomyCells is how many spare cells show that the matching is far longer than T. Only then is it
// worth following one that does not reach the door, or bounding by distances in a quick run.
const roomyCells = 8

// finishes reports whether the matching leads to a walk of exactly T moves.
func (s *edgeSearch) finishes(p *edgePuzzle, spareCells int) bool {
	cells := bothWays(&p.matching).reach(s.puzzle.head)
	isWalk := cells.intersects(s.puzzle.door)
	isTooLong := cells.count()-1 > s.puzzle.moves
	if isWalk && !isTooLong {
		walk := wideEdgeWalk{edgeSet: edgesWithin(cells), free: s.puzzle.free.andNot(cells)}
		walk.keep(&p.matching)
		if walk.stretch(cells, s.puzzle.moves).count() > s.puzzle.moves {
			return true
		}
	}
	if !isTooLong && spareCells <= roomyCells {
		return false
	}
	back := s.puzzle
	back.reverse()
	return s.puzzle.finishesAlong(&p.matching, &s.levels) || back.finishesAlong(&p.matching, &s.levels)
}

// finishesAlong reports whether it can follow edges for a while, and then stretch a shortest
// walk to the right length. It bisects: if the door is then too far, it has followed too many,
// and if the walk stays too short, too few.
func (p widePuzzle) finishesAlong(edges *edgeSet, levels *wideBFSLevels) bool {
	for steps := p.moves; steps > 1; {
		steps = (steps + 1) / 2
		rest := p
		for range steps {
			next := bothWays(edges).step(rest.head).and(rest.free)
			if next.isEmpty() {
				break
			}
			rest.step(next)
		}
		walk := rest.shortest(levels)
		if walk.isEmpty() {
			continue
		}
		if rest.stretch(walk).count() > rest.moves {
			return true
		}
		p = rest
	}
	return false
}
