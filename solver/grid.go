package solver

// MaxGridSide is the most rows or columns that a [Grid] may have.
const MaxGridSide = 12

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

func (g *Grid) contains(c Cell) bool {
	return uint(c.Row) < uint(g.Rows) && uint(c.Col) < uint(g.Cols)
}

// puzzle turns the maze into wideBoards, or says what is wrong with it.
func (g *Grid) puzzle(moves int) (_ widePuzzle, problem string) {
	if uint(g.Rows-1) >= MaxGridSide || uint(g.Cols-1) >= MaxGridSide {
		return widePuzzle{}, "each side of the maze must be 1 to 12"
	}
	if !g.contains(g.Start) || !g.contains(g.Door) {
		return widePuzzle{}, endOutside
	}
	var rows [wideStride]uint16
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
	case !walls.andNot(between).isEmpty() || g.Walls[12]|g.Walls[13]|g.Walls[14]|g.Walls[15] != 0:
		problem = wallMisplaced
	case moves < 0:
		problem = negativeTime
	}
	return p, problem
}

// asMaze returns a valid grid as a Maze, if it fits in one. This is what picks the
// engines: those of a Maze work on one word, and are several times faster.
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
