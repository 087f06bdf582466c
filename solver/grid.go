package solver

import (
	"context"
	"math/bits"
)

// MaxGridSide is the most rows or columns that a [Grid] may have.
const MaxGridSide = MaxSide

// A Grid is a maze that may be larger than a [Maze] can be.
type Grid struct {
	Rows, Cols  int
	Start, Door Cell
	Walls       [16]uint16 // bit Col of Walls[Row] is set for a wall
}

// Grid returns the same maze as a Grid.
func (m Maze) Grid() Grid {
	g := Grid{Rows: m.Rows, Cols: m.Cols, Start: m.Start, Door: m.Door}
	for row := range MaxSide {
		g.Walls[row] = uint16(uint8(m.Walls >> (8 * row)))
	}
	return g
}

// String draws the maze as the judge does, each row ending in a newline.
func (g Grid) String() string {
	var text []byte
	for row := range min(g.Rows, MaxGridSide) {
		for col := range min(g.Cols, MaxGridSide) {
			text = append(text, g.symbol(Cell{Row: row, Col: col}))
		}
		text = append(text, '\n')
	}
	return string(text)
}

func (g *Grid) symbol(c Cell) byte {
	switch {
	case c == g.Start:
		return 'S'
	case c == g.Door:
		return 'D'
	case g.Walls[c.Row]>>c.Col&1 != 0:
		return 'X'
	}
	return '.'
}

func (g *Grid) maze() Maze {
	m := Maze{Rows: g.Rows, Cols: g.Cols, Start: g.Start, Door: g.Door}
	for row, walls := range g.Walls[:MaxSide] {
		m.Walls |= bits.RotateLeft64(uint64(walls), 8*row)
	}
	return m
}

// SolveGrid is Solve for a Grid.
func (s *Solver) SolveGrid(_ context.Context, g Grid, t int) (bool, error) {
	return s.Solve(g.maze(), t)
}

// ExplainGrid is Explain for a Grid.
func (s *Solver) ExplainGrid(_ context.Context, g Grid, t int) (Explanation, error) {
	return s.Explain(g.maze(), t)
}

// TimesGrid is Times for a Grid.
func (s *Solver) TimesGrid(_ context.Context, g Grid) ([]int, error) {
	return s.Times(g.maze())
}
