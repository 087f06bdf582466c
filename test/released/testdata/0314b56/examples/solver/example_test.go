package solver_test

import (
	"context"
	"fmt"
	"log"

	"example.com/tempter/solver"
)

func Example() {
	ring, err := solver.ParseGrid(
		"SD........",
		".XXXXXXXX.",
		"..........",
	)
	if err != nil {
		log.Fatal(err)
	}
	var s solver.Solver
	for _, t := range []int{19, 21} {
		survives, err := s.SolveGrid(context.Background(), ring, t)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(t, survives)
	}
	// Output:
	// 19 false
	// 21 true
}

func ExampleSolver_ExplainGrid() {
	g, err := solver.ParseGrid("S..", ".XD")
	if err != nil {
		log.Fatal(err)
	}
	var s solver.Solver
	possible, _ := s.ExplainGrid(context.Background(), g, 3)
	early, _ := s.ExplainGrid(context.Background(), g, 1)
	fmt.Println(possible.Path)
	fmt.Println(early.Reason.Describe())
	// Output:
	// [{0 0} {0 1} {0 2} {1 2}]
	// the door opens too soon: even the shortest walk is longer
}

func ExampleSolver_TimesGrid() {
	g, err := solver.ParseGrid("S..", "...", "..D")
	if err != nil {
		log.Fatal(err)
	}
	var s solver.Solver
	fmt.Println(s.TimesGrid(context.Background(), g))
	// Output: [4 6 8] <nil>
}

func ExampleMaze() {
	// S D .
	// . X .
	// . . .
	ring := solver.Maze{
		Rows: 3, Cols: 3,
		Start: solver.Cell{Row: 0, Col: 0},
		Door:  solver.Cell{Row: 0, Col: 1},
		Walls: solver.Cell{Row: 1, Col: 1}.Bit(),
	}
	var s solver.Solver
	survives, err := s.Solve(ring, 7)
	if err != nil {
		log.Fatal(err)
	}
	times, _ := s.Times(ring)
	long, _ := s.Explain(ring, 7)
	between, _ := s.Explain(ring, 5)
	fmt.Println(survives, times)
	fmt.Println(long.Path)
	fmt.Println(between.Reason.Describe())
	// Output:
	// true [1 7]
	// [{0 0} {1 0} {2 0} {2 1} {2 2} {1 2} {0 2} {0 1}]
	// no path has exactly that length
}
