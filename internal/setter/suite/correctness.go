package suite

import (
	"slices"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// copies is how many puzzles expose each mistake.
const copies = 6

// CatchesWrong reports whether the bounds leave room for every mistake of the search to show.
func CatchesWrong(b statement.Bounds) bool { return b.Side() >= 4 && b.T() >= 10 }

func (b *builder) sample() []group {
	sample := group{statement.FromRows(5, "S.X.", "..X.", "..XD", "...."), statement.FromRows(5, "S.X.", "..X.", "...D")}
	if b.Side() < 4 || b.T() < 5 {
		sample = slices.Concat(b.findAny(isNo), b.findAny(isYes))
	}
	return []group{sample}
}

func (b *builder) search() (groups []group) {
	for range copies {
		groups = append(groups,
			b.findAny(isYes, isDetour),             // a search for the shortest walk says NO
			b.findAny(needsSearch, isNo, isDetour), // one that takes an early arrival, or marks no cells, says YES
			b.findAny(fools(true, func(w *walker) { w.keepsMark = true })),
			b.findAny(fools(false, func(w *walker) { w.reusesStart = true })),
			b.findAny(fools(false, func(w *walker) { w.crossesDoor = true })),
		)
	}
	return groups
}

// onEdge returns a cell of the top, bottom, left or right edge, for 0 to 3.
func (b *builder) onEdge(s shape, edge int) solver.Cell {
	c := b.anyCell(s)
	return []solver.Cell{{Col: c.Col}, {Row: s.rows - 1, Col: c.Col}, {Row: c.Row}, {Row: c.Row, Col: s.cols - 1}}[edge]
}

func (b *builder) everyShape() (groups []group) {
	for _, s := range b.shapes() {
		for edge := range 4 {
			door := b.onEdge(s, edge)
			fromEdge := func() statement.Puzzle { return b.maze(s, b.onEdge(s, edge), b.anyCell(s)) }
			toEdge := func() statement.Puzzle { return b.maze(s, b.anyCell(s), door) }
			endsThere := func(p statement.Puzzle) bool { return p.At(door) == statement.Door }
			groups = append(groups,
				b.find(maxDraws, fromEdge, isYes), b.find(maxDraws, toEdge, endsThere, isYes),
				b.find(maxDraws/10, fromEdge, needsSearch, isNo), b.find(maxDraws/10, toEdge, endsThere, needsSearch, isNo))
		}
	}
	return groups
}

// beyond opens the cells just past one edge.
func beyond(s shape, edge int) func(*walker) {
	return func(w *walker) {
		for i := range s.rows * s.cols {
			if next := neighbours(solver.Cell{Row: i / s.cols, Col: i % s.cols})[edge]; !s.holds(next) {
				w.open[place(next)] = true
			}
		}
	}
}

func (b *builder) borders() (groups []group) {
	for _, s := range b.shapes() {
		for edge := range 4 {
			groups = append(groups, b.findIn(s, fools(false, beyond(s, edge))))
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
		withT := func() statement.Puzzle { return b.anyMaze(b.anyShape(b.Side())).WithT(t) }
		hasParity := func(p statement.Puzzle) bool { return (p.T-p.Distance())%2 == 0 }
		groups = append(groups, b.find(maxDraws, withT, hasParity, isNo))
		if t < largest.rows*largest.cols {
			groups = append(groups, b.find(100, func() statement.Puzzle { return b.corridor(largest, t) }, isYes))
		}
	}
	for range copies {
		groups = append(groups, b.findAny(func(p statement.Puzzle) bool { return p.T == 1 }))
	}
	return groups
}

// longWalks has a YES for each T that cannot be cheap for every program.
func (b *builder) longWalks() (groups []group) {
	largest := b.largest()
	longest := min(largest.rows*largest.cols-1, b.T())
	for t := (longest + 1) / 2; t <= longest; t++ {
		found := b.find(40, func() statement.Puzzle { return b.open(largest).WithT(t) }, needsSearch, isQuickYes)
		if found == nil {
			found = b.find(40, func() statement.Puzzle { return b.corridor(largest, t) }, isQuickYes)
		}
		groups = append(groups, found)
	}
	return groups
}

// A trivial is a sort of NO that a program may settle without a search.
type trivial func(*builder) group

func (b *builder) retimed(t func(statement.Puzzle) int) group {
	return b.find(maxDraws, func() statement.Puzzle {
		p := b.anyMaze(b.anyShape(6))
		return p.WithT(t(p))
	}, isNo)
}

func (b *builder) wrongParity() group {
	for range maxDraws {
		g := b.findAny(isYes)
		if g == nil || g[0].T < min(g[0].Longest(), b.T()) {
			return b.find(len(g), func() statement.Puzzle { return g[0].WithT(g[0].T + 1) }, isNo)
		}
	}
	return nil
}

func (b *builder) tooFar() group {
	return b.retimed(func(p statement.Puzzle) int { return p.Distance() - 2 })
}

func (b *builder) tooFewCells() group {
	return b.retimed(func(p statement.Puzzle) int { return p.Longest() + 2 - (p.Longest()+p.Distance())%2 })
}

func (b *builder) pastTheMaze() group {
	return b.retimed(func(p statement.Puzzle) int { return len(p.Cells) + (len(p.Cells)+p.Distance())%2 })
}

func (b *builder) walledIn(end byte) group {
	return b.find(maxDraws, func() statement.Puzzle {
		p := b.anyMaze(b.anyShape(6))
		for _, c := range neighbours(p.Find(end)) {
			if (shape{rows: p.Rows, cols: p.Cols}).holds(c) && p.At(c) == statement.Empty {
				p = p.With(c, statement.Wall)
			}
		}
		return p
	}, needsSearch, isNo)
}

func (b *builder) doorWalledIn() group  { return b.walledIn(statement.Door) }
func (b *builder) startWalledIn() group { return b.walledIn(statement.Start) }

var trivials = []trivial{
	(*builder).wrongParity, (*builder).tooFewCells, (*builder).tooFar,
	(*builder).pastTheMaze, (*builder).doorWalledIn, (*builder).startWalledIn,
}

// trivialsFrom has each sort twice, starting with that one, and each before real
// searches: a branch that prints twice, skips the grid or ends the loop spoils them.
func trivialsFrom(first int) func(*builder) []group {
	return func(b *builder) (groups []group) {
		for i := range 2 * len(trivials) {
			no := trivials[(first+i)%len(trivials)](b)
			groups = append(groups, slices.Concat(no, b.findAny(isYes, isDetour), b.findAny(needsSearch, isNo), b.findAny(isYes)))
		}
		return groups
	}
}

// whole returns a YES that takes every open cell.
func (b *builder) whole(s shape) group {
	return b.find(maxDraws, func() statement.Puzzle { return b.corridor(s, b.between(1, min(s.rows*s.cols-1, 24))) }, isYes)
}

func (b *builder) tight() (groups []group) {
	for _, s := range b.shapes() {
		nearlyWhole := func(p statement.Puzzle) bool { return p.T >= p.Longest()-1 }
		withoutWalls := func() statement.Puzzle { return b.corridor(s, s.rows*s.cols-1) }
		groups = append(groups, b.whole(s), b.whole(s), b.find(50, withoutWalls, isYes), b.findIn(s, nearlyWhole, needsSearch, isNo))
	}
	return groups
}

func (b *builder) leftovers() (groups []group) {
	for _, sort := range trivials { // a flag that is not reset
		groups = append(groups, slices.Concat(b.findAny(isYes), sort(b)))
	}
	corner := solver.Cell{Row: b.Side() - 1, Col: b.Side() - 1}
	walls := filled(b.largest(), statement.Wall, solver.Cell{}, corner).WithT(1)
	for range copies {
		yes := b.whole(b.anyShape(4))
		groups = append(groups,
			slices.Concat(b.findAny(isYes), b.findAny(needsSearch, isNo)),
			slices.Concat(yes, yes),                             // marks that an early return leaves
			slices.Concat(group{walls}, b.whole(b.anyShape(4)))) // walls that are counted again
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
	outside := neighbours(b.onEdge(s, edge))[edge]
	if !b.largest().holds(outside) {
		return nil
	}
	larger := group{filled(b.largest(), statement.Empty, solver.Cell{}, outside).WithT(1)}
	staleDoor := func(w *walker) {
		w.staleDoor = place(outside)
		w.open[w.staleDoor] = true
	}
	return []group{
		slices.Concat(larger, b.findIn(s, fools(false, staleDoor))),
		slices.Concat(larger, b.findIn(s, fools(false, beyond(s, edge)))),
	}
}

// longFile passes the sizes of the arrays in which programs tend to keep their answers.
const longFile = 2500

func (b *builder) manyCases() (groups []group) {
	for i := range b.upTo(longFile) {
		groups = append(groups, b.find(maxDraws, func() statement.Puzzle { return b.anyMaze(b.anyShape(5)) }, []want{isYes, isNo}[i%2]))
	}
	b.rng.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	return groups
}

// upTo returns as many cases as the bounds allow in one file, of that many.
func (b *builder) upTo(cases int) int {
	if b.MaxCases == 0 {
		return cases
	}
	return min(cases, b.MaxCases)
}
