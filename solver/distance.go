package solver

// spareMoves returns how many of that many moves a walk can have beyond those that it
// needs to join the required cells, which is negative if they are too few. It drops the
// cells that are too far off, and reports whether there were any.
func (p *edgePuzzle) spareMoves(moves int) (spare int, dropped bool) {
	moves -= p.forced.across.count() + p.forced.down.count()
	spare = moves
	before := p.cells
	// Each end gives a bound of its own. The one that is farther from the rest gives the better.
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
// The sum is sound because those edges then lie inside the region, and no later one counts them.
// It returns the moves that are left, and the cells that the regions covered.
func (p *edgePuzzle) countCrossings(region wideBoard, moves int) (left int, covered wideBoard) {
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
