package solver

// lookahead is how many choices a thorough run tries before it makes one.
const lookahead = 4

// A choice is a cell or an edge to branch on. The first branch leaves out the cell, and the
// second requires it; or the first forces the edge, and the second bans it. Every walk is in
// one of the two, so no answer depends on which choice is made.
type choice struct {
	cell wideBoard
	edge edgeSet // one of the cell's, or empty to branch on the cell
}

func (c *choice) takeFirst(p *edgePuzzle) {
	if c.edge.isEmpty() {
		p.cells = p.cells.andNot(c.cell)
	}
	p.force(&c.edge)
}

func (c *choice) takeSecond(p *edgePuzzle) {
	if c.edge.isEmpty() {
		p.required = p.required.or(c.cell)
	}
	p.open.remove(&c.edge)
}

// flaws returns the matching's loose ends and the cells where open edges leave its
// loops, and those edges.
func (p *edgePuzzle) flaws(loops []wideBoard) (cells wideBoard, exits edgeSet) {
	_, cells = p.shortfall()
	for _, loop := range loops {
		leaving := edgesLeaving(loop)
		leaving.keep(&p.open)
		exits.add(&leaving)
		cells = cells.or(leaving.cells().and(loop))
	}
	return cells, exits
}

// narrowEdges returns the open edges of the ends, and those in passages one cell wide, which
// are a side of no square. Deciding one of them can cut off a whole region.
func (p *edgePuzzle) narrowEdges() edgeSet {
	all := p.possible()
	squares := all.across.and(all.across.north()).and(all.down).and(all.down.west())
	all.remove(&edgeSet{across: squares.or(squares.south()), down: squares.or(squares.east())})
	narrow := edgesAt(p.ends)
	narrow.add(&all)
	narrow.keep(&p.open)
	return narrow
}

// choose returns what to branch on: a flaw of the matching. If it has none, or if the walk is nearer
// to being too long than too short, it is a way on from a path of forced edges.
//
// A thorough run tries both branches of the choices that are most to blame, and returns the
// one whose branches leave least to spare. If a branch fails at once, it applies the other
// to p, and reports that it has settled that choice.
func (s *edgeSearch) choose(p *edgePuzzle, spare slack) (best choice, settled bool) {
	cells, edges := p.flaws(s.loops)
	if cells.isEmpty() || spare.moves < spare.cells {
		edges = edgesAt(p.pathEnds())
		edges.keep(&p.open)
		cells = edges.across.or(edges.down)
	}
	if s.isThorough() {
		narrow := p.narrowEdges()
		edges.add(&narrow)
		cells = cells.or(narrow.across).or(narrow.down)
	}
	bestScore := 0
	for try := 0; try < lookahead && !cells.isEmpty(); try++ {
		c := choice{cell: s.blame.most(cells)}
		c.edge = edgesAt(c.cell)
		c.edge.keep(&edges)
		c.edge = c.edge.lowest()
		cells = cells.andNot(c.cell)
		if !s.isThorough() || try == 0 && cells.isEmpty() {
			return c, false
		}
		score := s.score(p, &c, spare.least())
		switch score {
		case settledScore:
			s.blame.add(c.cell)
			return c, true
		case idleScore:
			s.blame.excuse(c.cell)
		}
		if score > bestScore {
			best = c
			bestScore = score
		}
	}
	return best, false
}

const (
	settledScore = 0
	idleScore    = 1 // neither branch has less to spare
)

// score tightens both branches of a choice. It is a product, which favours a choice
// that costs something either way.
func (s *edgeSearch) score(p *edgePuzzle, c *choice, spare int) int {
	first := *p
	second := *p
	c.takeFirst(&first)
	c.takeSecond(&second)
	firstSpare := s.tighten(&first).least()
	if firstSpare < 0 {
		*p = second
		return settledScore
	}
	secondSpare := s.tighten(&second).least()
	if secondSpare < 0 {
		*p = first
		return settledScore
	}
	return (idleScore + 4*max(spare-firstSpare, 0)) * (idleScore + 4*max(spare-secondSpare, 0))
}
