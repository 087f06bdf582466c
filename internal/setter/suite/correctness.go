package suite

import (
	"slices"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// casesPerBug is how many cases expose each bug.
const casesPerBug = 6

// CatchesWrong reports whether the bounds leave room for every bug of the search to show.
func CatchesWrong(b statement.Bounds) bool { return b.Side() >= 4 && b.T() >= 10 }

func (b *builder) sample() []group {
	sample := group{statement.FromRows(5, "S.X.", "..X.", "..XD", "...."), statement.FromRows(5, "S.X.", "..X.", "...D")}
	if b.Side() < 4 || b.T() < 5 {
		sample = slices.Concat(b.findSmall(isNo), b.findSmall(isYes))
	}
	return []group{sample}
}

func (b *builder) searchBugs() (groups []group) {
	for range casesPerBug {
		groups = append(groups,
			b.findSmall(isYes, canArriveEarly),             // a search for the shortest walk says NO
			b.findSmall(needsSearch, isNo, canArriveEarly), // one that takes an early arrival, or marks no cells, says YES
			b.findSmall(exposes(true, func(search *naiveSearch) { search.neverUnmarks = true })),
			b.findSmall(exposes(false, func(search *naiveSearch) { search.reusesStart = true })),
			b.findSmall(exposes(false, func(search *naiveSearch) { search.crossesDoor = true })),
		)
	}
	return groups
}

// randomEdgeCell returns a cell of the top, bottom, left or right edge, for 0 to 3.
func (b *builder) randomEdgeCell(s shape, edge int) solver.Cell {
	at := b.randomCell(s)
	return []solver.Cell{{Col: at.Col}, {Row: s.rows - 1, Col: at.Col}, {Row: at.Row}, {Row: at.Row, Col: s.cols - 1}}[edge]
}

func (b *builder) everyShape() (groups []group) {
	for _, s := range b.shapes() {
		for edge := range 4 {
			door := b.randomEdgeCell(s, edge)
			fromEdge := func() statement.Case { return b.maze(s, b.randomEdgeCell(s, edge), b.randomCell(s)) }
			toEdge := func() statement.Case { return b.maze(s, b.randomCell(s), door) }
			endsThere := func(c statement.Case) bool { return c.At(door) == statement.Door }
			groups = append(groups,
				b.find(maxDraws, fromEdge, isYes), b.find(maxDraws, toEdge, endsThere, isYes),
				b.find(maxDraws/10, fromEdge, needsSearch, isNo), b.find(maxDraws/10, toEdge, endsThere, needsSearch, isNo))
		}
	}
	return groups
}

// stepsPastEdge returns the bug of a search that may enter the cells just past one
// edge.
func stepsPastEdge(s shape, edge int) func(*naiveSearch) {
	return func(search *naiveSearch) {
		for i := range s.rows * s.cols {
			next := neighbours(solver.Cell{Row: i / s.cols, Col: i % s.cols})[edge]
			if !s.contains(next) {
				search.open[cellIndex(next)] = true
			}
		}
	}
}

func (b *builder) borders() (groups []group) {
	for _, s := range b.shapes() {
		for edge := range 4 {
			groups = append(groups, b.findInShape(s, exposes(false, stepsPastEdge(s, edge))))
		}
	}
	return groups
}

func (b *builder) extremes() (groups []group) {
	largest := b.largest()
	values := []int{b.T()}
	for t := min(b.T(), largest.rows*largest.cols+20); t > 0; t-- {
		values = append(values, t)
	}
	slices.Reverse(values)
	for _, t := range slices.Compact(values) {
		withT := func() statement.Case { return b.randomMaze(b.randomShape(b.Side())).WithT(t) }
		groups = append(groups, b.find(maxDraws, withT, statement.Case.ParityFits, isNo))
		if t < largest.rows*largest.cols {
			groups = append(groups, b.find(100, func() statement.Case { return b.corridor(largest, t) }, isYes))
		}
	}
	for range casesPerBug {
		groups = append(groups, b.findSmall(func(c statement.Case) bool { return c.T == 1 }))
	}
	return groups
}

// longWalks has a YES for each T that is too long to be cheap for every program.
func (b *builder) longWalks() (groups []group) {
	largest := b.largest()
	longest := min(largest.rows*largest.cols-1, b.T())
	for t := (longest + 1) / 2; t <= longest; t++ {
		found := b.find(40, func() statement.Case { return b.openMaze(largest).WithT(t) }, needsSearch, isQuickYes)
		if found == nil {
			found = b.find(40, func() statement.Case { return b.corridor(largest, t) }, isQuickYes)
		}
		groups = append(groups, found)
	}
	return groups
}

// A trivialNo is a kind of NO that a program may decide without a search.
type trivialNo func(*builder) group

// noWithT returns a NO whose T is computed from its maze.
func (b *builder) noWithT(t func(statement.Case) int) group {
	return b.find(maxDraws, func() statement.Case {
		c := b.randomMaze(b.randomShape(6))
		return c.WithT(t(c))
	}, isNo)
}

func (b *builder) wrongParity() group {
	for range maxDraws {
		g := b.findSmall(isYes)
		if g == nil || g[0].T < min(g[0].MaxMoves(), b.T()) {
			return b.find(len(g), func() statement.Case { return g[0].WithT(g[0].T + 1) }, isNo)
		}
	}
	return nil
}

func (b *builder) tooFar() group {
	return b.noWithT(func(c statement.Case) int { return c.Distance() - 2 })
}

func (b *builder) tooFewCells() group {
	return b.noWithT(func(c statement.Case) int { return c.MaxMoves() + 2 - (c.MaxMoves()+c.Distance())%2 })
}

func (b *builder) tAboveCellCount() group {
	return b.noWithT(func(c statement.Case) int { return len(c.Cells) + (len(c.Cells)+c.Distance())%2 })
}

func (b *builder) walledIn(end byte) group {
	return b.find(maxDraws, func() statement.Case { return b.randomMaze(b.randomShape(6)).WalledIn(end) }, needsSearch, isNo)
}

var trivialNos = []trivialNo{
	(*builder).wrongParity, (*builder).tooFewCells, (*builder).tooFar, (*builder).tAboveCellCount,
	func(b *builder) group { return b.walledIn(statement.Door) },
	func(b *builder) group { return b.walledIn(statement.Start) },
}

// trivialNosFrom has each kind twice, starting with that one, and each before real
// searches: a branch that prints twice, skips the grid or ends the loop spoils them.
func trivialNosFrom(first int) func(*builder) []group {
	return func(b *builder) (groups []group) {
		for i := range 2 * len(trivialNos) {
			no := trivialNos[(first+i)%len(trivialNos)](b)
			groups = append(groups, slices.Concat(no, b.findSmall(isYes, canArriveEarly), b.findSmall(needsSearch, isNo), b.findSmall(isYes)))
		}
		return groups
	}
}

// fullWalk returns a YES that takes every open cell.
func (b *builder) fullWalk(s shape) group {
	return b.find(maxDraws, func() statement.Case { return b.corridor(s, b.randomInt(1, min(s.rows*s.cols-1, 24))) }, isYes)
}

func (b *builder) tight() (groups []group) {
	for _, s := range b.shapes() {
		nearlyFull := func(c statement.Case) bool { return c.T >= c.MaxMoves()-1 }
		withoutWalls := func() statement.Case { return b.corridor(s, s.rows*s.cols-1) }
		groups = append(groups, b.fullWalk(s), b.fullWalk(s), b.find(50, withoutWalls, isYes), b.findInShape(s, nearlyFull, needsSearch, isNo))
	}
	return groups
}

// staleState orders cases so that they expose state that is kept from the case
// before.
func (b *builder) staleState() (groups []group) {
	for _, kind := range trivialNos { // a flag that is not reset
		groups = append(groups, slices.Concat(b.findSmall(isYes), kind(b)))
	}
	corner := solver.Cell{Row: b.Side() - 1, Col: b.Side() - 1}
	walls := statement.Open(b.Side(), b.Side(), solver.Cell{}, corner).WithWalls(func(solver.Cell) bool { return true }).WithT(1)
	for range casesPerBug {
		yes := b.fullWalk(b.randomShape(4))
		groups = append(groups,
			slices.Concat(b.findSmall(isYes), b.findSmall(needsSearch, isNo)),
			slices.Concat(yes, yes),                                   // marks that an early return leaves
			slices.Concat(group{walls}, b.fullWalk(b.randomShape(4)))) // walls that are counted again
	}
	for _, s := range b.shapes() {
		for _, edge := range []int{1, 3} { // an earlier maze lies past the bottom and the right
			groups = append(groups, b.afterLarger(s, edge)...)
		}
	}
	return groups
}

// afterLarger returns NOs of a shape, each after a larger maze whose empty cells
// or door, just past that edge, would make it YES.
func (b *builder) afterLarger(s shape, edge int) []group {
	outside := neighbours(b.randomEdgeCell(s, edge))[edge]
	if !b.largest().contains(outside) {
		return nil
	}
	larger := group{statement.Open(b.Side(), b.Side(), solver.Cell{}, outside).WithT(1)}
	staleDoor := func(search *naiveSearch) {
		search.staleDoor = cellIndex(outside)
		search.open[search.staleDoor] = true
	}
	return []group{
		slices.Concat(larger, b.findInShape(s, exposes(false, staleDoor))),
		slices.Concat(larger, b.findInShape(s, exposes(false, stepsPastEdge(s, edge)))),
	}
}

// longFileCases exceeds the sizes of the arrays in which programs tend to keep their answers.
const longFileCases = 2500

func (b *builder) manyCases() (groups []group) {
	for i := range min(longFileCases, b.Cases()) {
		groups = append(groups, b.find(maxDraws, func() statement.Case { return b.randomMaze(b.randomShape(5)) }, []predicate{isYes, isNo}[i%2]))
	}
	b.rng.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	return groups
}
