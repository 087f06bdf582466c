// Package statement is the problem as a setter states it: its bounds, and cases
// as text that can be built and changed cell by cell.
package statement

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

// MinSide is the fewest rows or columns that the statement allows.
const MinSide = 2

// Terminator ends a file.
const Terminator = "0 0 0\n"

// maxT keeps T within what any program reads as an int.
const maxT = 1_000_000

// Bounds are the largest values that a file may have. A zero MaxSide or MaxT
// stands for the statement's own, and a zero MaxCases for no limit.
type Bounds struct{ MaxSide, MaxT, MaxCases int }

// Side returns the most rows or columns.
func (b Bounds) Side() int {
	if b.MaxSide == 0 {
		return 6
	}
	return b.MaxSide
}

// T returns the largest T.
func (b Bounds) T() int {
	if b.MaxT == 0 {
		return 49
	}
	return b.MaxT
}

// Check says what is wrong with the bounds.
func (b Bounds) Check() error {
	switch {
	case b.Side() < MinSide || b.Side() > solver.MaxGridSide:
		return fmt.Errorf("the largest side must be %d to %d", MinSide, solver.MaxGridSide)
	case b.T() < 1 || b.T() > maxT:
		return fmt.Errorf("the largest T must be 1 to %d", maxT)
	case b.MaxCases < 0:
		return fmt.Errorf("the most cases cannot be %d", b.MaxCases)
	}
	return nil
}

// The cells.
const (
	Empty = '.'
	Wall  = 'X'
	Start = 'S'
	Door  = 'D'
)

// A Puzzle is one case. Its methods leave it as it is.
type Puzzle struct {
	Rows, Cols, T int
	Cells         string // row by row
}

// FromRows returns the puzzle that those rows draw.
func FromRows(t int, rows ...string) Puzzle {
	return Puzzle{Rows: len(rows), Cols: len(rows[0]), T: t, Cells: strings.Join(rows, "")}
}

// FromCase returns a case that the reader has read.
func FromCase(c judge.GridCase) Puzzle { return FromRows(c.T, strings.Fields(c.Grid.String())...) }

// Grid returns the maze as the solver takes it.
func (p Puzzle) Grid() solver.Grid {
	g := solver.Grid{Rows: p.Rows, Cols: p.Cols, Start: p.Find(Start), Door: p.Find(Door)}
	for i := range len(p.Cells) {
		if p.Cells[i] == Wall {
			g.Walls[i/p.Cols] |= 1 << (i % p.Cols)
		}
	}
	return g
}

// Find returns the place of the start or the door.
func (p Puzzle) Find(cell byte) solver.Cell {
	i := strings.IndexByte(p.Cells, cell)
	return solver.Cell{Row: i / p.Cols, Col: i % p.Cols}
}

// At returns the cell at a place.
func (p Puzzle) At(c solver.Cell) byte { return p.Cells[c.Row*p.Cols+c.Col] }

// With returns the puzzle with one cell replaced.
func (p Puzzle) With(c solver.Cell, cell byte) Puzzle {
	i := c.Row*p.Cols + c.Col
	p.Cells = p.Cells[:i] + string(cell) + p.Cells[i+1:]
	return p
}

// WithT returns the same maze with another T.
func (p Puzzle) WithT(t int) Puzzle {
	p.T = t
	return p
}

// Distance returns the moves from the start to the door if there were no walls.
func (p Puzzle) Distance() int {
	start, door := p.Find(Start), p.Find(Door)
	return max(start.Row-door.Row, door.Row-start.Row) + max(start.Col-door.Col, door.Col-start.Col)
}

// Longest returns the moves of a walk through every open cell.
func (p Puzzle) Longest() int { return len(p.Cells) - strings.Count(p.Cells, string(Wall)) - 1 }

// Transposed swaps rows with columns.
func (p Puzzle) Transposed() Puzzle {
	cells := make([]byte, 0, len(p.Cells))
	for col := range p.Cols {
		for row := range p.Rows {
			cells = append(cells, p.Cells[row*p.Cols+col])
		}
	}
	return Puzzle{Rows: p.Cols, Cols: p.Rows, T: p.T, Cells: string(cells)}
}

// Render returns a file of puzzles, laid out exactly as in the statement.
func Render(puzzles []Puzzle) []byte {
	var file bytes.Buffer
	for _, p := range puzzles {
		fmt.Fprintln(&file, p.Rows, p.Cols, p.T)
		for row := range slices.Chunk([]byte(p.Cells), p.Cols) {
			file.Write(row)
			file.WriteByte('\n')
		}
	}
	file.WriteString(Terminator)
	return file.Bytes()
}
