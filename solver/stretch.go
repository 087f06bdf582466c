package solver

// An edgeWalk is a walk held as its edges, so that every part of it can be reshaped
// at once. Stretching one proves most YES cases without any search.
//
// A detour swaps which sides of a 2×2 square are edges, and is two moves longer. The
// square is named by its top left cell.
//
//	a─b      a b
//	     →   │ │
//	. .      c─d
type edgeWalk struct {
	across, down uint64 // the cells with an edge to the east, and to the south
	free         uint64 // the cells that the walk could still take
}

// toggle swaps the sides of squares, and which of changed are free.
func (r edgeWalk) toggle(squares, changed uint64) edgeWalk {
	return edgeWalk{
		across: r.across ^ (squares | squares<<8),
		down:   r.down ^ (squares | squares<<1),
		free:   r.free ^ changed,
	}
}

// addDetours replaces edges with three-move detours to the south, east, north and
// west, wherever there is room. Of squares that would take the same cell, only the
// first does.
func (r edgeWalk) addDetours() edgeWalk {
	q := r.across & (r.free >> 8) & (r.free >> 9)
	q &^= q << 1
	r = r.toggle(q, q<<8|q<<9)

	q = r.down & (r.free >> 1) & (r.free >> 9) &^ lastCol
	q &^= q << 8
	r = r.toggle(q, q<<1|q<<9)

	q = r.across >> 8 & r.free & (r.free >> 1)
	q &^= q << 1
	r = r.toggle(q, q|q<<1)

	q = west(r.down) & r.free & (r.free >> 8)
	q &^= q << 8
	return r.toggle(q, q|q<<8)
}

// stretch lengthens a shortest walk, and returns its cells once it has p.moves
// or more, or will grow no further. Each detour adds two moves and is valid
// without the others, so every smaller length of the same parity has a walk too.
func (p puzzle) stretch(walk uint64) uint64 {
	// Two cells of a shortest walk that touch are consecutive, or there would be a shorter one.
	r := edgeWalk{across: walk & west(walk), down: walk & (walk >> 8), free: p.free &^ walk}
	open := p.free | walk
	for {
		before := r.free
		r = r.addDetours()
		walk = open &^ r.free
		if count(walk) > p.moves || r.free == before {
			return walk
		}
	}
}
