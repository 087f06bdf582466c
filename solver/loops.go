package solver

// appendLoops joins what loops of the matching it can to the rest and to each other, and
// appends the cells of each that is left.
func (p *edgePuzzle) appendLoops(loops []wideBoard) []wideBoard {
	_, loose := p.shortfall()
	rest := p.matching.cells()
	rest = rest.andNot(p.joinLoops(p.ends.or(loose), rest))
	for !rest.isEmpty() {
		loop := p.joinLoops(rest.lowest(), rest)
		loops = append(loops, loop)
		rest = rest.andNot(loop)
	}
	return loops
}

// joinLoops returns the cells that the matching joins to from, after it has taken in
// every loop that runs beside them. It must start from all the matching's ends, or
// from a loop, and looks for loops only among others.
//
//	─a─b─      ─a b─
//	       →    │ │
//	─c─d─      ─c d─
func (p *edgePuzzle) joinLoops(from, others wideBoard) wideBoard {
	m := &p.matching
	for {
		from = bothWays(m).reach(from)
		others = others.andNot(from)
		if others.isEmpty() {
			return from
		}
		across, down := m.across.and(p.open.across), m.down.and(p.open.down)
		stacked := across.and(across.north()).and(p.open.down).and(p.open.down.west())
		stacked = stacked.and(from.and(others.north()).or(others.and(from.north())))
		abreast := down.and(down.west()).and(p.open.across).and(p.open.across.north())
		abreast = abreast.and(from.and(others.west()).or(others.and(from.west())))
		squares := stacked.or(abreast)
		if squares.isEmpty() {
			return from
		}
		m.toggleSquares(squares.lowest())
	}
}

// skipsByLoops returns how many more cells of a colour a walk must leave out because
// it has no loops, and adds the regions where it must to crowded.
//
// A region grows from a loop until it holds every neighbour of its cells of that
// colour. Suppose that it then holds neither end, and as many cells of each colour. A
// walk through it has one more cell of the other colour at each visit, so it leaves
// out a cell of this one. Regions that share no cell add up.
func (p *edgePuzzle) skipsByLoops(colour wideBoard, loops []wideBoard, crowded *wideBoard) (skips int) {
	if len(loops) == 0 {
		return 0
	}
	forward, backward := p.matching, p.matching
	forward.add(&edgeSet{across: p.open.across.and(colour), down: p.open.down.and(colour)})
	backward.add(&edgeSet{across: p.open.across.andNot(colour), down: p.open.down.andNot(colour)})
	short, _ := p.shortfall()
	for _, loop := range loops {
		region := arcs{forward: &forward, backward: &backward}.reach(loop)
		if !region.intersects(crowded.or(p.ends).or(short)) {
			skips++
			*crowded = crowded.or(region)
		}
	}
	return skips
}
