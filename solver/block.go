package solver

// A blockFinder finds the cells that some walk from head to door can use. Join
// the two by an extra edge, and each walk becomes a cycle through that edge, so
// those cells are its biconnected block (Hopcroft and Tarjan, 1973).
type blockFinder struct {
	open  [areaSide]uint16
	order [areaSide][areaSide]uint8                     // in which the cells were reached, from 1
	kept  [areaSide * areaSide]struct{ row, col uint8 } // a stack, of height nKept
	nKept int
	seen  uint8
}

// dropAllPockets is dropPockets for every pocket, however deep it lies.
func (p *widePuzzle) dropAllPockets() {
	f := blockFinder{open: p.free.or(p.head).or(p.door).rows(), seen: 1}
	head := p.head.cell()
	door := p.door.cell()
	f.order[head.Row][head.Col] = 1
	f.visit(door.Row, door.Col)
	var block [areaSide]uint16
	for _, c := range f.kept[:f.nKept] {
		block[c.row] |= 1 << c.col
	}
	p.free = p.free.and(areaOf(&block))
}

// visit returns the earliest cell that the search's subtree at this one touches.
func (f *blockFinder) visit(row, col int) (earliest uint8) {
	f.seen++
	own := f.seen
	f.order[row][col] = own
	f.kept[f.nKept].row = uint8(row)
	f.kept[f.nKept].col = uint8(col)
	f.nKept++
	earliest = own
	for _, next := range [...]Cell{{row - 1, col}, {row + 1, col}, {row, col - 1}, {row, col + 1}} {
		if uint(next.Row)|uint(next.Col) >= areaSide || f.open[next.Row]>>next.Col&1 == 0 {
			continue
		}
		touched := f.order[next.Row][next.Col]
		if touched == 0 {
			before := f.nKept
			touched = f.visit(next.Row, next.Col)
			if touched >= own { // the subtree hangs by this cell alone
				f.nKept = before
			}
		}
		earliest = min(earliest, touched)
	}
	return earliest
}
