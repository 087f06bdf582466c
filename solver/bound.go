package solver

import (
	"encoding/binary"
	"slices"
)

// packedBounds holds eight bounds, a byte each, so that they are worked on at once.
// Each stays below 128.
type packedBounds uint64

const (
	ones packedBounds = 0x0101010101010101
	// unreachable is above every target, and stays below 128 if a cost is added for
	// each cell of one colour: at 12×12 those are 36 and 72.
	unreachable = 48 * ones
	// overrun is the room after each frontier's bounds, so that a few can be read
	// and written as packedBounds. What lands there never reaches a lower byte.
	boundsPadding = 16
)

func minBytes(a, b packedBounds) packedBounds {
	notLess := ((a | ones<<7) - b) & (ones << 7)
	return a ^ (a^b)&(notLess-notLess>>7)
}

func loadBounds(bounds []uint8) packedBounds { return packedBounds(binary.LittleEndian.Uint64(bounds)) }

func (l packedBounds) store(bounds []uint8) { binary.LittleEndian.PutUint64(bounds, uint64(l)) }

// evenBytes packs the even bytes into the low half.
func (l packedBounds) evenBytes() packedBounds {
	l &= 0x00FF00FF00FF00FF
	l = (l | l>>8) & 0x0000FFFF0000FFFF
	return (l | l>>16) & 0xFFFFFFFF
}

// computeBounds fills in a plan's bounds, from the last cell back.
func (pl *plan) computeBounds() {
	last := pl.cells[len(pl.cells)-1].boundsStart
	pl.bounds = slices.Grow(pl.bounds[:0], last+1+boundsPadding)[:last+1+boundsPadding]
	pl.bounds[last] = 0
	for i := len(pl.cells) - 1; i > 0; i-- {
		s := &pl.cells[i]
		previous := &pl.cells[i-1]
		previous.skipRestCost = s.skipRestCost + int(s.skipCost)
		s.computeBoundsBefore(pl.bounds[previous.boundsStart:s.boundsStart], pl.bounds[s.boundsStart:])
	}
}

// computeBoundsBefore derives the bounds before a cell from those after it. A free cell
// has two edges or none, and a terminal has one.
func (s *planCell) computeBoundsBefore(before, after []uint8) {
	size := 1 << s.otherEdges
	take := packedBounds(s.takeCost) * ones
	skip := packedBounds(s.skipCost) * ones
	for i := 0; i < size; i += 8 {
		// The least cost with none, one and two of the edges that go on.
		none, one := s.byEdgeDown(after, i)
		two := unreachable
		if s.right == 1 {
			var rightAlone packedBounds
			rightAlone, two = s.byEdgeDown(after, size+i)
			one = minBytes(one, rightAlone)
		}
		// The same by the edges that come in.
		unentered := minBytes(none+skip, two+take)
		enteredOnce := one + take
		enteredTwice := none + take
		if s.terminal {
			unentered = one
			enteredOnce = none
			enteredTwice = unreachable
		}
		unentered.store(before[i:])
		if s.edgesIn > 0 {
			enteredOnce.store(before[size+i:])
		}
		if s.edgesIn > 1 {
			enteredOnce.store(before[2*size+i:])
			enteredTwice.store(before[3*size+i:])
		}
	}
}

// byEdgeDown returns the bounds of eight edge masks from the ith, without the
// cell's edge down and with it.
func (s *planCell) byEdgeDown(after []uint8, i int) (without, with packedBounds) {
	if s.down == 0 {
		return loadBounds(after[i:]), unreachable
	}
	low := loadBounds(after[2*i:])
	high := loadBounds(after[2*i+8:])
	return low.evenBytes() | high.evenBytes()<<32, (low >> 8).evenBytes() | (high>>8).evenBytes()<<32
}
