package solver

import (
	"fmt"
	"strings"
)

// MaxGridSide is the most rows or columns that a [Grid] may have: 16.
const MaxGridSide = 2 * MaxSide

// A Grid is a maze of any size up to [MaxGridSide], with a start and a door on two
// different open cells. [ParseGrid] makes one from text.
type Grid struct {
	Rows, Cols  int
	Start, Door Cell
	Walls       [MaxGridSide]uint16 // bit Col of Walls[Row] is set for a wall
}

// ParseGrid returns the maze that rows draw: S is the start, D the door, X a wall, and a
// dot a free cell.
func ParseGrid(rows ...string) (Grid, error) {
	g := Grid{Rows: len(rows)}
	if g.Rows > 0 {
		g.Cols = len(rows[0])
	}
	if !g.sidesFit() {
		return Grid{}, invalid(badGridSide)
	}
	for row, text := range rows {
		for col, symbol := range text {
			switch {
			case !strings.ContainsRune("SDX.", symbol):
				return Grid{}, invalid(fmt.Sprintf("%+q in row %d is none of S, D, X and the dot", symbol, row+1))
			case symbol == 'S':
				g.Start = Cell{Row: row, Col: col}
			case symbol == 'D':
				g.Door = Cell{Row: row, Col: col}
			case symbol == 'X':
				g.Walls[row] |= 1 << col
			}
		}
		if len(text) != g.Cols {
			return Grid{}, invalid(fmt.Sprintf("row %d is %d long, but row 1 is %d long", row+1, len(text), g.Cols))
		}
	}
	all := strings.Join(rows, "")
	if strings.Count(all, "S") != 1 || strings.Count(all, "D") != 1 {
		return Grid{}, invalid("the maze must have one S and one D")
	}
	return g, nil
}

// Grid returns the same maze as a Grid.
func (m Maze) Grid() Grid {
	return Grid{Rows: m.Rows, Cols: m.Cols, Start: m.Start, Door: m.Door, Walls: byteRows(m.Walls)}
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

var badGridSide = fmt.Sprint("each side of the maze must be 1 to ", MaxGridSide)

func (g *Grid) sidesFit() bool { return uint(g.Rows-1) < MaxGridSide && uint(g.Cols-1) < MaxGridSide }

func (g *Grid) contains(c Cell) bool {
	return uint(c.Row) < uint(g.Rows) && uint(c.Col) < uint(g.Cols)
}

// puzzle turns the maze into wideBoards, or says what is wrong with it.
func (g *Grid) puzzle(moves int) (_ widePuzzle, problem string) {
	if !g.sidesFit() {
		return widePuzzle{}, badGridSide
	}
	if !g.contains(g.Start) || !g.contains(g.Door) {
		return widePuzzle{}, endOutside
	}
	var rows rowMasks
	for row := range g.Rows {
		rows[row] = 1<<g.Cols - 1
	}
	p := widePuzzle{head: wideBit(g.Start), door: wideBit(g.Door), moves: moves}
	between := wideBoardOf(&rows).andNot(p.head).andNot(p.door)
	walls := wideBoardOf(&g.Walls)
	p.free = between.andNot(walls)
	switch {
	case g.Start == g.Door:
		problem = endsCoincide
	case !walls.andNot(between).isEmpty():
		problem = wallMisplaced
	case moves < 0:
		problem = negativeTime
	}
	return p, problem
}

// asMaze returns a valid grid as a Maze, if it fits in one. The search of a Maze
// works on one word, and is several times faster.
func (g *Grid) asMaze() (m Maze, fits bool) {
	if g.Rows > MaxSide || g.Cols > MaxSide {
		return Maze{}, false
	}
	m = Maze{Rows: g.Rows, Cols: g.Cols, Start: g.Start, Door: g.Door}
	for row, walls := range g.Walls[:MaxSide] {
		m.Walls |= uint64(walls) << (8 * row)
	}
	return m, true
}
