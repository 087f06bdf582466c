package solver_test

import (
	"fmt"
	"log"

	"example.com/tempter/solver"
)

func Example() {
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
