package tester

import (
	"slices"
	"strings"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// simplerThan returns cases with fewer rows, columns or walls, or a smaller T, the
// largest change first. Each is as valid as c is.
func simplerThan(c statement.Case) (simpler []statement.Case) {
	smaller := withFewerRows(c)
	for _, transposed := range withFewerRows(c.Transposed()) {
		smaller = append(smaller, transposed.Transposed())
	}
	for _, maze := range smaller {
		// A smaller maze may need a smaller T, so try the likely ones.
		for _, less := range []int{0, 1, 2, c.MaxMoves() - maze.MaxMoves(), 3, 4} {
			simpler = append(simpler, maze.WithT(c.T-less))
		}
	}
	for _, t := range []int{1, 2, c.T / 2, c.T/2 + 1, c.T - 4, c.T - 2, c.T - 1} {
		if t < c.T {
			simpler = append(simpler, c.WithT(t))
		}
	}
	for i := range len(c.Cells) {
		if c.Cells[i] == statement.Wall {
			simpler = append(simpler, c.With(solver.Cell{Row: i / c.Cols, Col: i % c.Cols}, statement.Empty))
		}
	}
	return slices.DeleteFunc(simpler, func(s statement.Case) bool { return s.T < 1 })
}

// withFewerRows returns c without each row in turn, and without each two adjacent ones,
// which keeps the parity of the rest.
func withFewerRows(c statement.Case) (smaller []statement.Case) {
	for count := min(2, c.Rows-statement.MinSide); count > 0; count-- {
		for first := range c.Rows - count + 1 {
			rest := withoutRows(c, first, count)
			hasBothEnds := strings.ContainsRune(rest.Cells, statement.Start) && strings.ContainsRune(rest.Cells, statement.Door)
			if hasBothEnds && !slices.Contains(smaller, rest) {
				smaller = append(smaller, rest)
			}
		}
	}
	return smaller
}

// withoutRows cuts rows out. A start or a door in them moves to the next row, where
// it may take the other's place.
func withoutRows(c statement.Case, first, count int) statement.Case {
	rest := c
	rest.Rows -= count
	rest.Cells = c.Cells[:first*c.Cols] + c.Cells[(first+count)*c.Cols:]
	for _, end := range []byte{statement.Start, statement.Door} {
		at := c.Find(end)
		if at.Row >= first && at.Row < first+count {
			rest = rest.With(solver.Cell{Row: min(first, rest.Rows-1), Col: at.Col}, end)
		}
	}
	return rest
}
