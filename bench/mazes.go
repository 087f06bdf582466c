package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
	"example.com/tempter/test/mazetest"
)

// A mazeFile is the cases of one row of the table of wide mazes.
type mazeFile struct {
	name  string
	cases []judge.GridCase
}

// readMazes reads each .in file of a folder.
func readMazes(folder string) (files []mazeFile) {
	for _, entry := range must(os.ReadDir(folder)) {
		if filepath.Ext(entry.Name()) == ".in" {
			files = append(files, mazeFile{name: entry.Name(), cases: readCases(filepath.Join(folder, entry.Name()))})
		}
	}
	return files
}

func readCases(path string) (cases []judge.GridCase) {
	file := must(os.Open(path))
	defer file.Close()
	for c, err := range judge.NewReader(file, path).All() {
		check(err)
		cases = append(cases, c)
	}
	return cases
}

// generateMazes generates a file of each kind from the seed.
func (b *bench) generateMazes() (files []mazeFile) {
	for i, kind := range []struct {
		name     string
		cases    int
		generate func(mazeGenerator) (c judge.GridCase, ok bool)
	}{
		{name: "ten", cases: 500, generate: mazeGenerator.ten},
		{name: "gaps12", cases: 400, generate: mazeGenerator.gaps},
		{name: "shapes12", cases: 300, generate: mazeGenerator.shapes},
		{name: "edge12", cases: 150, generate: func(m mazeGenerator) (judge.GridCase, bool) { return m.edge(10, 12) }},
		{name: "edge16", cases: 300, generate: func(m mazeGenerator) (judge.GridCase, bool) { return m.edge(15, 16) }},
		{name: "open12", cases: 150, generate: func(m mazeGenerator) (judge.GridCase, bool) { return m.open(12) }},
		{name: "open16", cases: 150, generate: func(m mazeGenerator) (judge.GridCase, bool) { return m.open(16) }},
		{name: "corridor16", cases: 150, generate: mazeGenerator.corridors},
	} {
		m := mazeGenerator{Rand: rand.New(rand.NewPCG(b.seed, uint64(i))), bench: b, solver: new(solver.Solver)}
		file := mazeFile{name: kind.name}
		for len(file.cases) < kind.cases {
			c, ok := kind.generate(m)
			if ok {
				file.cases = append(file.cases, c)
			}
		}
		files = append(files, file)
	}
	return files
}

// A mazeGenerator generates random cases. Each method returns false if its maze
// does not suit the kind, and is then called again.
type mazeGenerator struct {
	*rand.Rand
	bench  *bench
	solver *solver.Solver
}

// ten has the bounds of a widely taught variant, and a T of the right parity.
func (m mazeGenerator) ten() (judge.GridCase, bool) {
	g := m.randomWalls(m.between(9, 10), m.between(9, 10), 0.3*m.Float64())
	return m.withT(g, 50)
}

// shapes has one long side, and any T of the right parity.
func (m mazeGenerator) shapes() (judge.GridCase, bool) {
	rows := m.between(9, 12)
	cols := m.between(1, 12)
	if m.IntN(2) == 0 {
		rows, cols = cols, rows
	}
	g := m.randomWalls(rows, cols, 0.25*m.Float64())
	return m.withT(g, len(openCells(g))-1)
}

// edge has sides in that range, and a T at the longest walk or two past it.
func (m mazeGenerator) edge(least, most int) (judge.GridCase, bool) {
	return m.withLongestT(m.randomWalls(m.between(least, most), m.between(least, most), 0.03+0.22*m.Float64()))
}

