package solver

// A blockFinder finds the cells that some walk from head to door can use. Join
// the two by an extra edge, and each walk becomes a cycle through that edge, so
// those cells are its biconnected block (Hopcroft and Tarjan, 1973).
type blockFinder struct {
	graph
	order   [maxGridCells]uint16 // in which the cells were reached, from 1
	stack   [maxGridCells]vertex // the cells of the block so far
	height  int
	visited uint16
}

// block returns the cells that lie on some walk from head to door along edges, and
// the two ends.
func block(edges *edgeSet, head, door wideBoard) wideBoard {
	f := blockFinder{graph: graphOf(edges), visited: 1}
	f.order[vertexOf(head)] = 1
	f.visit(vertexOf(door))
	var rows rowMasks
	for _, cell := range f.stack[:f.height] {
		rows[cell/MaxGridSide] |= 1 << (cell % MaxGridSide)
	}
	return wideBoardOf(&rows).or(head)
}

// visit searches depth first from a cell, and returns its low-link: the earliest
// visited cell that its subtree touches.
func (f *blockFinder) visit(cell vertex) (lowLink uint16) {
	f.visited++
	own := f.visited
	f.order[cell] = own
	f.stack[f.height] = cell
	f.height++
	lowLink = own
	for exits := f.exits(cell); exits != 0; exits &= exits - 1 {
		next := cell.through(exits)
		touched := f.order[next]
		if touched == 0 {
			before := f.height
			touched = f.visit(next)
			if touched >= own { // this cell is an articulation point above that subtree
				f.height = before
			}
		}
		lowLink = min(lowLink, touched)
	}
	return lowLink
}
