// Package heavytest makes inputs that take a given time to solve on this machine, for the
// tests and benchmarks of splitting. Start with [New].
package heavytest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

// slowCases are a NO and a YES from the solver's BenchmarkClimb. Each takes milliseconds,
// so reading a file of them costs little beside solving it. Random mazes are far too easy.
const slowCases = `
12 12 101 ........X... ...........X ......X..... X......X.... ...X...XD... ..XXXXX..... ..X..XXXXX.. ....X...X... ....X......X .....X...... ............ ..SX........
12 12 101 ............ ....X......X ..X....D.... ........XX.. .......X.... .XX..XX..XX. S..XX....... ...X...XX... ............ ..X.....X... ......X..... X...........
0 0 0`

// A Source holds some slow cases.
type Source struct{ cases []slowCase }

type slowCase struct {
	text   string
	answer string
	took   time.Duration
}

// New solves and times the slow cases.
func New(ctx context.Context) (*Source, error) {
	var source Source
	var s solver.Solver
	for c, err := range judge.NewReader(strings.NewReader(slowCases), "slowCases").All() {
		if err != nil {
			return nil, err
		}
		one := slowCase{text: fmt.Sprintf("%d %d %d\n%v", c.Grid.Rows, c.Grid.Cols, c.T, c.Grid), took: time.Hour}
		// The fastest of many tries leaves out the time in which other processes ran.
		for range 20 {
			start := time.Now()
			yes, err := s.SolveGrid(ctx, c.Grid, c.T)
			if err != nil {
				return nil, err
			}
			one.took = min(one.took, time.Since(start))
			one.answer = answers.Word(yes) + "\n"
		}
		source.cases = append(source.cases, one)
	}
	return &source, nil
}

// Input returns a file that takes about that long on one core, and its answers.
func (s *Source) Input(cpu time.Duration, seed uint64) (input, output string) {
	rng := rand.New(rand.NewPCG(seed, 0))
	var in, out strings.Builder
	for cpu > 0 {
		c := s.cases[rng.IntN(len(s.cases))]
		in.WriteString(c.text)
		out.WriteString(c.answer)
		cpu -= c.took
	}
	return in.String() + "0 0 0\n", out.String()
}