// open is a square with a few walls that a half or a quarter turn leaves in place, and
// a T as in edge. Its longest walk must be shorter than counting colours suggests, so
// that something local is in the way.
func (m mazeGenerator) open(side int) (judge.GridCase, bool) {
	g := solver.Grid{Rows: side, Cols: side}
	turns := m.between(1, 2)
	for range m.between(2, side/2) * turns {
		c := solver.Cell{Row: m.IntN(side), Col: m.IntN(side)}
		for turn := range 4 {
			if turn%turns == 0 {
				g.Walls[c.Row] |= 1 << c.Col
			}
			c = solver.Cell{Row: c.Col, Col: side - 1 - c.Row}
		}
	}
	c, ok := m.withLongestT(m.withStartAndDoor(g))
	if !ok {
		return c, false
	}
	longer := must(m.solver.ExplainGrid(m.bench.ctx, c.Grid, c.T+2))
	return c, longer.Reason == solver.NoSuchPath
}

// corridors has a T that is too long for the room that holds both ends, and too short for
// the corridors that leave it.
func (m mazeGenerator) corridors() (judge.GridCase, bool) {
	rows, t := mazetest.Corridors(m.Rand, solver.MaxGridSide)
	g := must(solver.ParseGrid(rows...))
	return judge.GridCase{Grid: g, T: t}, must(m.solver.ExplainGrid(m.bench.ctx, g, t)).Reason == solver.NoSuchPath
}

func (m mazeGenerator) withLongestT(g solver.Grid) (judge.GridCase, bool) {
	times := must(m.solver.TimesGrid(m.bench.ctx, g))
	if len(times) == 0 {
		return judge.GridCase{}, false
	}
	return judge.GridCase{Grid: g, T: slices.Max(times) + 2*m.IntN(2)}, true
}

// gaps has corridors with loops, where some T between the shortest walk and the
// longest has none.
func (m mazeGenerator) gaps() (judge.GridCase, bool) {
	g := solver.Grid{Rows: m.between(9, 12), Cols: m.between(9, 12)}
	for row := range g.Rows {
		for col := range g.Cols {
			isPillar := row%2 == 1 && col%2 == 1
			isPassage := row%2 != col%2
			if isPillar || isPassage && m.Float64() < 0.33 {
				g.Walls[row] |= 1 << col
			}
		}
	}
	g = m.withStartAndDoor(g)
	times := must(m.solver.TimesGrid(m.bench.ctx, g))
	if len(times) == 0 {
		return judge.GridCase{}, false
	}
	shortest := slices.Min(times)
	steps := (slices.Max(times)-shortest)/2 + 1
	return judge.GridCase{Grid: g, T: shortest + 2*m.IntN(steps)}, len(times) < steps
}

func (m mazeGenerator) between(least, most int) int { return least + m.IntN(most-least+1) }

// randomWalls makes each cell a wall with that chance, except the start and the door.
func (m mazeGenerator) randomWalls(rows, cols int, chance float64) solver.Grid {
	g := m.withStartAndDoor(solver.Grid{Rows: rows, Cols: cols})
	for _, c := range openCells(g) {
		if c != g.Start && c != g.Door && m.Float64() < chance {
			g.Walls[c.Row] |= 1 << c.Col
		}
	}
	return g
}

func (m mazeGenerator) withStartAndDoor(g solver.Grid) solver.Grid {
	open := openCells(g)
	order := m.Perm(len(open))
	g.Start = open[order[0]]
	g.Door = open[order[1]]
	return g
}

// withT draws a T up to most, and fails if parity or plain distance rules it out.
func (m mazeGenerator) withT(g solver.Grid, most int) (judge.GridCase, bool) {
	t := m.between(1, most)
	down := g.Door.Row - g.Start.Row
	across := g.Door.Col - g.Start.Col
	slack := t - max(down, -down) - max(across, -across)
	return judge.GridCase{Grid: g, T: t}, slack >= 0 && slack%2 == 0
}

func openCells(g solver.Grid) (cells []solver.Cell) {
	for row := range g.Rows {
		for col := range g.Cols {
			if g.Walls[row]>>col&1 == 0 {
				cells = append(cells, solver.Cell{Row: row, Col: col})
			}
		}
	}
	return cells
}
