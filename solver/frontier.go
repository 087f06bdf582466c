package solver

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
// 32 bits serve up to 15 columns.
type frontierState uint32

const (
	noEdge   frontierState = iota
	leftEnd                // the left end of a piece
	rightEnd               // the right end of a piece
	loneEnd                // the end of the piece that begins at the head or the door

	finished   frontierState = 1<<32 - 1 // the walk is whole, and takes no more cells
	impossible frontierState = 1<<32 - 2
)

func (p frontierState) at(slot int) frontierState { return p >> (2 * slot) & 3 }

func (p frontierState) with(slot int, end frontierState) frontierState {
	return p&^(3<<(2*slot)) | end<<(2*slot)
}

// partner returns the slot that holds the other end of the piece in slot.
func (p frontierState) partner(slot int) int {
	own := p.at(slot)
	direction := 1
	if own == rightEnd {
		direction = -1
	}
	for depth := 1; depth > 0; {
		slot += direction
		switch p.at(slot) {
		case own:
			depth++
		case leftEnd + rightEnd - own: // the opposite bracket
			depth--
		}
	}
	return slot
}

// take returns the states that follow when the walk takes the cell in col.
// A terminal, the head or the door, has one edge, and acts as if a loneEnd came in.
func (p frontierState) take(col int, terminal bool) (first, second frontierState) {
	if p == finished {
		return impossible, impossible
	}
	left, up := p.at(col), p.at(col+1)
	rest := p.with(col, noEdge).with(col+1, noEdge)
	if terminal {
		switch noEdge {
		case left:
			left = loneEnd
		case up:
			up = loneEnd
		default:
			return impossible, impossible
		}
	}
	switch {
	case left == noEdge && up == noEdge:
		return rest.with(col, leftEnd).with(col+1, rightEnd), impossible
	case left == noEdge || up == noEdge:
		return rest.with(col, left|up), rest.with(col+1, left|up)
	case left == loneEnd && up == loneEnd && rest == 0:
		return finished, impossible
	case left == loneEnd && up == loneEnd, left == leftEnd && up == rightEnd: // a stray piece, or a loop
		return impossible, impossible
	case left == rightEnd && up == leftEnd:
		return rest, impossible
	case left == loneEnd, left == leftEnd && up == leftEnd:
		return rest.with(p.partner(col+1), left), impossible
	default:
		return rest.with(p.partner(col), up), impossible
	}
}

// skip returns the state that follows when the walk leaves out the cell in col.
func (p frontierState) skip(col int) frontierState {
	if p != finished && p.at(col)|p.at(col+1) != noEdge {
		return impossible
	}
	return p
}

// appendStates appends every state that extends p by the given number of slots,
// from right to left. unopened counts the pieces that await their left end, and
// loneEnds how many more slots may hold a loneEnd.
func appendStates(all []frontierState, p frontierState, slots, unopened, loneEnds int) []frontierState {
	if unopened < 0 || unopened > slots || loneEnds < 0 {
		return all
	}
	if slots == 0 {
		return append(all, p)
	}
	all = appendStates(all, p<<2, slots-1, unopened, loneEnds)
	all = appendStates(all, p<<2|leftEnd, slots-1, unopened-1, loneEnds)
	all = appendStates(all, p<<2|rightEnd, slots-1, unopened+1, loneEnds)
	return appendStates(all, p<<2|loneEnd, slots-1, unopened, loneEnds-1)
}

const (
	edgeDown = 1 << iota
	edgeRight
)

// edges returns the edges that leave the cell in col, just passed.
func (p frontierState) edges(col int) (edges uint8) {
	if p == finished {
		return 0
	}
	if p.at(col) != noEdge {
		edges |= edgeDown
	}
	if p.at(col+1) != noEdge {
		edges |= edgeRight
	}
	return edges
}
