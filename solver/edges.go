package solver

// An edgeSet is a set of edges between neighbouring cells.
type edgeSet struct {
	across, down wideBoard // the cells with an edge to the east, and to the south
}

// edgesWithin returns the edges that have both ends in cells.
func edgesWithin(cells wideBoard) edgeSet {
	return edgeSet{across: cells.and(cells.west()), down: cells.and(cells.north())}
}

// edgesAt returns the edges that have an end in cells.
func edgesAt(cells wideBoard) edgeSet {
	return edgeSet{across: cells.or(cells.west()), down: cells.or(cells.north())}
}

// edgesLeaving returns the edges that have just one end in cells.
func edgesLeaving(cells wideBoard) edgeSet {
	return edgeSet{across: cells.xor(cells.west()), down: cells.xor(cells.north())}
}

// The operations work in place, because an edgeSet is too large for registers.

func (e *edgeSet) add(f *edgeSet) {
	e.across = e.across.or(f.across)
	e.down = e.down.or(f.down)
}

func (e *edgeSet) remove(f *edgeSet) {
	e.across = e.across.andNot(f.across)
	e.down = e.down.andNot(f.down)
}

func (e *edgeSet) keep(f *edgeSet) {
	e.across = e.across.and(f.across)
	e.down = e.down.and(f.down)
}

func (e *edgeSet) isEmpty() bool { return e.across.or(e.down).isEmpty() }

// lowest returns one of the edges.
func (e *edgeSet) lowest() edgeSet {
	if e.across.isEmpty() {
		return edgeSet{down: e.down.lowest()}
	}
	return edgeSet{across: e.across.lowest()}
}

// cells returns the ends of the edges.
func (e *edgeSet) cells() wideBoard {
	return e.across.or(e.across.east()).or(e.down).or(e.down.south())
}

// toggleSquares swaps which sides of some 2×2 squares are in the set. A square is
// named by its top left cell.
func (e *edgeSet) toggleSquares(squares wideBoard) {
	e.across = e.across.xor(squares.or(squares.south()))
	e.down = e.down.xor(squares.or(squares.east()))
}

// degrees returns the cells with at least one, two and three edges. Each of ends
// counts one more, so that every cell of a walk has two.
func (e *edgeSet) degrees(ends wideBoard) (one, two, three wideBoard) {
	left, up := e.across.east(), e.down.south()
	anyAcross, bothAcross := e.across.or(left), e.across.and(left)
	anyDown, bothDown := e.down.or(up), e.down.and(up)
	one = anyAcross.or(anyDown)
	two = anyAcross.and(anyDown).or(bothAcross).or(bothDown)
	three = bothAcross.and(anyDown).or(bothDown.and(anyAcross))
	return one.or(ends), two.or(one.and(ends)), three.or(two.and(ends))
}

// arcs are edges with a direction.
type arcs struct {
	forward  *edgeSet // may be taken to the east or the south
	backward *edgeSet // may be taken to the west or the north
}

func bothWays(e *edgeSet) arcs { return arcs{forward: e, backward: e} }
func (a arcs) reversed() arcs  { return arcs{forward: a.backward, backward: a.forward} }

// step returns the cells that one arc leads to from x.
func (a arcs) step(x wideBoard) wideBoard {
	across := x.and(a.forward.across).east().or(x.west().and(a.backward.across))
	down := x.and(a.forward.down).south().or(x.north().and(a.backward.down))
	return across.or(down)
}

// reach returns x and all the cells that arcs lead to from it. It updates one word after
// another, so that a round goes two cells each way. No edge leaves the board, so no shift wraps.
func (a arcs) reach(x wideBoard) wideBoard {
	east, south, west, north := &a.forward.across, &a.forward.down, &a.backward.across, &a.backward.down
	for {
		before := x
		x.b |= x.a & east.a
		x.d |= x.c & east.c
		x.a |= x.b & east.b << 1
		x.c |= x.d & east.d << 1

		x.c |= x.a & south.a
		x.d |= x.b & south.b
		x.a |= x.c & south.c << 8
		x.b |= x.d & south.d << 8

		x.a |= x.b & west.a
		x.c |= x.d & west.c
		x.b |= x.a >> 1 & west.b
		x.d |= x.c >> 1 & west.d

		x.a |= x.c & north.a
		x.b |= x.d & north.b
		x.c |= x.a >> 8 & north.c
		x.d |= x.b >> 8 & north.d
		if x == before {
			return x
		}
	}
}
