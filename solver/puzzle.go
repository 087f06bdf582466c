package solver

// A puzzle is what is left of a case: find a walk from head, the dog's current
// cell, to door in exactly moves moves, through free cells. Its methods are the
// pruning rules that the engines share.
type puzzle struct {
	free       uint64 // holds neither head nor door
	head, door uint64
	moves      int
}

// step returns what is left after a move to the free cell next.
func (p puzzle) step(next uint64) puzzle {
	return puzzle{free: p.free &^ next, head: next, door: p.door, moves: p.moves - 1}
}

// reversed swaps the ends. The answer is the same, since a walk can be reversed.
func (p puzzle) reversed() puzzle {
	return puzzle{free: p.free, head: p.door, door: p.head, moves: p.moves}
}

// choices returns the free cells beside the head.
func (p puzzle) choices() uint64 { return neighbours(p.head) & p.free }

// countsFit is enoughCells and a check of parity, with one branch, since either would often
// be mispredicted. Parity is sound because every move changes colour: an odd number of moves
// ends on the other colour. A move keeps it true, so it is asked once.
func (p puzzle) countsFit() bool {
	same, other := p.spareCells()
	wrongParity := (count((p.head|p.door)&black) ^ p.moves) & 1
	return same|other|-wrongParity >= 0 // none is negative
}

// spareCells returns how many free cells of the head's colour, and of the other, a
// walk would leave unused. Between its ends the walk has moves-1 cells, which
// alternate, starting with the other colour.
func (p puzzle) spareCells() (same, other int) {
	colour := colourOf(p.head)
	return count(p.free&colour) - (p.moves-1)>>1, count(p.free&^colour) - p.moves>>1
}

// enoughCells is sound because no cell is used twice.
func (p puzzle) enoughCells() bool {
	same, other := p.spareCells()
	return same|other >= 0 // neither is negative
}

// withoutDeadEnds returns the free cells less the last two of every corridor
// that leads nowhere; going on to the end costs more than it saves. It is sound
// because a walk enters and leaves a free cell by two different neighbours.
func (p puzzle) withoutDeadEnds() uint64 {
	free := p.free & withTwoNeighbours(p.free|p.head|p.door)
	return free & withTwoNeighbours(free|p.head|p.door)
}

// afterForcedMoves advances each end while it has just one choice. It is sound
// because every move but the last is to a free cell.
func (p puzzle) afterForcedMoves() puzzle {
	for p.moves > 1 {
		if count(p.choices()) != 1 {
			p = p.reversed()
			if count(p.choices()) != 1 {
				break
			}
		}
		p = p.step(p.choices())
	}
	return p
}

// withoutPockets returns the free cells less every region that lies off the
// given walk from head to door and touches it in at most one cell. It is sound
// because any walk through such a region would enter and leave by that cell.
// Cells that cannot be reached at all go the same way.
func (p puzzle) withoutPockets(walk uint64) uint64 {
	off := p.free &^ walk
	// A region is no pocket if one of its cells has two neighbours on the walk.
	off &^= floodFill(off&withTwoNeighbours(walk), off)
	free := p.free
	for off != 0 {
		region := floodFill(lowest(off), off)
		if count(neighbours(region)&walk) < 2 {
			free &^= region
		}
		off &^= region
	}
	return free
}
