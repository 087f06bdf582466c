package solver

// spareMoves returns how many of that many moves a walk can have beyond those that it
// needs to join the required cells, which is negative if they are too few. It drops the
// cells that are too far off, and reports whether there were any.
func (p *edgePuzzle) spareMoves(moves int) (spare int, dropped bool) {
	moves -= p.forced.across.count() + p.forced.down.count()
	spare = moves
	before := p.cells
	// The forced paths from the head and from the door each give a bound, and either may be the better.
	starts := bothWays(&p.forced).reach(p.ends).and(p.pathEnds())
	for ; !starts.isEmpty() && spare >= 0; starts = starts.andNot(starts.lowest()) {
		left, near := p.countCrossings(starts.lowest(), moves)
		spare = min(spare, left)
		for range left / 2 { // a cell farther off takes a move there and one back
			near = near.or(bothWays(&p.open).step(near))
			if p.cells.andNot(near).isEmpty() {
				break
			}
		}
		p.cells = p.cells.and(near)
	}
	return spare, p.cells != before
}

// countCrossings grows a region along open edges until it is joined to every required cell.
// At each size it takes off moves the open edges by which a walk must leave the region:
//
//   - one, if the region holds an odd number of path ends, since an edge has two ends;
//   - two, if it holds an even number, no forced edge leaves it, and a required cell is outside.
//
// Once a region is even, it is set aside as covered. If forced edges lead from there to another
// path end, a new region starts at that, and takes in all that is covered as soon as it touches it.
// So every edge that has been counted lies inside any later region that it touches, and the sum
// counts none twice. It returns the moves that are left, and the last region, which holds them all.
func (p *edgePuzzle) countCrossings(region wideBoard, moves int) (left int, last wideBoard) {
	var covered wideBoard
	pathEnds := p.pathEnds()
	for moves >= 0 {
		if region.and(pathEnds).count()%2 == 0 {
			covered = covered.or(region)
			region = bothWays(&p.forced).reach(covered)
			if next := region.and(pathEnds).andNot(covered); !next.isEmpty() {
				region = next.lowest()
			} else if p.required.andNot(region).isEmpty() {
				break
			}
		}
		moves -= 2 - region.and(pathEnds).count()%2
		region = region.or(bothWays(&p.open).step(region))
		if region.intersects(covered) {
			region = region.or(covered)
		}
	}
	return moves, region
}
