package solver

import "math/bits"

// A frontierState says how a partial walk crosses the frontier, the line between
// the cells that a sweep has passed and those to come. It is also known as a
// broken profile. The line has a slot under each column and one, at the step,
// left of the next cell. Each slot takes two bits.
//
//	        ┌─3───4─      The next cell, *, is entered through slots 2 and 3.
//	        2 *           It leaves by the same numbers: 2 down, and 3 right.
//	─0───1──┘
//
// Pieces of a walk cannot cross, so the two ends of each nest like brackets.
type frontierState uint64

const (
	noEdge   frontierState = iota
	leftEnd                // the left end of a piece
	rightEnd               // the right end of a piece
	loneEnd                // the end of the piece that begins at the head or the door
)

// slotBits has the low bit of each slot.
const slotBits frontierState = 0x5555555555555555

func (p frontierState) at(slot int) frontierState { return p >> (uint(2*slot) % 64) & 3 }

func (p frontierState) with(slot int, end frontierState) frontierState {
	shift := uint(2*slot) % 64
	return p&^(3<<shift) | end<<shift
}

// brackets returns the low bit of each slot that holds a leftEnd or a rightEnd.
func (p frontierState) brackets() uint64 { return uint64((p ^ p>>1) & slotBits) }

// closing returns the slot of the first rightEnd after slot that no leftEnd after slot opens.
func (p frontierState) closing(slot int) int {
	rest := p.brackets() &^ (4<<(uint(2*slot)%64) - 1)
	for depth := 1; depth > 0; rest &= rest - 1 {
		slot = bits.TrailingZeros64(rest) / 2
		depth += 3 - 2*int(p.at(slot)) // 1 for a leftEnd, and -1 for a rightEnd
	}
	return slot
}

// opening is the mirror image of closing.
func (p frontierState) opening(slot int) int {
	for depth := 1; depth > 0; {
		slot = (bits.Len64(p.brackets()&(1<<(uint(2*slot)%64)-1)) - 1) / 2
		depth -= 3 - 2*int(p.at(slot))
	}
	return slot
}

// join returns the state after two ends, not both lone, have met at the cell in col. Their
// slots must already be empty. It fails if they are the ends of one piece, and close a loop.
func (p frontierState) join(col int, left, up frontierState) (_ frontierState, ok bool) {
	switch {
	case left == leftEnd && up == rightEnd:
		return p, false
	case left == rightEnd && up == leftEnd:
		return p, true
	// Otherwise they are alike or one is lone, and left|up is what a far end becomes.
	case left == leftEnd || up == leftEnd:
		return p.with(p.closing(col), left|up), true
	}
	return p.with(p.opening(col), left|up), true
}
