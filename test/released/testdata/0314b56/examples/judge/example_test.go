package judge_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

func ExampleSolve() {
	input := strings.NewReader("4 4 5S.X...X...XD....3 4 5S.X...X....D0 0 0")
	r := judge.NewReader(input, "sample.in")
	w := judge.NewWriter(os.Stdout)
	err := judge.Solve(context.Background(), r, w.Write)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// NO
	// YES
}

func ExampleReader_All() {
	r := judge.NewReader(strings.NewReader("1 10 9\nS........D\n1 10 7\nS........D\n0 0 0\n"), "a.in")
	var s solver.Solver
	for c, err := range r.All() {
		if err != nil {
			log.Fatal(err)
		}
		survives, err := s.SolveGrid(context.Background(), c.Grid, c.T)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("line", c.Line, survives)
	}
	// Output:
	// line 1 true
	// line 3 false
}

func ExampleReader_Read() {
	r := judge.NewReader(strings.NewReader("1 2 1\nSD\n1 2 1\nSS\n"), "a.in")
	for {
		c, err := r.Read()
		if err != nil { // io.EOF after the last case
			fmt.Println(err)
			return
		}
		fmt.Print("T=", c.T, " ", c.Maze)
	}
	// Output:
	// T=1 SD
	// a.in:4:2: case 2: a second S, in "SS"; a maze has one S and one D
}
