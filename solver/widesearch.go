package solver

import "context"

// A wideSearch is a search on wideBoards.
type wideSearch struct {
	budget int // nodes left
	levels wideBFSLevels
}

// nodesPerCheck is how many nodes are visited between checks for cancellation.
const nodesPerCheck = 1024

// visit decides a puzzle whose parity fits, unless the budget or ctx ends first.
func (s *wideSearch) visit(ctx context.Context, p widePuzzle) outcome {
	s.budget--
	if s.budget < 0 || s.budget%nodesPerCheck == nodesPerCheck-1 && ctx.Err() != nil {
		return undecided
	}
	p.dropDeadEnds()
	p.makeForcedMoves()
	if !p.enoughCells() {
		return no
	}
	walk := p.shortest(&s.levels)
	if walk.isEmpty() {
		return no
	}
	walk = p.stretch(walk)
	if walk.count() > p.moves {
		return yes
	}
	p.dropPockets(walk)
	if !p.enoughCells() {
		return no
	}
	return s.branch(ctx, &p)
}

func (s *wideSearch) branch(ctx context.Context, p *widePuzzle) outcome {
	if p.door.neighbours().and(p.free).count() < p.choices().count() {
		p.reverse()
	}
	choices := p.choices()
	wellConnected := p.free.withTwoNeighbours()
	for _, group := range [...]wideBoard{choices.andNot(wellConnected), choices.and(wellConnected)} {
		for ; !group.isEmpty(); group = group.andNot(group.lowest()) {
			next := *p
			next.step(group.lowest())
			found := s.visit(ctx, next)
			if found != no {
				return found
			}
		}
	}
	return no
}

// nodeBudget is less for a walk that must fill most of the maze, where branching at its
// ends seldom helps.
func (p *widePuzzle) nodeBudget() int {
	same, other := p.spareCells()
	if 4*(same+other) < p.moves {
		return 1
	}
	return nodeBudget
}
