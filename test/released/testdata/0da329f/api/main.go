// Api uses every name that the first release exported, each with its exact type.
// It lies in testdata because go vet objects to its unkeyed literals.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

var (
	_ func(solver.Cell) uint64                                           = solver.Cell.Bit
	_ func(solver.Maze) string                                           = solver.Maze.String
	_ func(solver.Reason) string                                         = solver.Reason.Describe
	_ func(*solver.Solver, solver.Maze, int) (bool, error)               = (*solver.Solver).Solve
	_ func(*solver.Solver, solver.Maze, int) (solver.Explanation, error) = (*solver.Solver).Explain
	_ func(*solver.Solver, solver.Maze) ([]int, error)                   = (*solver.Solver).Times
	_ func(context.Context, *judge.Reader, func([]bool) error) error     = judge.Solve
	_ func(io.Reader, string) *judge.Reader                              = judge.NewReader
	_ func(*judge.Reader) (judge.Case, error)                            = (*judge.Reader).Read
	_ func(*judge.Reader) []string                                       = (*judge.Reader).Warnings
	_ func(io.Writer) *judge.Writer                                      = judge.NewWriter
	_ func(*judge.Writer, []bool) error                                  = (*judge.Writer).Write
	_ func(*judge.Error) string                                          = (*judge.Error).Error
)

// A conversion compiles only while the fields' names, types and order all agree.
var (
	_ = solver.Cell(struct{ Row, Col int }{})
	_ = solver.Maze(struct {
		Rows, Cols  int
		Start, Door solver.Cell
		Walls       uint64
	}{})
	_ = solver.Explanation(struct {
		Path   []solver.Cell
		Reason solver.Reason
	}{})
	_ = judge.Case(struct {
		Maze    solver.Maze
		T, Line int
	}{})
	_ = judge.Error(struct {
		File                string
		Line, Column, Case  int
		Problem, Text, Hint string
	}{})
)

// Only constants can be used like this.
const (
	maxSide  uint8 = solver.MaxSide
	maxBytes int64 = judge.MaxBytes
	reasons        = solver.Unreachable + " " + solver.TooSoon + " " + solver.WrongParity + " " + solver.TooFewCells + " " + solver.NoSuchPath
)

func main() {
	const input = "2 3 3\nSX.\n..D\n0 0 0\n"
	maze := solver.Maze{2, 3, solver.Cell{0, 0}, solver.Cell{1, 2}, solver.Cell{0, 1}.Bit()}
	fmt.Println(maxSide, maxBytes, string(reasons))
	fmt.Println("walls:", maze.Walls, solver.Cell{1, 0}.Bit())

	reader := judge.NewReader(strings.NewReader(input), "a.in")
	reader.Interactive = true
	first, err := reader.Read()
	fmt.Println("read:", first == judge.Case{maze, 3, 1}, err)

	var s solver.Solver
	explanation, err := s.Explain(maze, 3)
	fmt.Println("path:", explanation.Path, err)
	_, err = s.Solve(solver.Maze{}, 1)
	fmt.Println("invalid:", errors.Is(err, solver.ErrInvalid))

	_ = solver.Explanation{nil, solver.TooSoon}
	fmt.Println(&judge.Error{"a.in", 2, 3, 1, "problem", "text", "hint"})

	err = judge.Solve(context.Background(), judge.NewReader(strings.NewReader(input), "a.in"), judge.NewWriter(os.Stdout).Write)
	if err != nil {
		log.Fatal(err)
	}
}
