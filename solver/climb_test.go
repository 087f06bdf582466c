package solver

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"example.com/tempter/test/mazetest"
)

var (
	saveTo   = flag.String("save", "", "write the cases that BenchmarkClimb finds to this folder")
	seed     = flag.Uint64("seed", 1, "the seed of BenchmarkClimb")
	climbFor = flag.Duration("climb-for", 0, "go on with fresh climbs for this long at each size")
)

type benchCase struct {
	grid  Grid
	moves int
}

func (c benchCase) String() string {
	return fmt.Sprintf("%d %d %d\n%v", c.grid.Rows, c.grid.Cols, c.moves, c.grid)
}

// A climber hill-climbs towards the cases that cost the solver the most.
type climber struct {
	*rand.Rand
	side      int
	solver    Solver
	portfolio portfolio
}

// work estimates a case's cost in sweep steps. Unlike a time, it is the same on every
// run. It follows SolveGrid, but with engines whose counts it can read.
func (cl *climber) work(c benchCase) int {
	const stepsPerSearchNode, stepsPerEdgeNode = 4, 250
	p, problem := c.grid.puzzle(c.moves)
	if problem != "" || !p.enoughCells() || !p.parityFits() {
		return 0
	}
	var found outcome
	var nodes int
	m, fits := c.grid.asMaze()
	if fits {
		narrow, _ := m.puzzle(c.moves)
		cl.solver.search.budget = nodeBudget
		found = cl.solver.search.visit(narrow)
		nodes = nodeBudget - cl.solver.search.budget
	} else {
		search := &cl.solver.wide
		search.budget = p.nodeBudget()
		found = search.visit(p)
		nodes = p.nodeBudget() - search.budget
	}
	f := &cl.portfolio
	f.edges.nodes = 0
	f.sweep.steps = 0
	if found == undecided {
		f.decide(context.Background(), p, maxMemoryPerCore)
	}
	return nodes*stepsPerSearchNode + f.edges.nodes*stepsPerEdgeNode + f.sweep.steps
}

func (cl *climber) randomCell() Cell { return Cell{Row: cl.IntN(cl.side), Col: cl.IntN(cl.side)} }

// images returns a cell with its images under one of four symmetries: none, a half
// turn, both mirrors, and quarter turns.
func (cl *climber) images(c Cell, symmetry int) []Cell {
	last := cl.side - 1
	opposite := Cell{Row: last - c.Row, Col: last - c.Col}
	switch symmetry {
	case 1:
		return []Cell{c, opposite}
	case 2:
		return []Cell{c, opposite, {Row: c.Row, Col: opposite.Col}, {Row: opposite.Row, Col: c.Col}}
	case 3:
		return []Cell{c, opposite, {Row: c.Col, Col: opposite.Row}, {Row: opposite.Col, Col: c.Row}}
	}
	return []Cell{c}
}

// setWalls makes cells walls or free, except the start and the door.
func setWalls(g *Grid, cells []Cell, wall bool) {
	for _, c := range cells {
		g.Walls[c.Row] &^= 1 << c.Col
		if wall && c != g.Start && c != g.Door {
			g.Walls[c.Row] |= 1 << c.Col
		}
	}
}

// longestByColour returns the largest T that counting each colour's cells allows.
func longestByColour(g Grid) int {
	p, _ := g.puzzle(0)
	p.free = p.free.and(p.free.or(p.head).or(p.door).withTwoNeighbours())
	for p.moves = p.free.count() + 1; p.moves > 0 && (!p.parityFits() || !p.enoughCells()); {
		p.moves--
	}
	return p.moves
}

// fresh returns a nearly open maze, or one with up to a quarter walls, with a long T.
func (cl *climber) fresh(symmetry int) benchCase {
	g := randomGrid(cl.Rand, cl.side, cl.side, 0)
	for walls := int(cl.Float64() * cl.Float64() * float64(cl.side*cl.side) / 4); walls > 0; {
		cells := cl.images(cl.randomCell(), symmetry)
		setWalls(&g, cells, true)
		walls -= len(cells)
	}
	moves := longestByColour(g) - 2*cl.IntN(1+cl.side/4)
	if cl.IntN(8) == 0 {
		moves -= 2 * cl.IntN(1+moves/2)
	}
	return benchCase{grid: g, moves: moves}
}

// withRooms returns a maze with a few straight walls, whose ends are close together, and a
// short T. Such a T can lie in a gap between the lengths of its walks.
func (cl *climber) withRooms() benchCase {
	g := randomGrid(cl.Rand, cl.side, cl.side, 0)
	near := Cell{Row: g.Start.Row + cl.IntN(5) - 2, Col: g.Start.Col + cl.IntN(5) - 2}
	if g.contains(near) && near != g.Start {
		g.Door = near
	}
	for range 2 + cl.IntN(3) {
		at := cl.randomCell()
		step := [...]Cell{{Row: -1}, {Col: -1}, {Col: 1}, {Row: 1}}[cl.IntN(4)]
		for length := cl.side/3 + cl.IntN(cl.side); length > 0 && g.contains(at); length-- {
			setWalls(&g, []Cell{at}, true)
			at = Cell{Row: at.Row + step.Row, Col: at.Col + step.Col}
		}
	}
	longest := longestByColour(g)
	return benchCase{grid: g, moves: longest%2 + 2*cl.IntN(1+longest/4)}
}

