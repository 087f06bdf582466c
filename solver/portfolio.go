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

const (
	// The edge search's first turn is sized by a maze's edgeMasks, since the cost of a sweep grows with them.
	fewMasks     = 64 // up to this, a whole sweep costs no more than a few nodes
	masksPerNode = 8
	stepsPerNode = 400 // of the sweep, which take as long as one node of the edge search
)

// decide answers a puzzle whose parity fits, within that many bytes, unless ctx ends first.
func (f *portfolio) decide(ctx context.Context, p widePuzzle, memory int) outcome {
	nodes := 1 + max(p.edgeMasks()-fewMasks, 0)/masksPerNode
	f.edges.start(&p)
	found := f.edges.search(ctx, nodes)
	if found != undecided {
		return found
	}
	p.free = p.free.and(f.edges.root.cells)
	f.sweep.start(&p, p.bestDirection(), memory)
	for nodes = max(nodes, quickNodes); found == undecided && ctx.Err() == nil; nodes += nodes / 2 {
		found = f.sweep.advance(ctx, nodes*stepsPerNode)
		if found == undecided {
			found = f.edges.search(ctx, nodes)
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
