package solver

// An edgePuzzle's matching is a largest set of possible edges that holds the forced
// ones, has at most two at any cell, and has two at each required cell. A walk obeys
// the same limits, so the matching bounds its length. Unlike a walk, it may have
// loops, and loose ends: cells with one edge.
//
// Every edge joins two colours, so it is a bipartite b-matching, and grows along
// alternating paths: those whose edges are out of it and in it by turns.

// alternating sets a to the open edges, directed away from colour if they are not in
// the matching, and towards it if they are. Paths along them alternate.
func (p *edgePuzzle) alternating(colour wideBoard, a arcs) {
	a.forward.across = p.open.across.and(p.matching.across.xor(colour))
	a.forward.down = p.open.down.and(p.matching.down.xor(colour))
	a.backward.across = p.open.across.xor(a.forward.across)
	a.backward.down = p.open.down.xor(a.forward.down)
}

// shortfall returns the cells that have fewer than two edges in the matching, and
// those of them that have one.
func (p *edgePuzzle) shortfall() (short, loose wideBoard) {
	one, two, _ := p.matching.degrees(p.ends)
	return p.cells.andNot(two), one.andNot(two)
}

// flipPath finds a shortest alternating path from one of from, which are all of
// colour, to one of to, and swaps which of its edges are in the matching. Its first
// cell gains an edge. Its last gains one too, or loses one if it is of colour. It
// reports whether there was a path.
func (p *edgePuzzle) flipPath(colour, from, to wideBoard, levels *wideBFSLevels) bool {
	if to.isEmpty() {
		return false
	}
	a := arcs{forward: new(edgeSet), backward: new(edgeSet)}
	p.alternating(colour, a)
	seen := from
	distance := 0
	for ; !from.intersects(to); distance++ {
		if from.isEmpty() {
			return false
		}
		levels[distance] = from
		from = a.step(from).andNot(seen)
		seen = seen.or(from)
	}
	at := from.and(to).lowest()
	for distance--; distance >= 0; distance-- {
		previous := a.reversed().step(at).and(levels[distance]).lowest()
		pair := at.or(previous)
		p.matching.across = p.matching.across.xor(pair.and(pair.west()))
		p.matching.down = p.matching.down.xor(pair.and(pair.north()))
		at = previous
	}
	return true
}

// rematch repairs the matching after decisions, and reports whether there is one.
func (p *edgePuzzle) rematch(colours *[2]wideBoard, levels *wideBFSLevels) bool {
	p.matching.keep(&p.open)
	p.matching.add(&p.forced)
	_, _, overfull := p.matching.degrees(p.ends)
	surplus := edgesAt(overfull)
	surplus.keep(&p.open)
	p.matching.remove(&surplus)
	p.matchNeighbours(colours[0])

	short, _ := p.shortfall()
	for p.flipPath(colours[0], short.and(colours[0]), short.and(colours[1]), levels) {
		short, _ = p.shortfall()
	}
	// It is now as large as can be, so a required cell can only take an edge from
	// another of its colour.
	for _, colour := range colours {
		for short.and(colour).intersects(p.required) {
			if !p.flipPath(colour, short.and(colour).and(p.required), p.cells.and(colour).andNot(p.required), levels) {
				return false
			}
			short, _ = p.shortfall()
		}
	}
	return true
}

// matchNeighbours adds the open edges whose ends are both short of one, which is
// far cheaper than a path for each. Edges that go the same way from the same colour
// share no cell, so they are added at once.
func (p *edgePuzzle) matchNeighbours(colour wideBoard) {
	for range 2 {
		short, _ := p.shortfall()
		p.matching.down = p.matching.down.or(p.open.down.and(colour).and(short).and(short.north()))
		short, _ = p.shortfall()
		p.matching.across = p.matching.across.or(p.open.across.and(colour).and(short).and(short.west()))
		colour = p.cells.andNot(colour)
	}
}

// pairLooseEnds moves an edge from one loose end to another wherever it can, which
// leaves neither loose.
func (p *edgePuzzle) pairLooseEnds(colour wideBoard, levels *wideBFSLevels) {
	_, loose := p.shortfall()
	for untried := loose.and(colour); !untried.isEmpty(); {
		from := untried.lowest()
		untried = untried.andNot(from)
		if p.flipPath(colour, from, loose.and(colour).andNot(from), levels) {
			_, loose = p.shortfall()
			untried = untried.and(loose)
		}
	}
}

// skipsByCounting returns how many cells of a colour any walk must leave out, and sets
// crowded to the regions where it must: those where that colour has too few neighbours.
//
// A region is all that alternating paths reach from cells that are short of edges.
// Its cells of the other colour are full, and the matching has every edge that leads
// from the colour out of it, so no walk gives the colour more edges there (Hall's
// condition). A walk is short of two edges for each cell that it leaves out, so each
// region's shortfall is rounded up separately.
func (p *edgePuzzle) skipsByCounting(colour wideBoard, crowded *wideBoard) int {
	short, loose := p.shortfall()
	short = short.and(colour)
	if short.isEmpty() {
		return 0
	}
	a := arcs{forward: new(edgeSet), backward: new(edgeSet)}
	p.alternating(colour, a)
	*crowded = a.reach(short)
	inside := edgesWithin(*crowded)
	inside.keep(&p.open)
	skips := short.andNot(loose).count()
	for loose = loose.and(colour); !loose.isEmpty(); {
		region := bothWays(&inside).reach(loose.lowest())
		skips += (loose.and(region).count() + 1) / 2
		loose = loose.andNot(region)
	}
	return skips
}
