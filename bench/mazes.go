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

// freshMazes makes a file of each kind from the seed.
func (b *bench) freshMazes() (files []mazeFile) {
	for i, kind := range []struct {
		name  string
		cases int
		draw  func(drawer) (c judge.GridCase, ok bool)
	}{
		{name: "ten", cases: 500, draw: drawer.ten},
		{name: "gaps12", cases: 400, draw: drawer.gaps},
		{name: "shapes12", cases: 300, draw: drawer.shapes},
		{name: "edge12", cases: 150, draw: drawer.edge},
	} {
		d := drawer{Rand: rand.New(rand.NewPCG(b.seed, uint64(i))), bench: b, solver: new(solver.Solver)}
		file := mazeFile{name: kind.name}
		for len(file.cases) < kind.cases {
			if c, ok := kind.draw(d); ok {
				file.cases = append(file.cases, c)
			}
		}
		files = append(files, file)
	}
	return files
}

// A drawer draws random cases. A draw fails if its maze does not suit the kind.
type drawer struct {
	*rand.Rand
	bench  *bench
	solver *solver.Solver
}

// ten has the bounds of a widely taught variant, and a T of the right parity.
func (d drawer) ten() (judge.GridCase, bool) {
	g := d.scatter(d.between(9, 10), d.between(9, 10), 0.3*d.Float64())
	return d.withT(g, 50)
}

// shapes has one long side, and any T of the right parity.
func (d drawer) shapes() (judge.GridCase, bool) {
	rows, cols := d.between(9, 12), d.between(1, 12)
	if d.IntN(2) == 0 {
		rows, cols = cols, rows
	}
	g := d.scatter(rows, cols, 0.25*d.Float64())
	return d.withT(g, len(openCells(g))-1)
}

// edge has a T at the longest walk, or two past it.
func (d drawer) edge() (judge.GridCase, bool) {
	g := d.scatter(d.between(10, 12), d.between(10, 12), 0.03+0.22*d.Float64())
	times := must(d.solver.TimesGrid(d.bench.ctx, g))
	if len(times) == 0 {
		return judge.GridCase{}, false
	}
	return judge.GridCase{Grid: g, T: slices.Max(times) + 2*d.IntN(2)}, true
}

// gaps has corridors with loops, where some T between the shortest walk and the
// longest has none.
func (d drawer) gaps() (judge.GridCase, bool) {
	g := solver.Grid{Rows: d.between(9, 12), Cols: d.between(9, 12)}
	for row := range g.Rows {
		for col := range g.Cols {
			isPillar := row%2 == 1 && col%2 == 1
			isPassage := row%2 != col%2
			if isPillar || isPassage && d.Float64() < 0.33 {
				g.Walls[row] |= 1 << col
			}
		}
	}
	g = d.withEnds(g)
	times := must(d.solver.TimesGrid(d.bench.ctx, g))
	if len(times) == 0 {
		return judge.GridCase{}, false
	}
	shortest := slices.Min(times)
	steps := (slices.Max(times)-shortest)/2 + 1
	return judge.GridCase{Grid: g, T: shortest + 2*d.IntN(steps)}, len(times) < steps
}

func (d drawer) between(least, most int) int { return least + d.IntN(most-least+1) }

// scatter makes each cell a wall with that chance, but for the start and the door.
func (d drawer) scatter(rows, cols int, chance float64) solver.Grid {
	g := d.withEnds(solver.Grid{Rows: rows, Cols: cols})
	for _, c := range openCells(g) {
		if c != g.Start && c != g.Door && d.Float64() < chance {
			g.Walls[c.Row] |= 1 << c.Col
		}
	}
	return g
}

func (d drawer) withEnds(g solver.Grid) solver.Grid {
	open := openCells(g)
	order := d.Perm(len(open))
	g.Start, g.Door = open[order[0]], open[order[1]]
	return g
}

// withT draws a T up to most, and fails if parity or plain distance rules it out.
func (d drawer) withT(g solver.Grid, most int) (judge.GridCase, bool) {
	t := d.between(1, most)
	down, across := g.Door.Row-g.Start.Row, g.Door.Col-g.Start.Col
	spare := t - max(down, -down) - max(across, -across)
	return judge.GridCase{Grid: g, T: t}, spare >= 0 && spare%2 == 0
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
