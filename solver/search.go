package solver

// An outcome is what a search found within its budget.
type outcome uint8

const (
	no outcome = iota
	yes
	undecided
)

// A search is the pruned depth-first engine. It is exact, and answers most
// cases at its first node, but alone it can take exponential time. Its rules
// are methods of puzzle, each with the reason that it is sound.
type search struct {
	budget int // nodes left
	levels bfsLevels
}

// visit decides a puzzle whose parity fits.
func (s *search) visit(p puzzle) outcome {
	s.budget--
	if s.budget < 0 {
		return undecided
	}
	p.free = p.withoutDeadEnds()
	p = p.afterForcedMoves()
	if !p.enoughCells() {
		return no
	}
	walk := p.shortest(&s.levels)
	if walk == 0 { // the door is too far, or cut off
		return no
	}
	walk = p.stretch(walk)
	if count(walk) > p.moves {
		return yes
	}
	p.free = p.withoutPockets(walk)
	if !p.enoughCells() {
		return no
	}
	return s.branch(p)
}

// branch tries each move of the end that has fewer.
func (s *search) branch(p puzzle) outcome {
	back := p.reversed()
	if count(back.choices()) < count(p.choices()) {
		p = back
	}
	// Cells with few ways out come first: left for later, they become dead ends.
	choices := p.choices()
	wellConnected := withTwoNeighbours(p.free)
	for _, group := range [...]uint64{choices &^ wellConnected, choices & wellConnected} {
		for ; group != 0; group &= group - 1 {
			found := s.visit(p.step(lowest(group)))
			if found != no {
				return found
			}
		}
	}
	return no
}
