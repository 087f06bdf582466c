package solver

import (
	"errors"
	"fmt"
)

// MaxSide is the most rows or columns that a [Maze] may have. A [Grid] may have more.
const MaxSide = 8

// ErrInvalid is wrapped by every error that this package returns.
var ErrInvalid = errors.New("invalid case")

// A Cell is a place in a maze, counted from 0 at the top left.
type Cell struct{ Row, Col int }

// Bit returns the cell's bit in [Maze.Walls]. The cell must be in the maze.
func (c Cell) Bit() uint64 { return 1 << (uint(c.Row*MaxSide+c.Col) % 64) }

// A Maze is a compact [Grid] of at most 8×8, for programs that solve millions of them.
type Maze struct {
	Rows, Cols  int
	Start, Door Cell
	Walls       uint64 // the union of the walls' [Cell.Bit]
}

// String draws the maze as the judge does, each row ending in a newline.
func (m Maze) String() string {
	m.Rows = min(m.Rows, MaxSide)
	m.Cols = min(m.Cols, MaxSide)
	return m.Grid().String()
}

func (m *Maze) contains(c Cell) bool {
	return uint(c.Row) < uint(m.Rows) && uint(c.Col) < uint(m.Cols)
}

// What can be wrong with a case of any size.
const (
	endOutside    = "the start or the door is outside the maze"
	endsCoincide  = "the start and the door are the same cell"
	wallMisplaced = "a wall is outside the maze, or on the start or the door"
	negativeTime  = "T is negative"
)

// puzzle turns the maze into bitboards, or says what is wrong with it.
func (m *Maze) puzzle(moves int) (_ puzzle, problem string) {
	grid := rectangle(m.Rows, m.Cols)
	start, door := m.Start.Bit(), m.Door.Bit()
	switch {
	case uint(m.Rows-1)|uint(m.Cols-1) >= MaxSide:
		problem = "each side of the maze must be 1 to 8"
	case !m.contains(m.Start) || !m.contains(m.Door):
		problem = endOutside
	case start == door:
		problem = endsCoincide
	case m.Walls&^(grid^start^door) != 0:
		problem = wallMisplaced
	case moves < 0:
		problem = negativeTime
	}
	return puzzle{free: grid ^ m.Walls ^ start ^ door, head: start, door: door, moves: moves}, problem
}

func invalid(problem string) error { return fmt.Errorf("%w: %s", ErrInvalid, problem) }
