package trial

import (
	"iter"
	"slices"
	"strings"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// simplerThan yields puzzles with fewer rows, columns or walls, or a smaller T,
// the boldest first. Each is as valid as p is.
func simplerThan(p statement.Puzzle) iter.Seq[statement.Puzzle] {
	return func(yield func(statement.Puzzle) bool) {
		smaller := withFewerRows(p)
		for _, turned := range withFewerRows(p.Transposed()) {
			smaller = append(smaller, turned.Transposed())
		}
		var all []statement.Puzzle
		for _, maze := range smaller {
			// A smaller maze needs a T to match, and which is not known.
			for _, less := range []int{0, 1, 2, p.Longest() - maze.Longest(), 3, 4} {
				all = append(all, maze.WithT(p.T-less))
			}
		}
		for _, t := range []int{1, 2, p.T / 2, p.T/2 + 1, p.T - 4, p.T - 2, p.T - 1} {
			if t < p.T {
				all = append(all, p.WithT(t))
			}
		}
		for i := range len(p.Cells) {
			if p.Cells[i] == statement.Wall {
				all = append(all, p.With(solver.Cell{Row: i / p.Cols, Col: i % p.Cols}, statement.Empty))
			}
		}
		for _, simpler := range all {
			if simpler.T >= 1 && !yield(simpler) {
				return
			}
		}
	}
}

// withFewerRows returns p less each row in turn, and less each two adjacent ones,
// which keeps the parity of the rest.
func withFewerRows(p statement.Puzzle) (smaller []statement.Puzzle) {
	for count := min(2, p.Rows-statement.MinSide); count > 0; count-- {
		for first := range p.Rows - count + 1 {
			rest := withoutRows(p, first, count)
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
func withoutRows(p statement.Puzzle, first, count int) statement.Puzzle {
	rest := p
	rest.Rows -= count
	rest.Cells = p.Cells[:first*p.Cols] + p.Cells[(first+count)*p.Cols:]
	for _, end := range []byte{statement.Start, statement.Door} {
		if c := p.Find(end); c.Row >= first && c.Row < first+count {
			rest = rest.With(solver.Cell{Row: min(first, rest.Rows-1), Col: c.Col}, end)
		}
	}
	return rest
}
