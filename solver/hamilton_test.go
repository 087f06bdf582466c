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
				if start == door {
					continue
				}
				m := Maze{Rows: rows, Cols: cols, Start: nthCell(start, cols), Door: nthCell(door, cols)}
				if !yield(m) {
					return
				}
			}
		}
	}
}

// hamiltonian applies the conditions of Itai, Papadimitriou and Szwarcfiter,
// "Hamilton Paths in Grid Graphs", SIAM Journal on Computing 11(4), 1982.
func hamiltonian(m Grid) bool {
	s, d := m.Start, m.Door
	if m.Rows > m.Cols {
		return hamiltonian(Grid{
			Rows:  m.Cols,
			Cols:  m.Rows,
			Start: Cell{Row: s.Col, Col: s.Row},
			Door:  Cell{Row: d.Col, Col: d.Row},
		})
	}
	if s.Col > d.Col {
		s, d = d, s
	}
	likeCorner := func(c Cell) bool { return (c.Row+c.Col)%2 == 0 }
	odd := m.Rows*m.Cols%2 == 1
	switch {
	case odd && (!likeCorner(s) || !likeCorner(d)):
		return false
	case !odd && likeCorner(s) == likeCorner(d):
		return false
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
				moves := rows*cols - 1
				want := hamiltonian(m.Grid())
				got := mustSolve(t, &s, m, moves)
				if got != want {
					t.Fatalf("Solve = %v, against the theorem, for\n%v", got, m)
				}
				p, _ := m.puzzle(moves)
				got = p.countsFit() && decideWithoutSearch(&s, p)
				if got != want {
					t.Fatalf("the portfolio says %v, against the theorem, for\n%v", got, m)
				}
				if rows*cols > 36 { // too slow for the search alone
					continue
				}
				s.search.budget = math.MaxInt
				got = p.countsFit() && s.search.visit(p) == yes
				if got != want {
					t.Fatalf("the search says %v, against the theorem, for\n%v", got, m)
				}
			}
		}
	}
}
