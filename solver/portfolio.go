package solver

import (
	"context"
	"sync"
)

// A portfolio holds the engines for what a short search leaves undecided. Open mazes
// suit the edge search, and mazes with many walls suit the sweep. It is hard to tell in
// advance which will be faster, so they take turns of growing length.
type portfolio struct {
	edges edgeSearch
	sweep sweep
}

// The turns are sized by a maze's edgeMasks, since the cost of a sweep grows with them.
const (
	fewMasks       = 128 // below this, a whole sweep costs no more than a few turns
	masksPerNode   = 8   // of the edge search's first turn, after the first fewMasks/2
	masksPerState  = 64  // a table of bounds costs as much as a beam of masks/64 states
	firstBeamWidth = 32
	nodesPerState  = 2 // a turn of the edge search, for each state of the beams' width
)

// decide answers a puzzle whose parity fits, within that many bytes, unless ctx ends first.
func (f *portfolio) decide(ctx context.Context, p widePuzzle, memory int) outcome {
	masks := p.edgeMasks()
	f.edges.start(&p)
	found := f.edges.search(ctx, 1+max(masks-fewMasks/2, 0)/masksPerNode)
	if found != undecided {
		return found
	}
	p.free = p.free.and(f.edges.root.cells)
	if !f.sweep.start(p, memory) {
		return no
	}
	if masks < fewMasks {
		return f.sweep.exact(ctx)
	}
	for width := firstBeamWidth; found == undecided && ctx.Err() == nil; width *= beamGrowth {
		if width*masksPerState >= masks {
			found = f.sweep.beams(ctx, width)
		}
		if found == undecided {
			found = f.edges.search(ctx, width*nodesPerState)
		}
	}
	return found
}

// A wide maze's tables can reach the memory limit, so Solvers share portfolios for them,
// and no more are in use at once than there are cores to run them.
var (
	portfolios     = sync.Pool{New: func() any { return new(portfolio) }}
	portfolioSlots = make(chan struct{}, cores)
)

// decideWithSharedPortfolio is decide, once a core is free.
func decideWithSharedPortfolio(ctx context.Context, p widePuzzle) outcome {
	select {
	case portfolioSlots <- struct{}{}:
	case <-ctx.Done():
		return undecided
	}
	defer func() { <-portfolioSlots }()
	f := portfolios.Get().(*portfolio)
	defer portfolios.Put(f)
	return f.decide(ctx, p, memoryPerCore())
}
