package solver

// A widePuzzle is a puzzle on wideBoards. Each method matches one on puzzle, which
// says why it is sound. Generic code would share them, but calls through a
// dictionary and so slows both; tests check that the two agree instead.
type widePuzzle struct {
	free       wideBoard // holds neither head nor door
	head, door wideBoard
	moves      int
}

func (p puzzle) widen() widePuzzle {
	return widePuzzle{free: widen(p.free), head: widen(p.head), door: widen(p.door), moves: p.moves}
}

func (p *widePuzzle) step(next wideBoard) {
	p.free = p.free.andNot(next)
	p.head = next
	p.moves--
}

func (p *widePuzzle) reverse() { p.head, p.door = p.door, p.head }

func (p *widePuzzle) choices() wideBoard { return p.head.neighbours().and(p.free) }

func (p *widePuzzle) parityFits() bool { return p.door.intersects(p.head.colour()) == (p.moves%2 == 0) }

func (p *widePuzzle) spareCells() (same, other int) {
	colour := p.head.colour()
	return p.free.and(colour).count() - (p.moves-1)>>1, p.free.andNot(colour).count() - p.moves>>1
}

func (p *widePuzzle) enoughCells() bool {
	same, other := p.spareCells()
	return same|other >= 0 // neither is negative
}

func (p *widePuzzle) dropDeadEnds() {
	ends := p.head.or(p.door)
	for range 2 {
		p.free = p.free.and(p.free.or(ends).withTwoNeighbours())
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

func (p *widePuzzle) dropPockets(walk wideBoard) {
	off := p.free.andNot(walk)
	off = off.andNot(off.and(walk.withTwoNeighbours()).floodFill(off))
	for !off.isEmpty() {
		region := off.lowest().floodFill(off)
		if region.neighbours().and(walk).count() < 2 {
			p.free = p.free.andNot(region)
		}
		off = off.andNot(region)
	}
}

// wideBFSLevels is bfsLevels for a wide puzzle.
type wideBFSLevels [maxGridCells]wideBoard

func (p *widePuzzle) shortest(r *wideBFSLevels) wideBoard {
	level := p.head
	unseen := p.free
	for distance := 0; distance < p.moves && !level.isEmpty(); distance++ {
		r[distance] = level
		level = level.neighbours()
		if level.intersects(p.door) {
			walk := p.door
			for at := p.door; distance >= 0; distance-- {
				at = at.neighbours().and(r[distance]).lowest()
				walk = walk.or(at)
			}
			return walk
		}
		level = level.and(unseen)
		unseen = unseen.andNot(level)
	}
	return wideBoard{}
}
