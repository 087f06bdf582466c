package judge

import "example.com/tempter/solver"

// A Case is one question: can the dog reach the door in exactly T moves?
type Case struct {
	Maze solver.Maze
	T    int
	Line int // of its header, from 1
}

// A GridCase is a [Case] whose maze may be too large for a [solver.Maze].
type GridCase struct {
	Grid solver.Grid
	T    int
	Line int // of its header, from 1
}

// isWide reports whether a maze of that size is too large for a [solver.Maze].
func isWide(rows, cols int) bool { return max(rows, cols) > solver.MaxSide }

// narrow returns the same case as a Case. Of a wide maze, only the size holds.
func (c *GridCase) narrow() Case {
	g := &c.Grid
	m := solver.Maze{Rows: g.Rows, Cols: g.Cols, Start: g.Start, Door: g.Door}
	for row, walls := range g.Walls[:solver.MaxSide] {
		m.Walls |= uint64(walls) << (solver.MaxSide * row)
	}
	return Case{Maze: m, T: c.T, Line: c.Line}
}
