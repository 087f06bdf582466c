package suite

import "example.com/tempter/internal/setter/statement"

// speedCases is how many cases a file has that tests speed. On an open 6×6 maze
// each takes millions of steps without the pruning, so the file takes seconds.
const speedCases = 240

// CatchesSlow reports whether the bounds leave room for files that take an
// unpruned search seconds.
func CatchesSlow(b statement.Bounds) bool {
	return b.Side() >= 6 && b.T() >= 35 && b.Cases() >= speedCases
}

// CatchesUncounted reports whether the bounds also leave room for a T past the cells
// of a 6×6 maze, on which a search that does not count them takes seconds.
func CatchesUncounted(b statement.Bounds) bool { return CatchesSlow(b) && b.T() >= 6*6 }

// longOpen draws an open maze, with a T among the longest. Past the statement's
// size, a walk through every cell is hard to find even with pruning.
func (b *builder) longOpen(side int) statement.Case {
	side = min(side, b.Side())
	longest := min(side*side-1, b.T())
	return b.openMaze(shape{rows: side, cols: side}).WithT(b.randomInt(max(longest-7, 1), longest))
}

// parity has open mazes that a parity check decides at once, and that a search
// without one must exhaust.
func (b *builder) parity() (groups []group) {
	lacksParity := func(c statement.Case) bool { return !c.ParityFits() }
	for range min(speedCases, b.Cases()) {
		groups = append(groups, b.find(maxDraws, func() statement.Case { return b.longOpen(b.Side()) }, lacksParity))
	}
	return b.withOneOpposite(groups, b.findSmall(isYes))
}

// tooFewCellsOpen has open mazes that the count of cells decides at once, and that
// neither parity nor distance helps a search with.
func (b *builder) tooFewCellsOpen() (groups []group) {
	side := min(6, b.Side())
	if b.T() < side*side {
		return nil
	}
	draw := func() statement.Case {
		return b.openMaze(shape{rows: side, cols: side}).WithT(b.randomInt(side*side, b.T()))
	}
	for range min(speedCases, b.Cases()) {
		groups = append(groups, b.find(maxDraws, draw, statement.Case.ParityFits))
	}
	return b.withOneOpposite(groups, b.findSmall(isYes))
}

// withOneOpposite gives one case the other answer, so that the file is not passed by
// printing the same word throughout. A file of one case has no room for that.
func (b *builder) withOneOpposite(groups []group, opposite group) []group {
	if len(groups) > 1 {
		groups[b.rng.IntN(len(groups))] = opposite
	}
	return groups
}

// manyPaths has open mazes in which the first path comes soon, and the last late.
func (b *builder) manyPaths() (groups []group) {
	isQuick := map[statement.Case]bool{} // there are few such mazes, so each is tried once
	isQuickCached := func(c statement.Case) bool {
		_, known := isQuick[c]
		if !known {
			isQuick[c] = needsSearch(c) && isQuickYes(c)
		}
		return isQuick[c]
	}
	for range min(speedCases, b.Cases()) {
		groups = append(groups, b.find(maxDraws, func() statement.Case { return b.longOpen(6) }, isQuickCached))
	}
	return b.withOneOpposite(groups, b.findSmall(needsSearch, isNo))
}
