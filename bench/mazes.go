package main

import (
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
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
	r := judge.NewReader(file, path)
	for {
		c, err := r.ReadGrid()
		if errors.Is(err, io.EOF) {
			return cases
		}
		check(err)
		cases = append(cases, c)
	}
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
		{name: "edge12", cases: 150, generate: mazeGenerator.edge},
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

// edge has a T at the longest walk, or two past it.
func (m mazeGenerator) edge() (judge.GridCase, bool) {
	g := m.randomWalls(m.between(10, 12), m.between(10, 12), 0.03+0.22*m.Float64())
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
