package solver

import (
	"iter"
	"math"
	"testing"
)

// openMazes yields every start and door in a rectangle without walls.
func openMazes(rows, cols int) iter.Seq[Maze] {
	return func(yield func(Maze) bool) {
		for start := range rows * cols {
			for door := range rows * cols {
				m := Maze{Rows: rows, Cols: cols, Start: Cell{start / cols, start % cols}, Door: Cell{door / cols, door % cols}}
				if start != door && !yield(m) {
					return
				}
			}
		}
	}
}

// hamiltonian applies the conditions of Itai, Papadimitriou and Szwarcfiter,
// "Hamilton Paths in Grid Graphs", SIAM Journal on Computing 11(4), 1982.
func hamiltonian(m Maze) bool {
	s, d := m.Start, m.Door
	if m.Rows > m.Cols {
		return hamiltonian(Maze{Rows: m.Cols, Cols: m.Rows, Start: Cell{s.Col, s.Row}, Door: Cell{d.Col, d.Row}})
	}
	if s.Col > d.Col {
		s, d = d, s
	}
	likeCorner := func(c Cell) bool { return (c.Row+c.Col)%2 == 0 }
	if odd := m.Rows*m.Cols%2 == 1; odd && (!likeCorner(s) || !likeCorner(d)) || !odd && likeCorner(s) == likeCorner(d) {
		return false
	}
	switch {
	case m.Rows == 1:
		return s.Col == 0 && d.Col == m.Cols-1
	case m.Rows == 2:
		return s.Col != d.Col || s.Col == 0 || s.Col == m.Cols-1
	case m.Rows == 3 && m.Cols%2 == 0 && !likeCorner(s):
		return s.Col == d.Col || s.Col == d.Col-1 && s.Row != 1
	}
	return true
}

func TestHamiltonianPathsInOpenRectangles(t *testing.T) {
	var s Solver
	for rows := 1; rows <= MaxSide; rows++ {
		for cols := 1; cols <= MaxSide; cols++ {
			for m := range openMazes(rows, cols) {
				moves, want := rows*cols-1, hamiltonian(m)
				got, _ := s.Solve(m, moves)
				p, _ := m.puzzle(moves)
				bySweep := p.parityFits() && s.decide(p, 0)
				bySearch := want
				if rows*cols <= 36 { // beyond that the search alone is too slow
					bySearch = p.parityFits() && s.decide(p, math.MaxInt)
				}
				if got != want || bySweep != want || bySearch != want {
					t.Fatalf("Solve %v, sweep %v, search %v; the theorem says %v for\n%v", got, bySweep, bySearch, want, m)
				}
			}
		}
	}
}
