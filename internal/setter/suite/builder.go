package suite

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// maxDraws is how many cases are drawn in search of one with some property. It
// runs out only where there is none, as in a maze that is too small to have it.
const maxDraws = 3000

// A group is cases that must stay together, in their order.
type group []statement.Case

// A builder draws cases within the bounds, and keeps those that it has shown to
// have the property wanted.
type builder struct {
	statement.Bounds
	rng    *rand.Rand
	solver solver.Solver
	ctx    context.Context
	err    error // the solver's, which ends the drawing
}

type shape struct{ rows, cols int }

func (b *builder) shapes() (all []shape) {
	for rows := statement.MinSide; rows <= b.Side(); rows++ {
		for cols := statement.MinSide; cols <= b.Side(); cols++ {
			all = append(all, shape{rows: rows, cols: cols})
		}
	}
	return all
}

func (b *builder) largest() shape { return shape{rows: b.Side(), cols: b.Side()} }

func (b *builder) randomInt(least, most int) int { return least + b.rng.IntN(most-least+1) }

// randomShape returns a shape with at most that many rows and columns.
func (b *builder) randomShape(side int) shape {
	side = min(side, b.Side())
	return shape{rows: b.randomInt(statement.MinSide, side), cols: b.randomInt(statement.MinSide, side)}
}

func (b *builder) randomCell(s shape) solver.Cell {
	return solver.Cell{Row: b.rng.IntN(s.rows), Col: b.rng.IntN(s.cols)}
}

// maze draws walls around those ends, and a T that no simple rule excludes if there is one.
func (b *builder) maze(s shape, start, door solver.Cell) statement.Case {
	for door == start {
		door = b.randomCell(s)
	}
	share := b.rng.Float64() / 2
	c := statement.Open(s.rows, s.cols, start, door).WithWalls(func(at solver.Cell) bool {
		return at != start && at != door && b.rng.Float64() < share
	})
	spare := max(min(c.MaxMoves(), b.T())-c.Distance(), 0)
	return c.WithT(c.Distance() + 2*b.rng.IntN(spare/2+1))
}

func (b *builder) randomMaze(s shape) statement.Case {
	return b.maze(s, b.randomCell(s), b.randomCell(s))
}

// corridor draws a walk of t moves, and walls in every other cell. It hugs the
// walls, so that it can fill the maze. Its T is 0 if the walk got stuck.
func (b *builder) corridor(s shape, t int) statement.Case {
	taken := map[solver.Cell]bool{}
	free := func(at solver.Cell) (cells []solver.Cell) {
		for _, next := range neighbours(at) {
			if s.contains(next) && !taken[next] {
				cells = append(cells, next)
			}
		}
		return cells
	}
	walk := []solver.Cell{b.randomCell(s)}
	for len(walk) <= t {
		taken[walk[len(walk)-1]] = true
		choices := free(walk[len(walk)-1])
		if len(choices) == 0 {
			return statement.Case{}
		}
		next := choices[b.rng.IntN(len(choices))]
		other := choices[b.rng.IntN(len(choices))]
		if 2*t > s.rows*s.cols && len(free(other)) < len(free(next)) {
			next = other
		}
		walk = append(walk, next)
	}
	return statement.Open(s.rows, s.cols, walk[0], walk[t]).WithWalls(func(at solver.Cell) bool { return !taken[at] }).WithT(t)
}

// openMaze draws a maze without walls, from a corner to near the middle. A plain
// search finds a long walk there soon, and takes long to try them all.
func (b *builder) openMaze(s shape) statement.Case {
	start := solver.Cell{Row: b.rng.IntN(2) * (s.rows - 1), Col: b.rng.IntN(2) * (s.cols - 1)}
	door := start
	for door == start {
		door = solver.Cell{Row: b.randomInt((s.rows-2)/2, s.rows/2), Col: b.randomInt((s.cols-2)/2, s.cols/2)}
	}
	return statement.Open(s.rows, s.cols, start, door)
}

func (s shape) contains(at solver.Cell) bool {
	return at.Row >= 0 && at.Row < s.rows && at.Col >= 0 && at.Col < s.cols
}

func neighbours(at solver.Cell) [4]solver.Cell {
	return [4]solver.Cell{{Row: at.Row - 1, Col: at.Col}, {Row: at.Row + 1, Col: at.Col}, {Row: at.Row, Col: at.Col - 1}, {Row: at.Row, Col: at.Col + 1}}
}

// A predicate reports whether a case has some property.
type predicate func(statement.Case) bool

// find draws cases until one is within the bounds and satisfies all the
// predicates. It returns that as a group, which is empty if the draws ran out.
func (b *builder) find(draws int, draw func() statement.Case, predicates ...predicate) group {
	for i := 0; i < draws && b.err == nil; i++ {
		c := draw()
		fails := func(matches predicate) bool { return !matches(c) }
		if c.T >= 1 && c.T <= b.T() && !slices.ContainsFunc(predicates, fails) {
			return group{c}
		}
	}
	return nil
}

// findInShape is find among any mazes of a shape.
func (b *builder) findInShape(s shape, predicates ...predicate) group {
	draws := min(maxDraws, 1<<min(s.rows*s.cols+2, 16)) // a tiny shape has few mazes to draw
	return b.find(draws, func() statement.Case { return b.randomMaze(s) }, predicates...)
}

// findSmall is find among random mazes of up to 6×6, the statement's own sizes.
func (b *builder) findSmall(predicates ...predicate) group {
	return b.find(10*maxDraws, func() statement.Case { return b.randomMaze(b.randomShape(6)) }, predicates...)
}

// isYes reports whether the answer is YES, and cheap for any search.
func isYes(c statement.Case) bool {
	yes, isCheap := solveCheaply(c)
	return yes && isCheap
}

// isNo reports whether the answer is NO, and cheap for any search.
func isNo(c statement.Case) bool {
	yes, isCheap := solveCheaply(c)
	return !yes && isCheap
}

// needsSearch reports whether parity, distance and the count of cells all allow T.
func needsSearch(c statement.Case) bool {
	return c.ParityFits() && c.Distance() <= c.T && c.T <= c.MaxMoves()
}

// canArriveEarly reports whether the door can be reached before T too.
func canArriveEarly(c statement.Case) bool { return c.T > 2 && isYes(c.WithT(c.T-2)) }

// exposes matches a case whose right answer is the one given, and on which a
// search with the bug gives the other.
func exposes(right bool, bug func(*naiveSearch)) predicate {
	return func(c statement.Case) bool {
		if !needsSearch(c) || !givesWrongAnswer(c, right, bug) {
			return false
		}
		yes, isCheap := solveCheaply(c)
		return isCheap && yes == right
	}
}
