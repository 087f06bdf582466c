package solver

import (
	"math/bits"
	"slices"
)

// A plan lays out a wide sweep in one direction: the open cells in order, and a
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
	stops  []stop
	bounds []uint8 // a run for each frontier, by its crossing
	target int     // the cost of a walk of exactly T moves
}

// A crossing has a bit for each edge of the maze that the frontier cuts, set if
// the walk takes it. Edges that walls block have no bit. The bits are a queue: a
// cell takes its edges off the top, puts its edge down at the bottom, and its edge
// to the right, which the next cell takes, back on top.
//
//	before a cell:  left, up, bystanders…
//	after it:       right, bystanders…, down
type crossing uint32

// A stop is an open cell.
type stop struct {
	col         int
	startsRow   bool
	terminal    bool
	ins         uint8 // how many edges come from passed cells
	down, right uint8 // 1 where there is an edge to an open cell
	bystanders  uint8 // how many edges the frontier cuts that are not this cell's
	take, skip  uint8 // the cost of each
	idle        int   // the cost of skipping every later cell
	from        int   // where the bounds start for the frontier after this cell
}

// directions is how many ways a sweep can go: down, up, right and left.
const directions = 4

// turned returns the rows of an area as a sweep in that direction meets them.
func turned(x area, direction int) [areaSide]uint16 {
	rows := x.rows()
	if direction >= 2 {
		var cols [areaSide]uint16
		for row, cells := range rows {
			for ; cells != 0; cells &= cells - 1 {
				cols[bits.TrailingZeros16(cells)] |= 1 << row
			}
		}
		rows = cols
	}
	if direction%2 == 1 {
		slices.Reverse(rows[:])
	}
	return rows
}

// lay lists the stops, and returns the size of the table of bounds, which also
// tells how dear the sweep is likely to be.
func (pl *plan) lay(p *widePuzzle, direction int) (size int) {
	ends := turned(p.head.or(p.door), direction)
	open := turned(p.free.or(p.head).or(p.door), direction)
	counted := turned(p.free.and(p.head.colour()), direction)
	skipped, _ := p.spare()
	taken := (p.moves - 1) / 2
	pl.target = min(skipped, taken)
	pl.stops = pl.stops[:0]
	pl.bounds = pl.bounds[:0]
	var cut uint8 // how many edges the frontier cuts
	for row, cells := range open {
		var above, below uint16
		if row > 0 {
			above = open[row-1]
		}
		if row < areaSide-1 {
			below = open[row+1]
		}
		for left := cells; left != 0; left &= left - 1 {
			col := bits.TrailingZeros16(left)
			has := func(row uint16) uint8 { return uint8(row >> col & 1) }
			s := stop{
				col:       col,
				startsRow: left == cells,
				terminal:  has(ends[row]) == 1,
				ins:       has(cells<<1) + has(above),
				down:      has(below),
				right:     has(cells >> 1),
				from:      size,
			}
			if skipped <= taken {
				s.skip = has(counted[row])
			} else {
				s.take = has(counted[row])
			}
			s.bystanders = cut - s.ins
			cut = s.bystanders + s.down + s.right
			size += 1<<cut + overrun
			pl.stops = append(pl.stops, s)
		}
	}
	return size
}
