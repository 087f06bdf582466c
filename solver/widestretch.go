package solver

// A wideRope is a rope on areas.
type wideRope struct{ across, down, free area }

func (r *wideRope) toggle(squares, changed area) {
	r.across = r.across.xor(squares.or(squares.south()))
	r.down = r.down.xor(squares.or(squares.east()))
	r.free = r.free.xor(changed)
}

func (r *wideRope) bulge() {
	q := r.across.and(r.free.and(r.free.west()).north())
	q = q.less(q.east())
	r.toggle(q, q.or(q.east()).south())

	q = r.down.and(r.free.and(r.free.north()).west())
	q = q.less(q.south())
	r.toggle(q, q.or(q.south()).east())

	q = r.across.north().and(r.free).and(r.free.west())
	q = q.less(q.east())
	r.toggle(q, q.or(q.east()))

	q = r.down.west().and(r.free).and(r.free.north())
	q = q.less(q.south())
	r.toggle(q, q.or(q.south()))
}

// flipDown moves the corners that point north into the free cell opposite.
func (r *wideRope) flipDown() {
	q := r.across.and(r.down).and(r.free.north().west())
	r.toggle(q, q.or(q.south().east()))

	q = r.across.and(r.down.west()).and(r.free.north())
	r.toggle(q, q.east().or(q.south()))
}

// flipUp does the same for those that point south.
func (r *wideRope) flipUp() {
	q := r.across.north().and(r.down.west()).and(r.free)
	r.toggle(q, q.or(q.south().east()))

	q = r.across.north().and(r.down).and(r.free.west())
	r.toggle(q, q.east().or(q.south()))
}

// stretch differs from puzzle's in that it goes on after a flip that helped,
// since a node of a wide search is dearer.
func (p *widePuzzle) stretch(walk area) area {
	r := wideRope{across: walk.and(walk.west()), down: walk.and(walk.north()), free: p.free.less(walk)}
	open := p.free.or(walk)
	length := walk.count()
	for stalls := 0; length <= p.moves && stalls < 3; {
		switch stalls {
		case 1:
			r.flipDown()
		case 2:
			r.flipUp()
		}
		r.bulge()
		walk = open.less(r.free)
		stalls++
		if walk.count() > length {
			length = walk.count()
			stalls = 0
		}
	}
	return walk
}
