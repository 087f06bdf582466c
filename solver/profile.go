package solver

// A profile says how a partial walk crosses the line between the cells that a
// sweep has passed and those to come. The line has a slot under each column and
// one, at the step, left of the next cell. Each slot takes two bits.
//
//	        ┌─3───4─      The next cell, *, is entered through slots 2 and 3.
//	        2 *           It leaves by the same numbers: 2 down, and 3 right.
//	─0───1──┘
//
// Pieces of a walk cannot cross, so the two ends of each nest like brackets.
// 32 bits serve up to 15 columns.
type profile uint32

const (
	vacant profile = iota
	opens          // the left end of a piece
	closes         // the right end of a piece
	tail           // the end of the piece that begins at the head or the door

	finished   profile = 1<<32 - 1 // the walk is whole, and takes no more cells
	impossible profile = 1<<32 - 2
)

func (p profile) at(slot int) profile { return p >> (2 * slot) & 3 }

func (p profile) with(slot int, end profile) profile {
	return p&^(3<<(2*slot)) | end<<(2*slot)
}

// partner returns the slot that holds the other end of the piece in slot.
func (p profile) partner(slot int) int {
	own := p.at(slot)
	direction := 1
	if own == closes {
		direction = -1
	}
	for depth := 1; depth > 0; {
		slot += direction
		switch p.at(slot) {
		case own:
			depth++
		case opens + closes - own: // the opposite bracket
			depth--
		}
	}
	return slot
}

// through returns the profiles that follow when the walk takes the cell in col.
// The head or the door, a terminal, has one edge, and acts as if a tail came in.
func (p profile) through(col int, terminal bool) (first, second profile) {
	if p == finished {
		return impossible, impossible
	}
	left, up := p.at(col), p.at(col+1)
	rest := p.with(col, vacant).with(col+1, vacant)
	if terminal {
		switch vacant {
		case left:
			left = tail
		case up:
			up = tail
		default:
			return impossible, impossible
		}
	}
	switch {
	case left == vacant && up == vacant:
		return rest.with(col, opens).with(col+1, closes), impossible
	case left == vacant || up == vacant:
		return rest.with(col, left|up), rest.with(col+1, left|up)
	case left == tail && up == tail && rest == 0:
		return finished, impossible
	case left == tail && up == tail, left == opens && up == closes: // a stray piece, or a loop
		return impossible, impossible
	case left == closes && up == opens:
		return rest, impossible
	case left == tail, left == opens && up == opens:
		return rest.with(p.partner(col+1), left), impossible
	default:
		return rest.with(p.partner(col), up), impossible
	}
}

// past returns the profile that follows when the walk leaves out the cell in col.
func (p profile) past(col int) profile {
	if p != finished && p.at(col)|p.at(col+1) != vacant {
		return impossible
	}
	return p
}

// profiles appends every profile that extends p by the given number of slots,
// from right to left. unopened counts the pieces that await their left end, and
// tails the tails that may still come.
func profiles(all []profile, p profile, slots, unopened, tails int) []profile {
	if unopened < 0 || unopened > slots || tails < 0 {
		return all
	}
	if slots == 0 {
		return append(all, p)
	}
	all = profiles(all, p<<2, slots-1, unopened, tails)
	all = profiles(all, p<<2|opens, slots-1, unopened-1, tails)
	all = profiles(all, p<<2|closes, slots-1, unopened+1, tails)
	return profiles(all, p<<2|tail, slots-1, unopened, tails-1)
}

const (
	edgeDown = 1 << iota
	edgeRight
)

// edges returns the edges that leave the cell in col, just passed.
func (p profile) edges(col int) (edges uint8) {
	if p == finished {
		return 0
	}
	if p.at(col) != vacant {
		edges |= edgeDown
	}
	if p.at(col+1) != vacant {
		edges |= edgeRight
	}
	return edges
}
