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

// A crossing has a bit for each edge of the maze that the frontier cuts, from the
// left, set if the walk takes it. Edges that walls block have no bit.
type crossing uint32

// A stop is an open cell.
type stop struct {
	col        int
	startsRow  bool
	terminal   bool
	exits      uint8 // edgeDown and edgeRight, where they lead to an open cell
	at         uint8 // the bit of a crossing where the cell's edges start
	ins, outs  uint8 // how many edges come from passed cells, and how many go on
	take, skip uint8 // the cost of each
	idle       int   // the cost of skipping every later cell
	from, to   int   // the run of bounds for the frontier after this cell
}

// unreachable is a bound above every target. Adding a cost for each cell of one
// colour cannot overflow it.
const unreachable = 127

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
				exits:     has(below)*edgeDown | has(cells>>1)*edgeRight,
				at:        uint8(bits.OnesCount16(cells &^ left & below)),
				ins:       has(cells<<1) + has(above),
				outs:      has(below) + has(cells>>1),
				from:      size,
			}
			if skipped <= taken {
				s.skip = has(counted[row])
			} else {
				s.take = has(counted[row])
			}
			cut += s.outs - s.ins
			size += 1 << cut
			s.to = size
			pl.stops = append(pl.stops, s)
		}
	}
	return size
}

// bound fills in the bounds, from the last cell back.
func (pl *plan) bound() {
	size := pl.stops[len(pl.stops)-1].to
	pl.bounds = slices.Grow(pl.bounds[:0], size)[:size]
	pl.bounds[size-1] = 0
	for i := len(pl.stops) - 1; i > 0; i-- {
		s := &pl.stops[i]
		previous := &pl.stops[i-1]
		previous.idle = s.idle + int(s.skip)
		s.boundBefore(pl.bounds[previous.from:previous.to], pl.bounds[s.from:s.to])
	}
}

// boundBefore derives the bounds before a cell from those after it. A free cell
// has two edges or none, and a terminal has one.
func (s *stop) boundBefore(before, after []uint8) {
	run := 1 << s.at // crossings that differ only left of the cell lie together
	for high := range len(after) >> (s.at + s.outs) {
		in := before[high<<(s.at+s.ins):]
		out := after[high<<(s.at+s.outs):]
		for low := range run {
			// The least cost with none, one and two of the edges that go on.
			var one, two uint8 = unreachable, unreachable
			none := out[low]
			if s.outs > 0 {
				one = out[low+run]
			}
			if s.outs > 1 {
				one = min(one, out[low+2*run])
				two = out[low+3*run]
			}
			// The same by the edges that come in.
			unentered := min(none+s.skip, two+s.take)
			enteredOnce := one + s.take
			enteredTwice := none + s.take
			if s.terminal {
				unentered = one
				enteredOnce = none
				enteredTwice = unreachable
			}
			in[low] = unentered
			if s.ins > 0 {
				in[low+run] = enteredOnce
			}
			if s.ins > 1 {
				in[low+2*run] = enteredOnce
				in[low+3*run] = enteredTwice
			}
		}
	}
}
