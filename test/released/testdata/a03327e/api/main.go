// Api uses every name that release a03327e added, each with its exact type.
// It is in testdata because go vet objects to its unkeyed literals.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

var (
	_ func(solver.Grid) string                                                            = solver.Grid.String
	_ func(solver.Maze) solver.Grid                                                       = solver.Maze.Grid
	_ func(*solver.Solver, context.Context, solver.Grid, int) (bool, error)               = (*solver.Solver).SolveGrid
	_ func(*solver.Solver, context.Context, solver.Grid, int) (solver.Explanation, error) = (*solver.Solver).ExplainGrid
	_ func(*solver.Solver, context.Context, solver.Grid) ([]int, error)                   = (*solver.Solver).TimesGrid
	_ func(*judge.Reader) (judge.GridCase, error)                                         = (*judge.Reader).ReadGrid
)

// A conversion compiles only while the fields' names, types and order all agree.
var (
	_ = solver.Grid(struct {
		Rows, Cols  int
		Start, Door solver.Cell
		Walls       [16]uint16
	}{})
	_ = judge.GridCase(struct {
		Grid    solver.Grid
		T, Line int
	}{})
)

// The limit may rise. This compiles only for an untyped constant of at least 12.
const _ uint8 = solver.MaxGridSide - 12

func main() {
	const input = "2 9 9\nSX.......\n........D\n0 0 0\n"
	ctx := context.Background()
	grid := solver.Grid{2, 9, solver.Cell{0, 0}, solver.Cell{1, 8}, [16]uint16{1 << 1}}
	fmt.Print(grid)

	first, err := judge.NewReader(strings.NewReader(input), "a.in").ReadGrid()
	fmt.Println("read:", first == judge.GridCase{grid, 9, 1}, err)
	_, err = judge.NewReader(strings.NewReader(input), "a.in").Read()
	fmt.Println("too wide for Read:", errors.As(err, new(*judge.Error)))

	maze := solver.Maze{2, 3, solver.Cell{0, 0}, solver.Cell{1, 2}, solver.Cell{0, 1}.Bit()}
	fmt.Println("converted:", maze.Grid() == solver.Grid{2, 3, maze.Start, maze.Door, grid.Walls})

	var s solver.Solver
	yes, err := s.SolveGrid(ctx, grid, 9)
	fmt.Println("solved:", yes, err)
	explanation, err := s.ExplainGrid(ctx, grid, 10)
	fmt.Println("reason:", explanation.Reason, err)
	times, err := s.TimesGrid(ctx, grid)
	fmt.Println("times:", times, err)
	_, err = s.SolveGrid(ctx, solver.Grid{}, 1)
	fmt.Println("invalid:", errors.Is(err, solver.ErrInvalid))

	err = judge.Solve(ctx, judge.NewReader(strings.NewReader(input), "a.in"), judge.NewWriter(os.Stdout).Write)
	if err != nil {
		log.Fatal(err)
	}
}
