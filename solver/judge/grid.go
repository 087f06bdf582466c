package judge

import (
	"fmt"

	"example.com/tempter/solver"
)

const swappedHint = "N and M may be swapped: N counts the rows"

// A gridBuilder collects a maze's cells in reading order.
type gridBuilder struct {
	*solver.Grid
	cells       int
	start, door bool
	text        [solver.MaxGridSide * solver.MaxGridSide]byte
	gaps        [solver.MaxGridSide * solver.MaxGridSide]int // before each cell; see skipBlanks
}

func (r *Reader) readMaze(m *solver.Grid, header position) error {
	g := gridBuilder{Grid: m}
	for row := 0; g.cells < m.Rows*m.Cols; row++ {
		err := r.readRow(&g, row)
		if err != nil {
			return err
		}
	}
	if !g.start || !g.door {
		missing := "S"
		if g.start {
			missing = "D"
		}
		err := r.errorAt(header, "the maze has no "+missing, "it needs one S, the start, and one D, the door")
		err.Text = string(g.text[:g.cells])
		return err
	}
	sym := r.scan.peek()
	switch {
	case sym == lineEnd:
		r.scan.consume(sym) // so that readClean may take the next case
	case sym == inputEnd && !r.endedCleanly():
		return r.truncatedError()
	}
	return nil
}

// readRow reads a line of cells: one row, or else the whole grid.
func (r *Reader) readRow(g *gridBuilder, row int) error {
	r.scan.skipBlankLines()
	at := r.scan.position()
	found, next, err := r.readCells(g)
	if err != nil {
		return err
	}
	whole := g.Rows * g.Cols
	switch {
	case row == 0 && found == whole && g.sidesLookSwapped():
		problem := fmt.Sprintf("%d groups of %d cells where the header says %d rows of %d", g.Cols, g.Rows, g.Rows, g.Cols)
		return r.errorAt(at, problem, swappedHint)
	case g.cells == whole && (row == 0 || found == g.Cols), found == g.Cols && next == lineEnd:
		return nil
	case next == inputEnd && g.cells < whole && (row == 0 || found <= g.Cols):
		return r.truncatedError()
	case found == 0 || found == g.Cols:
		problem := fmt.Sprintf("the maze has %d of its %s", g.cells/g.Cols, pluralize(g.Rows, "row"))
		return r.errorAt(r.scan.position(), problem, "add the rest, or correct N")
	}
	hint := fmt.Sprintf("a grid has a row a line, or all its %d cells on one line", whole)
	if row == 0 && found == g.Rows {
		hint = swappedHint
	}
	return r.errorAt(at, fmt.Sprintf("%s where the header says %d", pluralize(found, "cell"), g.Cols), hint)
}

// readCells reads up to the end of the line or the next header, and counts all
// the cells, whether or not they fit.
func (r *Reader) readCells(g *gridBuilder) (found int, next symbol, err error) {
	for ; ; found++ {
		sym, gap := r.scan.skipBlanks()
		if !sym.isCell() {
			// A number or sign in mid-row is a wrong cell, unless it can be the next header.
			header := (sym.isDigit() || sym == '-') && (found%g.Cols == 0 || gap > 0 && found > g.Cols)
			if sym.endsLine() || header {
				return found, sym, nil
			}
			return 0, 0, r.unexpected(fmt.Sprintf("%+q is none of S, D, X and the dot", r.scan.raw()),
				`write "X" for a wall and "." for an empty cell, and check the row's length`)
		}
		if g.cells < g.Rows*g.Cols {
			added := g.add(sym, gap)
			if !added {
				return 0, 0, r.errorAt(r.scan.position(), fmt.Sprintf("a second %c", sym), "a maze has one S and one D")
			}
		}
		r.scan.consume(sym)
	}
}

// add places a cell, unless it is a second start or door.
func (g *gridBuilder) add(sym symbol, gap int) bool {
	cell := solver.Cell{Row: g.cells / g.Cols, Col: g.cells % g.Cols}
	switch {
	case sym == 'S' && g.start, sym == 'D' && g.door:
		return false
	case sym == 'S':
		g.Start = cell
		g.start = true
	case sym == 'D':
		g.Door = cell
		g.door = true
	case sym == 'X':
		g.Walls[cell.Row] |= 1 << cell.Col
	}
	i := g.cells
	g.text[i] = byte(sym)
	g.gaps[i] = gap
	g.cells++
	return true
}

// sidesLookSwapped reports whether a grid on one line is laid out as M groups of N
// cells: one kind of gap within the groups, or none, and other kinds between.
func (g *gridBuilder) sidesLookSwapped() bool {
	if g.Rows == g.Cols || g.Rows == 1 || g.Cols == 1 {
		return false
	}
	for i := 1; i < g.cells; i++ {
		betweenGroups := i%g.Rows == 0
		likeFirstGap := g.gaps[i] == g.gaps[1]
		if betweenGroups && (likeFirstGap || g.gaps[i] == 0) {
			return false
		}
		if !betweenGroups && !likeFirstGap {
			return false
		}
	}
	return true
}