// withCorridors returns a maze whose T is too long for its room, and may be too short for its corridors.
func (cl *climber) withCorridors() benchCase {
	rows, moves := mazetest.Corridors(cl.Rand, cl.side)
	g, err := ParseGrid(rows...)
	if err != nil {
		panic(err)
	}
	return benchCase{grid: g, moves: moves}
}

// mutated changes a few things. It mostly keeps T's distance from what the colours
// allow, or else T itself, since other changes tend to make a case trivial.
func (cl *climber) mutated(c benchCase, symmetry int, keepsT bool) benchCase {
	g := &c.grid
	longest := longestByColour(*g)
	spare := longest - c.moves
	for range 1 + cl.IntN(2) {
		cell := cl.randomCell()
		switch cl.IntN(8) {
		case 0:
			g.Start = cell
		case 1:
			g.Door = cell
		case 2:
			spare += 2 - 4*cl.IntN(2)
		case 3, 4: // remove a wall, and perhaps put it back nearby
			for try := 0; try < 50 && g.symbol(cell) != 'X'; try++ {
				cell = cl.randomCell()
			}
			setWalls(g, cl.images(cell, symmetry), false)
			cell = Cell{Row: cell.Row + cl.IntN(3) - 1, Col: cell.Col + cl.IntN(3) - 1}
			if g.contains(cell) && cl.IntN(3) > 0 {
				setWalls(g, cl.images(cell, symmetry), true)
			}
		default:
			setWalls(g, cl.images(cell, symmetry), true)
			spare += 2 * cl.IntN(2) * (1 - 2*cl.IntN(2))
		}
	}
	c.moves = longestByColour(*g) - spare
	if keepsT {
		c.moves += (longest - longestByColour(*g)) / 2 * 2
	}
	return c
}

// climb starts from the hardest of some fresh mazes. It keeps their symmetry in half of
// its changes, and stops after a number of tries or of steps.
func (cl *climber) climb() (best benchCase, most int) {
	const tries, steps = 4000, 100_000_000
	symmetry := cl.IntN(4)
	fresh, freshTries, hasGap := func() benchCase { return cl.fresh(symmetry) }, 300, false
	if cl.side > MaxSide {
		switch cl.IntN(4) {
		case 0: // few of these are hard, and all others cost little
			fresh, freshTries, symmetry, hasGap = cl.withRooms, tries/2, 0, true
		case 1:
			fresh, freshTries, symmetry, hasGap = cl.withCorridors, 50, 0, true
		}
	}
	for try, spent := 0, 0; try < tries && spent < steps; try++ {
		var next benchCase
		if try < freshTries {
			next = fresh()
		} else {
			next = cl.mutated(best, symmetry*cl.IntN(2), hasGap && cl.IntN(2) == 0)
		}
		work := cl.work(next)
		spent += work
		if work >= most {
			best = next
			most = work
		}
	}
	return best, most
}

// BenchmarkClimb hill-climbs against this solver at each size, and times the hardest
// case that it finds. It saves the hardest case of each climb, the hardest first.
func BenchmarkClimb(b *testing.B) {
	for _, size := range []struct{ side, climbs int }{{6, 100}, {8, 100}, {12, 4}, {16, 4}} {
		name := fmt.Sprint("worst", size.side)
		b.Run(name, func(b *testing.B) {
			cl := climber{Rand: rand.New(rand.NewPCG(uint64(size.side), *seed)), side: size.side}
			var cases []benchCase
			work := map[benchCase]int{}
			for end := time.Now().Add(*climbFor); len(cases) < size.climbs || time.Now().Before(end); {
				c, most := cl.climb()
				cases = append(cases, c)
				work[c] = most
			}
			slices.SortStableFunc(cases, func(x, y benchCase) int { return work[y] - work[x] })
			save(b, name, cases)
			for b.Loop() {
				cl.work(cases[0])
			}
			b.ReportMetric(float64(work[cases[0]]), "steps")
			b.ReportMetric(float64(len(cases)), "climbs")
			if size.side > MaxSide {
				reportLimits(b, cases[0])
			}
		})
	}
}

// reportLimits reports the memory that a case takes, and the longest that a deadline
// took to stop it, at each tenth of its time.
func reportLimits(b *testing.B, c benchCase) {
	b.Helper()
	p, _ := c.grid.puzzle(c.moves)
	var f portfolio
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f.decide(b.Context(), p, maxMemoryPerCore)
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/1e6, "MB")

	var latest time.Duration
	for tenths := range 10 {
		deadline := time.Now().Add(b.Elapsed() * time.Duration(tenths) / time.Duration(10*b.N))
		ctx, cancel := context.WithDeadline(b.Context(), deadline)
		f.decide(ctx, p, maxMemoryPerCore)
		cancel()
		latest = max(latest, time.Since(deadline))
	}
	b.ReportMetric(float64(latest.Microseconds()), "µs-past-a-deadline")
}

func save(b *testing.B, name string, cases []benchCase) {
	b.Helper()
	if *saveTo == "" {
		return
	}
	var file []byte
	for _, c := range cases {
		file = fmt.Append(file, c)
	}
	err := os.WriteFile(filepath.Join(*saveTo, name+".in"), append(file, "0 0 0\n"...), 0o644)
	if err != nil {
		b.Fatal(err)
	}
}
