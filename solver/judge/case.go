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

// set makes c the same case as from, which must fit a [solver.Maze]. It
// writes in place, because copying a Case just after building it stalls the CPU.
func (c *Case) set(from *GridCase) {
	g := &from.Grid
	c.Maze.Rows, c.Maze.Cols = g.Rows, g.Cols
	c.Maze.Start, c.Maze.Door = g.Start, g.Door
	c.Maze.Walls = packRows(g.Walls[:4]) | packRows(g.Walls[4:8])<<32
	c.T = from.T
	c.Line = from.Line
}

// packRows packs four rows of up to eight columns into a byte each.
func packRows(rows []uint16) uint64 {
	return uint64(rows[0]) | uint64(rows[1])<<8 | uint64(rows[2])<<16 | uint64(rows[3])<<24
}
