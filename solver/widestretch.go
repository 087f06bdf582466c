package solver

// A wideEdgeWalk is an edgeWalk on wideBoards.
type wideEdgeWalk struct{ across, down, free wideBoard }

func (r *wideEdgeWalk) toggle(squares, changed wideBoard) {
	r.across = r.across.xor(squares.or(squares.south()))
	r.down = r.down.xor(squares.or(squares.east()))
	r.free = r.free.xor(changed)
}

func (r *wideEdgeWalk) addDetours() {
	q := r.across.and(r.free.and(r.free.west()).north())
	q = q.andNot(q.east())
	r.toggle(q, q.or(q.east()).south())

	q = r.down.and(r.free.and(r.free.north()).west())
	q = q.andNot(q.south())
	r.toggle(q, q.or(q.south()).east())

	q = r.across.north().and(r.free).and(r.free.west())
	q = q.andNot(q.east())
	r.toggle(q, q.or(q.east()))

	q = r.down.west().and(r.free).and(r.free.north())
	q = q.andNot(q.south())
	r.toggle(q, q.or(q.south()))
}

// flipCornersDown moves the corners that point north into the free cell opposite.
func (r *wideEdgeWalk) flipCornersDown() {
	q := r.across.and(r.down).and(r.free.north().west())
	r.toggle(q, q.or(q.south().east()))

	q = r.across.and(r.down.west()).and(r.free.north())
	r.toggle(q, q.east().or(q.south()))
}

// flipCornersUp does the same for those that point south.
func (r *wideEdgeWalk) flipCornersUp() {
	q := r.across.north().and(r.down.west()).and(r.free)
	r.toggle(q, q.or(q.south().east()))

	q = r.across.north().and(r.down).and(r.free.west())
	r.toggle(q, q.east().or(q.south()))
}

// stretch differs from puzzle's in that it goes on after a flip that helped,
// since a node of a wide search is more expensive.
func (p *widePuzzle) stretch(walk wideBoard) wideBoard {
	r := wideEdgeWalk{across: walk.and(walk.west()), down: walk.and(walk.north()), free: p.free.andNot(walk)}
	open := p.free.or(walk)
	length := walk.count()
	for stalls := 0; length <= p.moves && stalls < 3; {
		switch stalls {
		case 1:
			r.flipCornersDown()
		case 2:
			r.flipCornersUp()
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
