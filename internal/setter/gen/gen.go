// Package gen makes seeded test files, within the statement's bounds. Start with
// [Write] for one file, or [NewRecipe] for a different file for each student.
package gen

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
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
		_, inErr := in.Write(c.Append(in.AvailableBuffer()))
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

// A solvedCase is a case with its answer.
type solvedCase struct {
	statement.Case
	yes bool
}

// next returns the file's next case. For Balanced, it first chooses the answer, and
// draws until a case has that answer and no simple rule decides it.
func (g *generator) next(ctx context.Context) (solvedCase, error) {
	wantYes := g.Difficulty == Balanced && g.rng.IntN(2) == 0
	for ctx.Err() == nil {
		c := g.randomCase()
		if g.Difficulty != Balanced {
			yes, err := g.solver.SolveGrid(ctx, c.Grid(), c.T)
			return solvedCase{Case: c, yes: yes}, err
		}
		fits, err := g.hasAnswer(ctx, c.Grid(), c.T, wantYes)
		if fits || err != nil {
			return solvedCase{Case: c, yes: wantYes}, err
		}
	}
	return solvedCase{}, ctx.Err()
}

// hasAnswer reports whether a case has the wanted answer. For Balanced, a NO that a
// simple rule decides does not count.
func (g *generator) hasAnswer(ctx context.Context, maze solver.Grid, t int, wantYes bool) (bool, error) {
	yes, err := g.solver.SolveGrid(ctx, maze, t)
	if err != nil || yes != wantYes {
		return false, err
	}
	if yes || g.Difficulty != Balanced {
		return true, nil
	}
	why, err := g.solver.ExplainGrid(ctx, maze, t)
	return why.Reason == solver.NoSuchPath, err
}

func (g *generator) randomCase() statement.Case {
	switch g.Difficulty {
	case Uniform:
		c := g.randomMaze(2, 0.4)
		return c.WithT(1 + g.rng.IntN(g.T()))
	case Tight:
		return g.withT(g.randomMaze(g.Side(), 0.12), 6)
	case Traps:
		return g.withT(g.withTrap(g.randomMaze(g.Side(), 0)), 10)
	default:
		return g.withT(g.randomMaze(g.Side()-2, 0.3), g.Side()*g.Side())
	}
}

// randomMaze draws each side that the options leave open from smallest to the bound,
// and the share of walls from 0 to maxWalls.
func (g *generator) randomMaze(smallest int, maxWalls float64) statement.Case {
	smallest = max(smallest, statement.MinSide)
	side := func(chosen int) int {
		if chosen != 0 {
			return chosen
		}
		return smallest + g.rng.IntN(g.Side()+1-smallest)
	}
	rows := side(g.Rows)
	cols := side(g.Cols)
	var start, door solver.Cell
	for start == door {
		start = g.randomCell(rows, cols)
		door = g.randomCell(rows, cols)
	}
	share := maxWalls * g.rng.Float64()
	return statement.Open(rows, cols, start, door).WithWalls(func(solver.Cell) bool { return g.rng.Float64() < share })
}

func (g *generator) randomCell(rows, cols int) solver.Cell {
	return solver.Cell{Row: g.rng.IntN(rows), Col: g.rng.IntN(cols)}
}

// withTrap walls off the door, or builds a row of wall with one gap.
func (g *generator) withTrap(c statement.Case) statement.Case {
	gap := g.randomCell(c.Rows, c.Cols)
	if g.rng.IntN(3) == 0 {
		return c.WalledIn(statement.Door)
	}
	return c.WithWalls(func(at solver.Cell) bool { return at.Row == gap.Row && at != gap })
}

// withT picks a T of the right parity, up to slack below the count of open cells.
func (g *generator) withT(c statement.Case, slack int) statement.Case {
	longest := min(c.MaxMoves(), g.T())
	c.T = longest - g.rng.IntN(min(slack, longest))
	if !c.ParityFits() {
		c.T--
	}
	if c.T == 0 {
		c.T = min(2, g.T())
	}
	return c
}
