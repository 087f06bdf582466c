package suite

import (
	"context"
	"math/rand/v2"
	"strings"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// maxDraws is how many puzzles are drawn in search of one with some property. It
// runs out only where there is none, as in a maze that is too small to have it.
const maxDraws = 3000

// A group is puzzles that must stay together, in their order.
type group []statement.Puzzle

// A builder draws puzzles within the bounds, and keeps those that it has shown to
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

func (b *builder) between(least, most int) int { return least + b.rng.IntN(most-least+1) }

// anyShape returns one of up to that many a side.
func (b *builder) anyShape(side int) shape {
	side = min(side, b.Side())
	return shape{rows: b.between(statement.MinSide, side), cols: b.between(statement.MinSide, side)}
}

func (b *builder) anyCell(s shape) solver.Cell {
	return solver.Cell{Row: b.rng.IntN(s.rows), Col: b.rng.IntN(s.cols)}
}

// filled returns a maze of one kind of cell, but for its ends.
func filled(s shape, cell byte, start, door solver.Cell) statement.Puzzle {
	p := statement.Puzzle{Rows: s.rows, Cols: s.cols, Cells: strings.Repeat(string(cell), s.rows*s.cols)}
	return p.With(start, statement.Start).With(door, statement.Door)
}

// maze draws walls around those ends, and a T that no simple rule refuses if there is one.
func (b *builder) maze(s shape, start, door solver.Cell) statement.Puzzle {
	for door == start {
		door = b.anyCell(s)
	}
	p := filled(s, statement.Empty, start, door)
	cells := []byte(p.Cells)
	share := b.rng.Float64() / 2
	for i, cell := range cells {
		if cell == statement.Empty && b.rng.Float64() < share {
			cells[i] = statement.Wall
		}
	}
	p.Cells = string(cells)
	spare := max(min(p.Longest(), b.T())-p.Distance(), 0)
	return p.WithT(p.Distance() + 2*b.rng.IntN(spare/2+1))
}

func (b *builder) anyMaze(s shape) statement.Puzzle { return b.maze(s, b.anyCell(s), b.anyCell(s)) }

// corridor draws a walk of t moves, and walls in every other cell. It hugs the
// walls, so that it can fill the maze. Its T is 0 if the walk got stuck.
func (b *builder) corridor(s shape, t int) statement.Puzzle {
	taken := map[solver.Cell]bool{}
	free := func(c solver.Cell) (cells []solver.Cell) {
		for _, next := range neighbours(c) {
			if s.holds(next) && !taken[next] {
				cells = append(cells, next)
			}
		}
		return cells
	}
	walk := []solver.Cell{b.anyCell(s)}
	for len(walk) <= t {
		taken[walk[len(walk)-1]] = true
		choices := free(walk[len(walk)-1])
		if len(choices) == 0 {
			return statement.Puzzle{}
		}
		next := choices[b.rng.IntN(len(choices))]
		other := choices[b.rng.IntN(len(choices))]
		if 2*t > s.rows*s.cols && len(free(other)) < len(free(next)) {
			next = other
		}
		walk = append(walk, next)
	}
	p := filled(s, statement.Wall, walk[0], walk[t]).WithT(t)
	for _, c := range walk[1:t] {
		p = p.With(c, statement.Empty)
	}
	return p
}

// open draws a maze without walls, from a corner to near the middle. A plain
// search finds a long walk there soon, and takes long to try them all.
func (b *builder) open(s shape) statement.Puzzle {
	start := solver.Cell{Row: b.rng.IntN(2) * (s.rows - 1), Col: b.rng.IntN(2) * (s.cols - 1)}
	door := start
	for door == start {
		door = solver.Cell{Row: b.between((s.rows-2)/2, s.rows/2), Col: b.between((s.cols-2)/2, s.cols/2)}
	}
	return filled(s, statement.Empty, start, door)
}

func (s shape) holds(c solver.Cell) bool {
	return c.Row >= 0 && c.Row < s.rows && c.Col >= 0 && c.Col < s.cols
}

func neighbours(c solver.Cell) [4]solver.Cell {
	return [4]solver.Cell{{Row: c.Row - 1, Col: c.Col}, {Row: c.Row + 1, Col: c.Col}, {Row: c.Row, Col: c.Col - 1}, {Row: c.Row, Col: c.Col + 1}}
}

// A want is a property of a puzzle.
type want func(statement.Puzzle) bool

// find returns a group of the first puzzle drawn that is valid and wanted, or an empty one.
func (b *builder) find(draws int, draw func() statement.Puzzle, wanted ...want) group {
next:
	for range draws {
		if b.err != nil {
			return nil
		}
		p := draw()
		if p.T < 1 || p.T > b.T() {
			continue
		}
		for _, has := range wanted {
			if !has(p) {
				continue next
			}
		}
		return group{p}
	}
	return nil
}

// findIn is find among any mazes of a shape.
func (b *builder) findIn(s shape, wanted ...want) group {
	draws := min(maxDraws, 1<<min(s.rows*s.cols+2, 16)) // a tiny shape has few mazes to draw
	return b.find(draws, func() statement.Puzzle { return b.anyMaze(s) }, wanted...)
}

// findAny is find among the mazes of the statement's own sizes.
func (b *builder) findAny(wanted ...want) group {
	return b.find(10*maxDraws, func() statement.Puzzle { return b.anyMaze(b.anyShape(6)) }, wanted...)
}

func isYes(p statement.Puzzle) bool {
	yes, isCheap := cheaply(p)
	return yes && isCheap
}

func isNo(p statement.Puzzle) bool {
	yes, isCheap := cheaply(p)
	return !yes && isCheap
}

// needsSearch reports whether parity, distance and the count of cells all allow T.
func needsSearch(p statement.Puzzle) bool {
	return (p.T-p.Distance())%2 == 0 && p.Distance() <= p.T && p.T <= p.Longest()
}

// isDetour reports whether the door can be reached before T too.
func isDetour(p statement.Puzzle) bool { return p.T > 2 && isYes(p.WithT(p.T-2)) }

// fools wants a puzzle with that answer, on which a mistake gives the other.
func fools(right bool, mistake func(*walker)) want {
	return func(p statement.Puzzle) bool {
		if !needsSearch(p) || !misleads(p, right, mistake) {
			return false
		}
		yes, isCheap := cheaply(p)
		return isCheap && yes == right
	}
}
