package solver

// A stepper takes partial walks past one cell. Few of its branches depend on the state,
// because those would often be mispredicted.
type stepper struct {
	at         *planCell
	bounds     []uint8              // by the edgeMask after the cell
	target     int                  // the cost of a whole walk
	exits      [loneEnd + 1][2]exit // the two ways on, by the end that comes in alone, or noEdge
	joined     exit                 // the way on when two ends meet
	successors [2 * stepsPerChunk]stateEntry
}

// An exit is one way to leave a cell.
type exit struct {
	slots      frontierState // what it puts in the cell's two slots
	edges      edgeMask
	cost       uint8
	affordable uint64 // the costs up to the target, or none if a wall is in the way
}

// moveTo prepares for a cell of a plan.
func (s *stepper) moveTo(pl *plan, at *planCell) {
	s.at = at
	s.bounds = pl.bounds[at.boundsStart:]
	s.target = pl.target
	affordable := uint64(2)<<pl.target - 1
	down := exit{edges: edgeMask(at.down), cost: at.takeCost, affordable: affordable * uint64(at.down)}
	right := exit{edges: edgeMask(at.right) << (at.otherEdges + at.down), cost: at.takeCost, affordable: affordable * uint64(at.right)}
	var empty frontierState
	for end := leftEnd; end <= loneEnd; end++ {
		s.exits[end] = [2]exit{down, right}
		s.exits[end][0].slots = empty.with(at.col, end)
		s.exits[end][1].slots = empty.with(at.col+1, end)
	}
	// With nothing coming in, a new piece starts at the cell, or it is left out.
	s.exits[noEdge][0] = exit{
		slots:      empty.with(at.col, leftEnd).with(at.col+1, rightEnd),
		edges:      down.edges | right.edges,
		cost:       at.takeCost,
		affordable: down.affordable & right.affordable,
	}
	s.exits[noEdge][1] = exit{cost: at.skipCost, affordable: affordable}
	s.joined = exit{cost: at.takeCost, affordable: affordable}
}

// pass returns the successors of up to stepsPerChunk states, and whether one is a whole
// walk of the cost wanted.
func (s *stepper) pass(entries []stateEntry) (successors []stateEntry, found bool) {
	at := s.at
	bounds := s.bounds
	otherEdges := edgeMask(1)<<at.otherEdges - 1
	n := uint(0)
	add := func(from *stateEntry, rest frontierState, by *exit) {
		edges := from.edges&otherEdges<<(at.down%32) | by.edges
		costs := from.costs << (by.cost % 64) & (by.affordable >> bounds[edges])
		s.successors[n%uint(len(s.successors))] = stateEntry{costs: costs, state: rest | by.slots, edges: edges}
		if costs != 0 {
			n++
		}
	}
	for i := range entries {
		from := &entries[i]
		p := from.state
		if at.startsRow {
			p <<= 2 // the step moves back to the left edge
		}
		left, up := p.at(at.col), p.at(at.col+1)
		rest := p.with(at.col, noEdge).with(at.col+1, noEdge)
		if at.terminal { // it has one edge, and acts as if a loneEnd came in
			if left != noEdge && up != noEdge {
				continue
			}
			left, up = left|up, loneEnd
		}
		switch {
		case min(left, up) == noEdge:
			exits := &s.exits[left|up]
			add(from, rest, &exits[0])
			add(from, rest, &exits[1])
		case left&up == loneEnd: // the walk is whole, so no other piece may be left
			if rest == 0 && from.costs<<at.takeCost<<at.skipRestCost>>s.target&1 != 0 {
				return nil, true
			}
		default:
			rest, ok := rest.join(at.col, left, up)
			if ok {
				add(from, rest, &s.joined)
			}
		}
	}
	return s.successors[:n], false
}
