package solver

import (
	"context"
	"math"
	"math/bits"
	"runtime"
	"slices"
	"sync"
)

// A wideSweep is the bounded engine for wide mazes. It has the same frontier
// states as a sweep, but a table of them all would triple with each column, so it
// hashes those that it meets, and drops any that its plan shows to cost too much.
//
// It first runs as a beam search, which keeps only the most promising states at
// each cell. A beam's YES is a real walk, and its NO is exact if it dropped
// nothing. The beam widens, and tries each direction in turn, since a sweep ends
// as soon as it has passed whatever makes the maze impossible. The last run has
// no limit.
//
// A run takes at most one step for each cell and state, and 12 columns have
// 695,723 states: see docs/architecture.md for each width.
type wideSweep struct {
	plans      [directions]plan
	now        []stateEntry
	next       wideLayer
	successors []stateEntry // on their way from now to next
	steps      int          // taken by the last solve; the measure of cost in the worst-case benchmark
}

// A directionCost is a direction, with a guess at how expensive it is.
type directionCost struct{ direction, cost int }

var beamWidths = [...]int{8, 64, 512, 4096}

// stepsPerChunk is how many steps are taken between checks for cancellation. What they
// touch fits the processor's nearest cache.
const stepsPerChunk = 128

// A sweep's tables can reach tens of megabytes, so Solvers share them, and no more
// sweeps run at once than there are cores to run them.
var (
	sweepPool  = sync.Pool{New: func() any { return new(wideSweep) }}
	sweepSlots = make(chan struct{}, runtime.GOMAXPROCS(0))
)

// sweepWide decides a puzzle whose parity fits, unless ctx ends first.
func sweepWide(ctx context.Context, p widePuzzle) outcome {
	select {
	case sweepSlots <- struct{}{}:
	case <-ctx.Done():
		return undecided
	}
	defer func() { <-sweepSlots }()
	s := sweepPool.Get().(*wideSweep)
	defer sweepPool.Put(s)
	return s.solve(ctx, p, beamWidths[:])
}

func (s *wideSweep) solve(ctx context.Context, p widePuzzle, beamWidths []int) outcome {
	s.steps = 0
	p.dropAllPockets()
	if p.moves == 0 || !p.enoughCells() {
		return no
	}
	var directionCosts [directions]directionCost
	for d := range directionCosts {
		directionCosts[d] = directionCost{direction: d, cost: s.plans[d].build(&p, d)}
	}
	byCost := func(a, b directionCost) int { return a.cost - b.cost }
	for _, beamWidth := range beamWidths {
		slices.SortFunc(directionCosts[:], byCost)
		for i, c := range directionCosts {
			found, dropped := s.run(ctx, &s.plans[c.direction], beamWidth)
			if found != undecided || ctx.Err() != nil {
				return found
			}
			directionCosts[i].cost = dropped
		}
	}
	found, _ := s.run(ctx, &s.plans[slices.MinFunc(directionCosts[:], byCost).direction], math.MaxInt)
	return found
}

// run sweeps once, keeping at most beamWidth states, and counts those that it drops.
func (s *wideSweep) run(ctx context.Context, pl *plan, beamWidth int) (found outcome, dropped int) {
	if len(pl.bounds) == 0 {
		pl.computeBounds()
	}
	s.now = append(s.now[:0], stateEntry{costs: 1})
	for i := 0; i < len(pl.cells) && len(s.now) > 0; i++ {
		at := &pl.cells[i]
		s.steps += len(s.now)
		s.next.reset(len(s.now))
		for chunk := range slices.Chunk(s.now, stepsPerChunk) {
			if s.pass(pl, at, chunk) {
				return yes, dropped
			}
			if ctx.Err() != nil {
				return undecided, dropped
			}
			s.next.merge(s.successors)
		}
		s.now, s.next.entries = s.next.entries, s.now
		if len(s.now) > beamWidth {
			dropped += len(s.now) - beamWidth
			s.trim(pl, at, beamWidth)
		}
	}
	if dropped > 0 {
		return undecided, dropped
	}
	return no, 0
}

// pass puts the successors of some partial walks at a cell into s.successors. It
// reports whether one is a whole walk of the cost wanted.
func (s *wideSweep) pass(pl *plan, at *planCell, entries []stateEntry) bool {
	bounds := pl.bounds[at.boundsStart:]
	affordable := uint64(2)<<pl.target - 1
	exits := at.down*edgeDown | at.right*edgeRight
	s.successors = s.successors[:0]
	add := func(p frontierState, rest edgeMask, costs uint64) {
		edges := p.edges(at.col)
		if edges&^exits != 0 {
			return
		}
		c := edgeMask(edges/edgeRight)<<(at.otherEdges+at.down) | rest | edgeMask(edges&edgeDown)
		costs &= affordable >> bounds[c]
		if costs != 0 {
			s.successors = append(s.successors, stateEntry{costs: costs, state: p, edges: c})
		}
	}
	for _, from := range entries {
		p := from.state
		if at.startsRow {
			p <<= 2 // the step moves back to the left edge
		}
		rest := from.edges & (1<<at.otherEdges - 1) << at.down
		first, second := p.take(at.col, at.terminal)
		switch first {
		case impossible:
		case finished:
			if from.costs<<at.takeCost<<at.skipRestCost>>pl.target&1 != 0 {
				return true
			}
		default:
			add(first, rest, from.costs<<at.takeCost)
		}
		if second != impossible {
			add(second, rest, from.costs<<at.takeCost)
		}
		if !at.terminal && p.skip(at.col) != impossible {
			add(p, rest, from.costs<<at.skipCost)
		}
	}
	return false
}

// trim keeps the states with the most cost to spare, and of those the ones
// with the fewest pieces still to join.
func (s *wideSweep) trim(pl *plan, at *planCell, beamWidth int) {
	bounds := pl.bounds[at.boundsStart:]
	const ranks = 64
	rank := func(p stateEntry) int {
		slack := pl.target - bits.TrailingZeros64(p.costs) - int(bounds[p.edges])
		return max(7-slack, 0)*8 + bits.OnesCount32(uint32(p.edges))/2
	}
	var room [ranks]int32
	for _, p := range s.now {
		room[rank(p)]++
	}
	left := int32(beamWidth)
	for r := range room {
		room[r] = min(room[r], left)
		left -= room[r]
	}
	kept := s.now[:0]
	for _, p := range s.now {
		r := rank(p)
		if room[r] > 0 {
			room[r]--
			kept = append(kept, p)
		}
	}
	s.now = kept
}
