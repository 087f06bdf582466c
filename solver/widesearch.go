package solver

// A wideSearch is a search on areas.
type wideSearch struct {
	budget int // nodes left
	rings  wideRings
}

// visit decides a puzzle whose parity fits.
func (s *wideSearch) visit(p widePuzzle) finding {
	s.budget--
	if s.budget < 0 {
		return undecided
	}
	p.dropDeadEnds()
	p.makeForcedMoves()
	if !p.enoughCells() {
		return no
	}
	walk := p.shortest(&s.rings)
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
	return s.branch(&p)
}

func (s *wideSearch) branch(p *widePuzzle) finding {
	if p.door.neighbours().and(p.free).count() < p.choices().count() {
		p.reverse()
	}
	choices := p.choices()
	roomy := p.free.twiceBeside()
	for _, group := range [...]area{choices.less(roomy), choices.and(roomy)} {
		for ; !group.isEmpty(); group = group.less(group.lowest()) {
			next := *p
			next.step(group.lowest())
			found := s.visit(next)
			if found != no {
				return found
			}
		}
	}
	return no
}
