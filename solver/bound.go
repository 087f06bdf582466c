package solver

import "encoding/binary"

// packedBounds holds eight bounds, a byte each, so that they are worked on at once.
// None passes unreachable.
type packedBounds uint64

const (
	ones packedBounds = 0x0101010101010101
	// unreachable is above every target, which is at most half the free cells of a
	// colour. It is a power of two, so one bit shows it.
	unreachableBit = 6
	unreachable    = ones << unreachableBit
	// boundsPadding is the room after each frontier's bounds, so that a few can be read
	// and written as packedBounds. What lands there never reaches a lower byte.
	boundsPadding = 16
)

func minBytes(a, b packedBounds) packedBounds {
	notLess := ((a | ones<<7) - b) & (ones << 7)
	return a ^ (a^b)&(notLess-notLess>>7)
}

// plus adds costs of 0 or 1, except to what is unreachable.
func (l packedBounds) plus(costs packedBounds) packedBounds { return l + costs&^(l>>unreachableBit) }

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
	pl.bounds[pl.cells[len(pl.cells)-1].boundsStart] = 0
	for i := len(pl.cells) - 1; i > 0; i-- {
		s := &pl.cells[i]
		s.computeBoundsBefore(pl.bounds[pl.cells[i-1].boundsStart:s.boundsStart], pl.bounds[s.boundsStart:])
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
		unentered := minBytes(none.plus(skip), two.plus(take))
		enteredOnce := one.plus(take)
		enteredTwice := none.plus(take)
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
