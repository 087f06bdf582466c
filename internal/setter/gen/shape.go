package gen

import (
	"context"
	"slices"
	"strings"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// A shape is what one sees of a case without looking at how its maze is laid out.
type shape struct{ rows, cols, t, walls int }

func shapeOf(c statement.Case) shape {
	return shape{rows: c.Rows, cols: c.Cols, t: c.T, walls: strings.Count(c.Cells, string(statement.Wall))}
}

// mazeOfShape draws a maze. For Traps, the trap decides the number of walls.
func (g *generator) mazeOfShape(s shape) solver.Grid {
	maze := solver.Grid{Rows: s.rows, Cols: s.cols}
	maze.Start, maze.Door = g.endsOfShape(s)
	if g.Difficulty == Traps {
		return g.withTrap(statement.Open(s.rows, s.cols, maze.Start, maze.Door)).Grid()
	}
	for placed := 0; placed < s.walls; {
		at := g.randomCell(s.rows, s.cols)
		if at != maze.Start && at != maze.Door && maze.Walls[at.Row]>>at.Col&1 == 0 {
			maze.Walls[at.Row] |= 1 << at.Col
			placed++
		}
	}
	return maze
}

// endsOfShape draws a start and a door. Except for Uniform, their parity fits T.
func (g *generator) endsOfShape(s shape) (start, door solver.Cell) {
	start = g.randomCell(s.rows, s.cols)
	for {
		door = g.randomCell(s.rows, s.cols)
		parityFits := (start.Row+start.Col+door.Row+door.Col+s.t)%2 == 0
		if door != start && (parityFits || g.Difficulty == Uniform) {
			return start, door
		}
	}
}

// variety draws mazes of a shape, and returns how many different ones it finds for the
// answer that has fewer, up to wantedVariety.
func (g *generator) variety(ctx context.Context, s shape) (int, error) {
	fewest := wantedVariety
	for _, yes := range []bool{false, true} {
		seen := map[string]bool{}
		for range drawsPerShape {
			if len(seen) == fewest {
				break
			}
			maze := g.mazeOfShape(s)
			fits, err := g.hasAnswer(ctx, maze, s.t, yes)
			if err != nil {
				return 0, err
			}
			if !fits {
				continue
			}
			key := canonical(statement.FromRows(s.t, strings.Fields(maze.String())...))
			if seen[key] {
				break
			}
			seen[key] = true
		}
		fewest = len(seen)
	}
	return fewest, nil
}

var withoutDirection = strings.NewReplacer(string(statement.Door), string(statement.Start))

// canonical returns the same text for mazes of one size that differ only by a mirror,
// a turn, or a swap of the start and the door.
func canonical(c statement.Case) string {
	c.Cells = withoutDirection.Replace(c.Cells)
	rows := c.Rows
	least := c.Cells
	for range 4 { // the two reflections make a quarter turn
		for _, reflect := range []func(statement.Case) statement.Case{upsideDown, statement.Case.Transposed} {
			c = reflect(c)
			if c.Rows == rows {
				least = min(least, c.Cells)
			}
		}
	}
	return least
}

func upsideDown(c statement.Case) statement.Case {
	rows := slices.Collect(slices.Chunk([]byte(c.Cells), c.Cols))
	slices.Reverse(rows)
	c.Cells = string(slices.Concat(rows...))
	return c
}
