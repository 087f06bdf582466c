package suite

import (
	"example.com/tempter/internal/setter/statement"
)

const (
	// minHardSide is the smallest maze that has too many walks to try them all.
	minHardSide = 8
	// maxHardSide keeps a plain dynamic program, as in a package's accepted submission,
	// well within the time limit.
	maxHardSide = 12
	// hardCases is few, since each may take even a good program tens of milliseconds.
	hardCases = 5
	// hardSteps of the search must not decide a case. Most take far more.
	hardSteps = 5_000_000
)

// hardSide returns the side of the largest square, up to maxHardSide, that a walk within
// the bounds can fill.
func hardSide(b statement.Bounds) int {
	side := min(b.Side(), maxHardSide)
	for side > 0 && side*side-1 > b.T() {
		side--
	}
	return side
}

// longestWalk draws a maze with scattered walls, and the largest T that works in
// it, or 0. A larger maze gets a greater share of walls, which keeps it within the
// reach of dynamic programming.
func (b *builder) longestWalk() statement.Case {
	side := hardSide(b.Bounds)
	s := shape{rows: side, cols: side}
	c := b.openMaze(s)
	for range side * side * (side - 4) / 40 {
		at := b.randomCell(s)
		if c.At(at) == statement.Empty {
			c = c.With(at, statement.Wall)
		}
	}
	var times []int
	times, b.err = b.solver.TimesGrid(b.ctx, c.Grid())
	if len(times) == 0 {
		return c
	}
	return c.WithT(times[len(times)-1])
}

// exceedsStepLimit reports whether the search is still going after many steps.
func exceedsStepLimit(c statement.Case) bool {
	_, finished := newNaiveSearch(c, hardSteps).run(c.T)
	return !finished
}

// hard returns a maze's longest walk, or for a NO one of two moves more.
func (b *builder) hard(yes bool) group {
	return b.find(maxDraws, func() statement.Case {
		c := b.longestWalk()
		if !yes && c.T > 0 {
			c.T += 2
		}
		return c
	}, needsSearch, exceedsStepLimit)
}

// hardCasesAnswering builds hard cases with that answer, and one with the other.
func hardCasesAnswering(yes bool) func(*builder) []group {
	return func(b *builder) (groups []group) {
		for range hardCases {
			groups = append(groups, b.hard(yes))
		}
		return b.withOneOpposite(groups, b.hard(!yes))
	}
}
