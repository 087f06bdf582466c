package solver

// A wideSearch is a search on wideBoards.
type wideSearch struct {
	budget int // nodes left
	levels wideBFSLevels
}

// visit decides a puzzle whose parity fits. Unlike search, it does not sort the moves,
// which is as fast here.
func (s *wideSearch) visit(p widePuzzle) outcome {
	s.budget--
	if s.budget < 0 {
		return undecided
	}
	p.dropDeadEnds()
	p.makeForcedMoves()
	if !p.enoughCells() {
		return no
	}
	walk := p.shortest(&s.levels)
	if walk.isEmpty() {
		return no
	}
	walk = p.stretch(walk)
	if walk.count() > p.moves {
		return yes
	}
	p.dropPockets(walk)
	if !p.enoughCells() {
		return no
	}
	if p.door.neighbours().and(p.free).count() < p.choices().count() {
		p.reverse()
	}
	for choices := p.choices(); !choices.isEmpty(); choices = choices.andNot(choices.lowest()) {
		next := p
		next.step(choices.lowest())
		found := s.visit(next)
		if found != no {
			return found
		}
	}
	return no
}

// nodeBudget is less for a walk that must fill most of the maze, where branching at its
// ends seldom helps.
func (p *widePuzzle) nodeBudget() int {
	same, other := p.spareCells()
	if 4*(same+other) < p.moves {
		return 1
	}
	return nodeBudget / 3 // a wide node costs three times as much
}
