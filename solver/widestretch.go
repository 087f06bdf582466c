package solver

// A wideEdgeWalk is an edgeWalk on wideBoards.
type wideEdgeWalk struct {
	edgeSet
	free wideBoard
}

// toggle spells out toggleSquares, which is too large to inline.
func (r *wideEdgeWalk) toggle(squares, changed wideBoard) {
	r.across = r.across.xor(squares.or(squares.south()))
	r.down = r.down.xor(squares.or(squares.east()))
	r.free = r.free.xor(changed)
}

// addDetours skips a direction that has no room, which is most of them near a stall.
func (r *wideEdgeWalk) addDetours() {
	q := r.across.and(r.free.and(r.free.west()).north())
	if !q.isEmpty() {
		q = q.andNot(q.east())
		r.toggle(q, q.or(q.east()).south())
	}
	q = r.down.and(r.free.and(r.free.north()).west())
	if !q.isEmpty() {
		q = q.andNot(q.south())
		r.toggle(q, q.or(q.south()).east())
	}
	q = r.across.north().and(r.free).and(r.free.west())
	if !q.isEmpty() {
		q = q.andNot(q.east())
		r.toggle(q, q.or(q.east()))
	}
	q = r.down.west().and(r.free).and(r.free.north())
	if !q.isEmpty() {
		q = q.andNot(q.south())
		r.toggle(q, q.or(q.south()))
	}
}

// flipCorners moves the corners that point north into the free cell opposite. The walk
// is as long as before, but another cell is free, and may allow a detour. Corners that point
// the same way share no edge, so they cannot conflict.
//
//	a─b      a b
//	  │  →   │
//	. d      c─d
func (r *wideEdgeWalk) flipCorners() {
	q := r.across.and(r.down).and(r.free.north().west())
	r.toggle(q, q.or(q.south().east()))

	q = r.across.and(r.down.west()).and(r.free.north())
	r.toggle(q, q.east().or(q.south()))
}

func (p *widePuzzle) stretch(walk wideBoard) wideBoard {
	r := wideEdgeWalk{edgeSet: edgesWithin(walk), free: p.free.andNot(walk)}
	return r.stretch(walk, p.moves)
}

// stretch differs from puzzle's in that it flips corners when it stalls,
// since a node of a wide search is more expensive.
func (r *wideEdgeWalk) stretch(walk wideBoard, moves int) wideBoard {
	open := r.free.or(walk)
	length := walk.count()
	for stalls := 0; length <= moves && stalls < 2; {
		if stalls == 1 {
			r.flipCorners()
		}
		r.addDetours()
		walk = open.andNot(r.free)
		stalls++
		if walk.count() > length {
			length = walk.count()
			stalls = 0
		}
	}
	return walk
}
