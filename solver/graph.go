package solver

import "math/bits"

// A graph is an edgeSet laid out for searches that go a cell at a time.
type graph struct{ across, down rowMasks }

// A vertex is a cell's place in reading order.
type vertex uint8

func graphOf(edges *edgeSet) graph {
	return graph{across: edges.across.rows(), down: edges.down.rows()}
}

func vertexOf(cell wideBoard) vertex {
	c := cell.cell()
	return vertex(c.Row*MaxGridSide + c.Col)
}

func (v vertex) board() wideBoard {
	return wideBit(Cell{Row: int(v / MaxGridSide), Col: int(v % MaxGridSide)})
}

func (v vertex) bitIn(cells *rowMasks) uint16 { return cells[v/MaxGridSide] >> (v % MaxGridSide) & 1 }

// exits returns a bit for each edge of v: east, west, south and north. A vertex that wraps
// round is in the last column or row, where no edge starts.
func (g *graph) exits(v vertex) uint16 {
	return v.bitIn(&g.across) | (v-1).bitIn(&g.across)<<1 | v.bitIn(&g.down)<<2 | (v-MaxGridSide).bitIn(&g.down)<<3
}

var exitSteps = [4]int8{1, -1, MaxGridSide, -MaxGridSide}

// through returns the neighbour that the first of exits leads to.
func (v vertex) through(exits uint16) vertex {
	return v + vertex(exitSteps[bits.TrailingZeros16(exits)%4])
}
