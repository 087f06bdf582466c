package solver

import (
	"encoding/binary"
	"slices"
)

// lanes holds eight bounds, a byte each, so that they are worked on at once.
// Each stays below 128.
type lanes uint64

const (
	ones lanes = 0x0101010101010101
	// unreachable is above every target, and stays below 128 if a cost is added for
	// each cell of one colour: at 12×12 those are 36 and 72.
	unreachable = 48 * ones
	// overrun is the room after each frontier's bounds, so that a few can be read
	// and written as whole lanes. What lands there never reaches a lower byte.
	overrun = 16
)

func least(a, b lanes) lanes {
	notLess := ((a | ones<<7) - b) & (ones << 7)
	return a ^ (a^b)&(notLess-notLess>>7)
}

func loadLanes(bounds []uint8) lanes { return lanes(binary.LittleEndian.Uint64(bounds)) }

func (l lanes) store(bounds []uint8) { binary.LittleEndian.PutUint64(bounds, uint64(l)) }

// evens packs the even bytes into the low half.
func (l lanes) evens() lanes {
	l &= 0x00FF00FF00FF00FF
	l = (l | l>>8) & 0x0000FFFF0000FFFF
	return (l | l>>16) & 0xFFFFFFFF
}

// bound fills in a plan's bounds, from the last cell back.
func (pl *plan) bound() {
	last := pl.stops[len(pl.stops)-1].from
	pl.bounds = slices.Grow(pl.bounds[:0], last+1+overrun)[:last+1+overrun]
	pl.bounds[last] = 0
	for i := len(pl.stops) - 1; i > 0; i-- {
		s := &pl.stops[i]
		previous := &pl.stops[i-1]
		previous.idle = s.idle + int(s.skip)
		s.boundBefore(pl.bounds[previous.from:s.from], pl.bounds[s.from:])
	}
}

// boundBefore derives the bounds before a cell from those after it. A free cell
// has two edges or none, and a terminal has one.
func (s *stop) boundBefore(before, after []uint8) {
	run := 1 << s.bystanders
	take := lanes(s.take) * ones
	skip := lanes(s.skip) * ones
	for i := 0; i < run; i += 8 {
		// The least cost with none, one and two of the edges that go on.
		none, one := s.byEdgeDown(after, i)
		two := unreachable
		if s.right == 1 {
			var rightAlone lanes
			rightAlone, two = s.byEdgeDown(after, run+i)
			one = least(one, rightAlone)
		}
		// The same by the edges that come in.
		unentered := least(none+skip, two+take)
		enteredOnce := one + take
		enteredTwice := none + take
		if s.terminal {
			unentered = one
			enteredOnce = none
			enteredTwice = unreachable
		}
		unentered.store(before[i:])
		if s.ins > 0 {
			enteredOnce.store(before[run+i:])
		}
		if s.ins > 1 {
			enteredOnce.store(before[2*run+i:])
			enteredTwice.store(before[3*run+i:])
		}
	}
}

// byEdgeDown returns the bounds of eight crossings from the ith, without the
// cell's edge down and with it.
func (s *stop) byEdgeDown(after []uint8, i int) (without, with lanes) {
	if s.down == 0 {
		return loadLanes(after[i:]), unreachable
	}
	low := loadLanes(after[2*i:])
	high := loadLanes(after[2*i+8:])
	return low.evens() | high.evens()<<32, (low >> 8).evens() | (high>>8).evens()<<32
}
