package solver

import (
	"math/rand/v2"
	"slices"
)

// nthCell returns a cell by its place in reading order.
func nthCell(n, cols int) Cell { return Cell{Row: n / cols, Col: n % cols} }

func randomGrid(rng *rand.Rand, rows, cols int, walls float64) Grid {
	g := Grid{Rows: rows, Cols: cols}
	for i, n := range rng.Perm(rows * cols) {
		c := nthCell(n, cols)
		switch {
		case i == 0:
			g.Start = c
		case i == 1:
			g.Door = c
		case rng.Float64() < walls:
			g.Walls[c.Row] |= 1 << c.Col
		}
	}
	return g
}

func isOpen(g Grid, row, col int) bool {
	inside := row >= 0 && col >= 0 && row < g.Rows && col < g.Cols
	return inside && g.Walls[row]>>col&1 == 0
}

// eachWalk calls found with every walk. It shares no code with the engines.
func eachWalk(g Grid, found func(path []Cell)) {
	var seen [MaxGridSide][MaxGridSide]bool
	path := make([]Cell, 0, maxGridCells)
	var walk func(row, col int)
	walk = func(row, col int) {
		if !isOpen(g, row, col) || seen[row][col] {
			return
		}
		path = append(path, Cell{Row: row, Col: col})
		if path[len(path)-1] == g.Door {
			found(path)
		} else {
			seen[row][col] = true
			walk(row-1, col)
			walk(row+1, col)
			walk(row, col-1)
			walk(row, col+1)
			seen[row][col] = false
		}
		path = path[:len(path)-1]
	}
	walk(g.Start.Row, g.Start.Col)
}

// bruteForce returns the length of every walk, in ascending order.
func bruteForce(g Grid) (times []int) {
	var works [maxGridCells]bool
	eachWalk(g, func(path []Cell) { works[len(path)-1] = true })
	for moves, ok := range works {
		if ok {
			times = append(times, moves)
		}
	}
	return times
}

func isValidWalk(g Grid, moves int, path []Cell) bool {
	if len(path) != moves+1 || path[0] != g.Start || path[moves] != g.Door {
		return false
	}
	for i, c := range path {
		if !isOpen(g, c.Row, c.Col) || slices.Contains(path[:i], c) {
			return false
		}
		if i > 0 {
			rows, cols := c.Row-path[i-1].Row, c.Col-path[i-1].Col
			if rows*rows+cols*cols != 1 {
				return false
			}
		}
	}
	return true
}
