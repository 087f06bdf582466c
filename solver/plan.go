package solver

import (
	"math/bits"
	"slices"
)

// A plan lays out a sweep in one direction: the open cells in order, and a
// lower bound on what the rest of the maze costs from each frontier.
//
// A walk's cost counts free cells of the head's colour, which fixes its length:
// those that it leaves out if T is long, and those that it takes if T is short.
// So the cost wanted is at most a quarter of the cells, and a set of costs fits
// in a word.
//
// The bound is the least cost of a walk together with any loops beside it. That
// needs to know only which edges cross the frontier, not how they are joined, so
// it is a small table. It is sound because a walk alone is one such choice.
type plan struct {
	cells  []planCell
	bounds []uint8 // a run for each frontier, indexed by edgeMask
	target int     // the cost of a walk of exactly T moves
}

// An edgeMask has a bit for each edge of the maze that the frontier cuts, set if
// the walk takes it. Edges that walls block have no bit. The bits are a queue: a
// cell takes its edges off the top, puts its edge down at the bottom, and its edge
// to the right, which the next cell takes, back on top.
//
//	before a cell:  left, up, other edges…
//	after it:       right, other edges…, down
type edgeMask uint32

// A planCell is an open cell, with its edges and costs in one direction.
type planCell struct {
	col                int
	startsRow          bool
	terminal           bool
	edgesIn            uint8 // how many edges come from passed cells
	down, right        uint8 // 1 where there is an edge to an open cell
	otherEdges         uint8 // how many edges the frontier cuts that are not this cell's
	takeCost, skipCost uint8 // of taking the cell, and of leaving it out
	skipRestCost       int   // the cost of skipping every later cell
	boundsStart        int   // where the bounds start for the frontier after this cell
}

// directions is how many ways a sweep can go: down, up, right and left.
const directions = 4

// orientedRows returns the rows of a wideBoard as a sweep in that direction meets them.
func orientedRows(x wideBoard, direction int) rowMasks {
	if direction >= 2 {
		x = x.transposed()
	}
	rows := x.rows()
	if direction%2 == 1 {
		slices.Reverse(rows[:])
	}
	return rows
}

// edgeMasks estimates how many edge masks there are at a typical cell of the narrower
// sweep. A table of bounds has that many for each cell, and states grow with them.
func (p *widePuzzle) edgeMasks() int {
	open := p.free.or(p.head).or(p.door)
	return min(sweepSize(open, wideBoard{}, 0), sweepSize(open, wideBoard{}, 2)) / open.count()
}

// bestDirection returns the direction in which a sweep is likely to cost least.
func (p *widePuzzle) bestDirection() int {
	ends := p.head.or(p.door)
	var sizes [directions]int
	for direction := range sizes {
		sizes[direction] = sweepSize(p.free.or(ends), ends, direction)
	}
	return slices.Index(sizes[:], slices.Min(sizes[:]))
}

// sweepSize guesses at the cost of a sweep. It adds up the edge masks at each cell, and
// counts them more often after each of ends, since those multiply the states.
func sweepSize(open, ends wideBoard, direction int) (size int) {
	rows := orientedRows(open, direction)
	endRows := orientedRows(ends, direction)
	weight := 1
	for row, cells := range rows[:len(rows)-1] {
		weight += 2 * bits.OnesCount16(endRows[row])
		size += weight * bits.OnesCount16(cells) << (bits.OnesCount16(cells&rows[row+1]) + 1)
	}
	return size
}

// build lists the cells, and reports whether their bounds fit into maxBytes.
func (pl *plan) build(p *widePuzzle, direction, maxBytes int) bool {
	ends := orientedRows(p.head.or(p.door), direction)
	open := orientedRows(p.free.or(p.head).or(p.door), direction)
	counted := orientedRows(p.free.and(p.head.colour()), direction)
	skipped, _ := p.spareCells()
	taken := (p.moves - 1) / 2
	pl.target = min(skipped, taken)
	pl.cells = pl.cells[:0]
	size := 0
	var cut uint8 // how many edges the frontier cuts
	for row, cells := range open {
		var above, below uint16
		if row > 0 {
			above = open[row-1]
		}
		if row < MaxGridSide-1 {
			below = open[row+1]
		}
		for left := cells; left != 0; left &= left - 1 {
			col := bits.TrailingZeros16(left)
			has := func(row uint16) uint8 { return uint8(row >> col & 1) }
			s := planCell{
				col:         col,
				startsRow:   left == cells,
				terminal:    has(ends[row]) == 1,
				edgesIn:     has(cells<<1) + has(above),
				down:        has(below),
				right:       has(cells >> 1),
				boundsStart: size,
			}
			if skipped <= taken {
				s.skipCost = has(counted[row])
			} else {
				s.takeCost = has(counted[row])
			}
			s.otherEdges = cut - s.edgesIn
			cut = s.otherEdges + s.down + s.right
			size += 1<<cut + boundsPadding
			pl.cells = append(pl.cells, s)
		}
	}
	for i := len(pl.cells) - 1; i > 0; i-- {
		pl.cells[i-1].skipRestCost = pl.cells[i].skipRestCost + int(pl.cells[i].skipCost)
	}
	if size > maxBytes {
		return false
	}
	pl.bounds = withRoom(pl.bounds, size, maxBytes)[:size]
	pl.computeBounds()
	return true
}
