package suite

import "example.com/tempter/internal/setter/statement"

// slowCases is how many cases a file has that tests speed. On an open 6×6 maze
// each takes millions of steps without the pruning, so the file takes seconds.
const slowCases = 240

// CatchesSlow reports whether the bounds leave room for files that take an
// unpruned search seconds.
func CatchesSlow(b statement.Bounds) bool {
	return b.Side() >= 6 && b.T() >= 35 && (b.MaxCases == 0 || b.MaxCases >= slowCases)
}

// longOpen draws an open maze, with a T among the longest. Past the statement's
// size, a walk through every cell is hard to find even with pruning.
func (b *builder) longOpen(side int) statement.Puzzle {
	side = min(side, b.Side())
	longest := min(side*side-1, b.T())
	return b.open(shape{rows: side, cols: side}).WithT(b.between(max(longest-7, 1), longest))
}

// parity has open mazes that one line settles, and that a search must exhaust.
func (b *builder) parity() (groups []group) {
	lacksParity := func(p statement.Puzzle) bool { return (p.T-p.Distance())%2 != 0 }
	for range b.upTo(slowCases) {
		groups = append(groups, b.find(maxDraws, func() statement.Puzzle { return b.longOpen(b.Side()) }, lacksParity))
	}
	return b.withOddOne(groups, b.findAny(isYes))
}

// withOddOne gives one case the other answer, so that the file is not passed by
// printing the same word throughout. A file of one case has no room for that.
func (b *builder) withOddOne(groups []group, odd group) []group {
	if len(groups) > 1 {
		groups[b.rng.IntN(len(groups))] = odd
	}
	return groups
}

// manyPaths has open mazes in which the first path comes soon, and the last late.
func (b *builder) manyPaths() (groups []group) {
	isQuick := map[statement.Puzzle]bool{} // there are few such mazes, so each is tried once
	remembered := func(p statement.Puzzle) bool {
		if _, known := isQuick[p]; !known {
			isQuick[p] = needsSearch(p) && isQuickYes(p)
		}
		return isQuick[p]
	}
	for range b.upTo(slowCases) {
		groups = append(groups, b.find(maxDraws, func() statement.Puzzle { return b.longOpen(6) }, remembered))
	}
	return b.withOddOne(groups, b.findAny(needsSearch, isNo))
}
