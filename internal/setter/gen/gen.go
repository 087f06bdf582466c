// Package gen makes seeded test files, within the statement's bounds. Start with
// [Write] for one file, or [NewCaseSet] for a variant for each student.
package gen

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// A Difficulty is a kind of file.
type Difficulty string

// The difficulties.
const (
	Balanced Difficulty = "balanced" // half YES; no simple rule decides a NO
	Uniform  Difficulty = "uniform"  // any size and T; mostly trivial
	Contest  Difficulty = "contest"  // the right parity, and T below the count of open cells
	Tight    Difficulty = "tight"    // few walls, and a walk through nearly every cell
	Traps    Difficulty = "traps"    // a wall that cuts the maze in two, or all but one cell
)

// Difficulties lists the names, the default first.
var Difficulties = []string{string(Balanced), string(Uniform), string(Contest), string(Tight), string(Traps)}

// Options choose a file. The same options always give the same one.
type Options struct {
	Difficulty Difficulty
	Cases      int
	Rows, Cols int // 0 leaves it to the difficulty
	Seed       uint64
	statement.Bounds
}

// Check says what is wrong with the options.
func (o Options) Check() error {
	sideFits := func(n int) bool { return n == 0 || n >= statement.MinSide && n <= o.Side() }
	switch {
	case !slices.Contains(Difficulties, string(o.Difficulty)):
		return fmt.Errorf("the difficulty %q is none of %s", o.Difficulty, strings.Join(Difficulties, ", "))
	case o.Cases < 0:
		return errors.New("the number of cases is negative")
	case !sideFits(o.Rows) || !sideFits(o.Cols):
		return fmt.Errorf("the bounds allow %d to %d rows and columns; --max-side raises that", statement.MinSide, o.Side())
	case o.MaxCases > 0 && o.Cases > o.MaxCases:
		return fmt.Errorf("%d cases are more than the %d that a file may have", o.Cases, o.MaxCases)
	case o.Difficulty == Balanced && o.T() < 4:
		return errors.New("simple rules decide every NO with so small a T: choose a larger one, or another difficulty")
	case o.Difficulty == Balanced && cmp.Or(o.Rows, o.Side()) == 2 && cmp.Or(o.Cols, o.Side()) == 2:
		return errors.New("counting decides every NO in a 2 by 2 maze: choose a larger one, or another difficulty")
	}
	return o.Bounds.Check()
}

const caseFormat = "%d %d %d\n%v" // of the rows, the columns, T and the maze

// Write writes a file to input, and its answers to output.
func Write(ctx context.Context, input, output io.Writer, o Options) error {
	err := o.Check()
	if err != nil {
		return err
	}
	g := generator{Options: o, rng: rand.New(rand.NewPCG(o.Seed, 0))}
	// A bufio.Writer keeps its first error, so Flush reports any that is ignored here.
	in := bufio.NewWriter(input)
	out := bufio.NewWriter(output)
	for range o.Cases {
		c, err := g.next(ctx)
		if err != nil {
			return err
		}
		_, inErr := fmt.Fprintf(in, caseFormat, c.maze.Rows, c.maze.Cols, c.t, c.maze)
		_, outErr := out.WriteString(answers.Word(c.yes) + "\n")
		if inErr != nil || outErr != nil {
			break
		}
	}
	_, _ = in.WriteString(statement.Terminator)
	return cmp.Or(in.Flush(), out.Flush())
}

// A generator makes cases. The order of its random draws decides the file, so
// changing that order changes what every seed gives.
type generator struct {
	Options
	rng    *rand.Rand
	solver solver.Solver
}

// A solvedCase is a maze and T, with the answer.
type solvedCase struct {
	maze solver.Grid
	t    int
	yes  bool
}

func (g *generator) next(ctx context.Context) (solvedCase, error) {
	if g.Difficulty == Balanced {
		return g.balanced(ctx)
	}
	return g.draw(ctx)
}

