package solver

// A widePuzzle is a puzzle on areas. Each method is the rule of the same name on
// puzzle, which says why it is sound. Generic code would share them, but calls
// through a dictionary and so slows both; tests hold the two together instead.
type widePuzzle struct {
	free       area // holds neither head nor door
	head, door area
	moves      int
}

func (p *widePuzzle) step(next area) {
	p.free = p.free.less(next)
	p.head = next
	p.moves--
}

func (p *widePuzzle) reverse() { p.head, p.door = p.door, p.head }

func (p *widePuzzle) choices() area { return p.head.neighbours().and(p.free) }

func (p *widePuzzle) parityFits() bool { return p.door.meets(p.head.colour()) == (p.moves%2 == 0) }

func (p *widePuzzle) spare() (same, other int) {
	colour := p.head.colour()
	return p.free.and(colour).count() - (p.moves-1)>>1, p.free.less(colour).count() - p.moves>>1
}

func (p *widePuzzle) enoughCells() bool {
	same, other := p.spare()
	return same|other >= 0 // neither is negative
}

func (p *widePuzzle) dropDeadEnds() {
	ends := p.head.or(p.door)
	for range 2 {
		p.free = p.free.and(p.free.or(ends).twiceBeside())
	}
}

func (p *widePuzzle) makeForcedMoves() {
	for p.moves > 1 {
		choices := p.choices()
		if choices.count() != 1 {
			p.reverse()
			choices = p.choices()
		}
		if choices.count() != 1 {
			return
		}
		p.step(choices)
	}
}

func (p *widePuzzle) dropPockets(walk area) {
	off := p.free.less(walk)
	off = off.less(off.and(walk.twiceBeside()).flood(off))
	for !off.isEmpty() {
		region := off.lowest().flood(off)
		if region.neighbours().and(walk).count() < 2 {
			p.free = p.free.less(region)
		}
		off = off.less(region)
	}
}

// wideRings is the scratch space of shortest: the cells at each distance.
type wideRings [MaxGridSide * MaxGridSide]area

func (p *widePuzzle) shortest(r *wideRings) area {
	ring := p.head
	unseen := p.free
	for distance := 0; distance < p.moves && !ring.isEmpty(); distance++ {
		r[distance] = ring
		ring = ring.neighbours()
		if ring.meets(p.door) {
			walk := p.door
			for at := p.door; distance >= 0; distance-- {
				at = at.neighbours().and(r[distance]).lowest()
				walk = walk.or(at)
			}
			return walk
		}
		ring = ring.and(unseen)
		unseen = unseen.less(ring)
	}
	return area{}
}
