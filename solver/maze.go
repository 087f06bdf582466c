package solver

import (
	"errors"
	"fmt"
	"math/bits"
)

// MaxSide is the most rows or columns that a maze may have.
const MaxSide = 8

// ErrInvalid is wrapped by every error that this package returns.
var ErrInvalid = errors.New("invalid case")

// A Cell is a place in a maze, counted from 0 at the top left.
type Cell struct{ Row, Col int }

// Bit returns the cell's bit in [Maze.Walls]. The cell must be in the maze.
func (c Cell) Bit() uint64 { return 1 << (uint(c.Row*MaxSide+c.Col) % 64) }

// A Maze is a grid with a start and a door on two different open cells.
type Maze struct {
	Rows, Cols  int
	Start, Door Cell
	Walls       uint64 // the union of the walls' [Cell.Bit]
}

// String draws the maze as the judge does, each row ending in a newline.
func (m Maze) String() string {
	var text []byte
	for row := range min(m.Rows, MaxSide) {
		for col := range min(m.Cols, MaxSide) {
			text = append(text, m.symbol(Cell{Row: row, Col: col}))
		}
		text = append(text, '\n')
	}
	return string(text)
}

func (m *Maze) symbol(c Cell) byte {
	switch {
	case c == m.Start:
		return 'S'
	case c == m.Door:
		return 'D'
	case m.Walls&c.Bit() != 0:
		return 'X'
	}
	return '.'
}

func (m *Maze) holds(c Cell) bool {
	return uint(c.Row) < uint(m.Rows) && uint(c.Col) < uint(m.Cols)
}

// puzzle turns the maze into bitboards, or says what is wrong with it.
func (m *Maze) puzzle(moves int) (_ puzzle, fault string) {
	grid := rectangle(m.Rows, m.Cols)
	start, door := m.Start.Bit(), m.Door.Bit()
	switch {
	case uint(m.Rows-1)|uint(m.Cols-1) >= MaxSide:
		fault = "each side of the maze must be 1 to 8"
	case !m.holds(m.Start) || !m.holds(m.Door):
		fault = "the start or the door is outside the maze"
	case start == door:
		fault = "the start and the door are the same cell"
	case m.Walls&^(grid^start^door) != 0:
		fault = "a wall is outside the maze, or on the start or the door"
	case moves < 0:
		fault = "T is negative"
	}
	return puzzle{free: grid ^ m.Walls ^ start ^ door, head: start, door: door, moves: moves}, fault
}

func invalid(fault string) error { return fmt.Errorf("%w: %s", ErrInvalid, fault) }

func cellOf(bit uint64) Cell {
	i := bits.TrailingZeros64(bit)
	return Cell{Row: i / MaxSide, Col: i % MaxSide}
}
