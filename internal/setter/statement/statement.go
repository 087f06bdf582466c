// Package statement holds what the setter's tools share: the [Bounds] of the problem
// statement, and a [Case] that can be edited cell by cell. [Render] writes cases
// as a file.
package statement

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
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
// means the statement's own, and a zero MaxCases means no limit.
type Bounds struct{ MaxSide, MaxT, MaxCases int }

// Side returns the most rows or columns.
func (b Bounds) Side() int { return cmp.Or(b.MaxSide, 6) }

// T returns the largest T.
func (b Bounds) T() int { return cmp.Or(b.MaxT, 49) }

// Cases returns the most cases in a file.
func (b Bounds) Cases() int { return cmp.Or(b.MaxCases, math.MaxInt) }

// Check says what is wrong with the bounds.
func (b Bounds) Check() error {
	switch {
	case b.Side() < MinSide || b.Side() > solver.MaxGridSide:
		return fmt.Errorf("the largest side must be %d to %d", MinSide, solver.MaxGridSide)
	case b.T() < 1 || b.T() > maxT:
		return fmt.Errorf("the largest T must be 1 to %d", maxT)
	case b.MaxCases < 0:
		return fmt.Errorf("the limit on cases must be 1 or more, not %d", b.MaxCases)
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

// A Case is a maze with its T. It is immutable: methods return a changed copy.
type Case struct {
	Rows, Cols, T int
	Cells         string // row by row
}

// Open returns a maze without walls, with a T of 0.
func Open(rows, cols int, start, door solver.Cell) Case {
	cells := bytes.Repeat([]byte{Empty}, rows*cols)
	cells[start.Row*cols+start.Col] = Start
	cells[door.Row*cols+door.Col] = Door
	return Case{Rows: rows, Cols: cols, Cells: string(cells)}
}

// FromRows returns the case that those rows draw.
func FromRows(t int, rows ...string) Case {
	return Case{Rows: len(rows), Cols: len(rows[0]), T: t, Cells: strings.Join(rows, "")}
}

// FromGridCase returns a case that the reader has read.
func FromGridCase(c judge.GridCase) Case { return FromRows(c.T, strings.Fields(c.Grid.String())...) }

// Grid returns the maze as the solver takes it.
func (c Case) Grid() solver.Grid {
	g := solver.Grid{Rows: c.Rows, Cols: c.Cols, Start: c.Find(Start), Door: c.Find(Door)}
	for i := range len(c.Cells) {
		if c.Cells[i] == Wall {
			g.Walls[i/c.Cols] |= 1 << (i % c.Cols)
		}
	}
	return g
}

// Find returns the position of the start or the door.
func (c Case) Find(cell byte) solver.Cell {
	i := strings.IndexByte(c.Cells, cell)
	return solver.Cell{Row: i / c.Cols, Col: i % c.Cols}
}

// At returns the cell at a position.
func (c Case) At(at solver.Cell) byte { return c.Cells[at.Row*c.Cols+at.Col] }

// With returns the case with one cell replaced.
func (c Case) With(at solver.Cell, cell byte) Case {
	i := at.Row*c.Cols + at.Col
	c.Cells = c.Cells[:i] + string(cell) + c.Cells[i+1:]
	return c
}

// WithWalls calls isWall for every cell in reading order, and puts a wall on each
// empty one for which that is true.
func (c Case) WithWalls(isWall func(solver.Cell) bool) Case {
	cells := []byte(c.Cells)
	for row := range c.Rows {
		for col := range c.Cols {
			i := row*c.Cols + col
			if isWall(solver.Cell{Row: row, Col: col}) && cells[i] == Empty {
				cells[i] = Wall
			}
		}
	}
	c.Cells = string(cells)
	return c
}

// WalledIn returns the case with a wall on each empty cell beside the start or the door.
func (c Case) WalledIn(end byte) Case {
	centre := c.Find(end)
	return c.WithWalls(func(at solver.Cell) bool { return distance(at, centre) == 1 })
}

// WithT returns the same maze with another T.
func (c Case) WithT(t int) Case {
	c.T = t
	return c
}

// Distance returns the moves from the start to the door if there were no walls.
func (c Case) Distance() int { return distance(c.Find(Start), c.Find(Door)) }

func distance(a, b solver.Cell) int {
	return max(a.Row-b.Row, b.Row-a.Row) + max(a.Col-b.Col, b.Col-a.Col)
}

// ParityFits reports whether T is odd or even as every walk to the door is.
func (c Case) ParityFits() bool { return (c.T-c.Distance())%2 == 0 }

// MaxMoves returns the moves of a walk through every open cell.
func (c Case) MaxMoves() int { return len(c.Cells) - strings.Count(c.Cells, string(Wall)) - 1 }

// Transposed swaps rows with columns.
func (c Case) Transposed() Case {
	cells := make([]byte, 0, len(c.Cells))
	for col := range c.Cols {
		for row := range c.Rows {
			cells = append(cells, c.Cells[row*c.Cols+col])
		}
	}
	return Case{Rows: c.Cols, Cols: c.Rows, T: c.T, Cells: string(cells)}
}

// Append appends the case to text, laid out exactly as in the statement.
func (c Case) Append(text []byte) []byte {
	text = fmt.Appendln(text, c.Rows, c.Cols, c.T)
	for row := range c.Rows {
		text = append(text, c.Cells[row*c.Cols:][:c.Cols]...)
		text = append(text, '\n')
	}
	return text
}

// Render returns a whole file of cases.
func Render(cases []Case) (file []byte) {
	for _, c := range cases {
		file = c.Append(file)
	}
	return append(file, Terminator...)
}
