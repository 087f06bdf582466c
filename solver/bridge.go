package solver

// A bridgeFinder finds the bridges among the open edges: those that alone join a region
// to the rest.
type bridgeFinder struct {
	graph
	odd          rowMasks // the cells that need exactly one more edge
	order        [maxGridCells]uint16
	visited      uint16
	used, unused edgeSet // the bridges found
}

// decideBridges forces or bans each bridge, and reports whether the decisions so far
// can be met. It is sound because an edge has two ends: a region with an odd number of
// cells that need one more edge must send an odd number of edges out.
func (p *edgePuzzle) decideBridges() bool {
	odd := p.pathEnds()
	f := bridgeFinder{graph: graphOf(&p.open), odd: odd.rows()}
	for ; !odd.isEmpty(); odd = odd.andNot(odd.lowest()) {
		cell := vertexOf(odd.lowest())
		if f.order[cell] != 0 {
			continue
		}
		_, isOdd := f.visit(cell, cell)
		if isOdd {
			return false
		}
	}
	p.force(&f.used)
	p.open.remove(&f.unused)
	return true
}

// visit searches depth first from a cell. It returns the earliest visited cell that its
// subtree touches other than by the edge from parent, and whether the subtree is odd.
func (f *bridgeFinder) visit(cell, parent vertex) (lowLink uint16, isOdd bool) {
	f.visited++
	own := f.visited
	f.order[cell] = own
	lowLink = own
	isOdd = cell.bitIn(&f.odd) != 0
	for exits := f.exits(cell); exits != 0; exits &= exits - 1 {
		next := cell.through(exits)
		if next == parent {
			continue
		}
		touched := f.order[next]
		if touched == 0 {
			var isOddBeyond bool
			touched, isOddBeyond = f.visit(next, cell)
			isOdd = isOdd != isOddBeyond
			if touched > own {
				f.record(cell, next, isOddBeyond)
			}
		}
		lowLink = min(lowLink, touched)
	}
	return lowLink, isOdd
}

func (f *bridgeFinder) record(from, to vertex, isUsed bool) {
	edge := edgesWithin(from.board().or(to.board()))
	if isUsed {
		f.used.add(&edge)
	} else {
		f.unused.add(&edge)
	}
}
