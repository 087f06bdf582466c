package solver

// An edgePuzzle is a puzzle with some decisions made about its cells and edges.
type edgePuzzle struct {
	cells    wideBoard // those that a walk may still use, with its ends
	required wideBoard // those that it must use
	ends     wideBoard
	forced   edgeSet // the edges that it must use
	open     edgeSet // those that are not decided
	matching edgeSet // see matching.go
}

func newEdgePuzzle(p *widePuzzle) edgePuzzle {
	ends := p.head.or(p.door)
	cells := p.free.or(ends)
	open := edgesWithin(cells)
	// Straight rows give most cells their two edges at once.
	return edgePuzzle{cells: cells, required: ends, ends: ends, open: open, matching: edgeSet{across: open.across}}
}

// possible returns the edges that a walk may still use.
func (p *edgePuzzle) possible() edgeSet {
	edges := p.open
	edges.add(&p.forced)
	return edges
}

// pathEnds returns the cells that need exactly one more edge: those where the paths of
// forced edges stop, and an end of the walk that has none.
func (p *edgePuzzle) pathEnds() wideBoard {
	entered, full, _ := p.forced.degrees(p.ends)
	return entered.andNot(full)
}

// force decides that the walk uses some open edges.
func (p *edgePuzzle) force(edges *edgeSet) {
	p.forced.add(edges)
	p.open.remove(edges)
}

// propagateDegrees draws the consequences of the decisions, and reports whether they are
// consistent. Each is sound because a walk has two edges at every cell that it uses:
//
//   - a cell with fewer than two edges left is not used;
//   - a cell with a forced edge is used, and one with two has no other;
//   - a required cell with just two edges left uses both.
func (p *edgePuzzle) propagateDegrees() bool {
	for {
		entered, full, overfull := p.forced.degrees(p.ends)
		p.required = p.required.or(entered)
		before := p.open
		stillOpen := edgesWithin(p.cells.andNot(full))
		p.open.keep(&stillOpen)

		possible := p.possible()
		_, two, three := possible.degrees(p.ends)
		dead := p.cells.andNot(two)
		p.cells = p.cells.and(two)
		if !overfull.or(p.required.andNot(p.cells)).isEmpty() {
			return false
		}
		needed := edgesAt(p.required.andNot(three))
		needed.keep(&p.open)
		p.force(&needed)
		if dead.isEmpty() && p.open == before {
			return true
		}
	}
}

// dropPockets drops the cells that lie on no walk from head along the edges that are
// left, and reports whether there were any.
func (p *edgePuzzle) dropPockets(head wideBoard) bool {
	possible := p.possible()
	before := p.cells
	p.cells = p.cells.and(block(&possible, head, p.ends.andNot(head)))
	return p.cells != before
}
