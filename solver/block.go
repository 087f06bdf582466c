package solver

// A blockFinder finds the cells that some walk from head to door can use. Join
// the two by an extra edge, and each walk becomes a cycle through that edge, so
// those cells are its biconnected block (Hopcroft and Tarjan, 1973).
type blockFinder struct {
	open    [wideStride]uint16
	order   [wideStride][wideStride]uint8                     // in which the cells were reached, from 1
	stack   [wideStride * wideStride]struct{ row, col uint8 } // the cells of the block so far
	height  int
	visited uint8
}

// dropAllPockets is dropPockets for every pocket, however deep it lies.
func (p *widePuzzle) dropAllPockets() {
	f := blockFinder{open: p.free.or(p.head).or(p.door).rows(), visited: 1}
	head := p.head.cell()
	door := p.door.cell()
	f.order[head.Row][head.Col] = 1
	f.visit(door.Row, door.Col)
	var block [wideStride]uint16
	for _, c := range f.stack[:f.height] {
		block[c.row] |= 1 << c.col
	}
	p.free = p.free.and(wideBoardOf(&block))
}

// visit searches depth first from a cell, and returns its low-link: the earliest
// visited cell that its subtree touches.
func (f *blockFinder) visit(row, col int) (lowLink uint8) {
	f.visited++
	own := f.visited
	f.order[row][col] = own
	f.stack[f.height].row = uint8(row)
	f.stack[f.height].col = uint8(col)
	f.height++
	lowLink = own
	for _, next := range [...]Cell{{row - 1, col}, {row + 1, col}, {row, col - 1}, {row, col + 1}} {
		if uint(next.Row)|uint(next.Col) >= wideStride || f.open[next.Row]>>next.Col&1 == 0 {
			continue
		}
		touched := f.order[next.Row][next.Col]
		if touched == 0 {
			before := f.height
			touched = f.visit(next.Row, next.Col)
			if touched >= own { // this cell is an articulation point above that subtree
				f.height = before
			}
		}
		lowLink = min(lowLink, touched)
	}
	return lowLink
}