func (g *generator) draw(ctx context.Context) (solvedCase, error) {
	err := ctx.Err()
	if err != nil {
		return solvedCase{}, err
	}
	m, t := g.mazeAndT()
	yes, err := g.solver.SolveGrid(ctx, m, t)
	return solvedCase{maze: m, t: t, yes: yes}, err
}

func (g *generator) mazeAndT() (solver.Grid, int) {
	switch g.Difficulty {
	case Uniform:
		m := g.maze(2, 0.4)
		return m, 1 + g.rng.IntN(g.T())
	case Tight:
		return g.withT(g.maze(g.Side(), 0.12), 6)
	case Traps:
		return g.withT(g.withTrap(g.maze(g.Side(), 0)), 10)
	default:
		return g.withT(g.maze(g.Side()-2, 0.3), g.Side()*g.Side())
	}
}

func (g *generator) balanced(ctx context.Context) (solvedCase, error) {
	wantYes := g.rng.IntN(2) == 0
	for {
		c, err := g.draw(ctx)
		if err != nil || c.yes && wantYes {
			return c, err
		}
		if c.yes || wantYes {
			continue
		}
		why, err := g.solver.ExplainGrid(ctx, c.maze, c.t)
		if err != nil || why.Reason == solver.NoSuchPath {
			return c, err
		}
	}
}

// maze returns a random maze. A side that the options leave open is from smallest
// to the bound, and the share of walls is drawn between 0 and walls.
func (g *generator) maze(smallest int, walls float64) solver.Grid {
	smallest = max(smallest, statement.MinSide)
	side := func(chosen int) int {
		if chosen != 0 {
			return chosen
		}
		return smallest + g.rng.IntN(g.Side()+1-smallest)
	}
	m := solver.Grid{Rows: side(g.Rows), Cols: side(g.Cols)}
	for m.Start == m.Door {
		m.Start = g.cell(m)
		m.Door = g.cell(m)
	}
	walls *= g.rng.Float64()
	for i := range m.Rows * m.Cols {
		if g.rng.Float64() < walls {
			addWall(&m, solver.Cell{Row: i / m.Cols, Col: i % m.Cols})
		}
	}
	return m
}

func (g *generator) cell(m solver.Grid) solver.Cell {
	return solver.Cell{Row: g.rng.IntN(m.Rows), Col: g.rng.IntN(m.Cols)}
}

// addWall walls up a cell, unless it is the start or the door.
func addWall(m *solver.Grid, wall solver.Cell) {
	if wall != m.Start && wall != m.Door {
		m.Walls[wall.Row] |= 1 << wall.Col
	}
}

// withTrap walls off the door, or builds a row of wall with one gap.
func (g *generator) withTrap(m solver.Grid) solver.Grid {
	gap := g.cell(m)
	wallOffDoor := g.rng.IntN(3) == 0
	for i := range m.Rows * m.Cols {
		c := solver.Cell{Row: i / m.Cols, Col: i % m.Cols}
		rows, cols := c.Row-m.Door.Row, c.Col-m.Door.Col
		besideDoor := rows*rows+cols*cols == 1
		inWallRow := c.Row == gap.Row && c != gap
		if wallOffDoor && besideDoor || !wallOffDoor && inWallRow {
			addWall(&m, c)
		}
	}
	return m
}

// withT picks a T of the right parity, up to slack below the count of open cells.
func (g *generator) withT(m solver.Grid, slack int) (solver.Grid, int) {
	open := m.Rows * m.Cols
	for _, row := range m.Walls {
		open -= bits.OnesCount16(row)
	}
	longest := min(open-1, g.T())
	t := longest - g.rng.IntN(min(slack, longest))
	t -= (t + m.Start.Row + m.Start.Col + m.Door.Row + m.Door.Col) % 2
	if t == 0 {
		t = min(2, g.T())
	}
	return m, t
}
