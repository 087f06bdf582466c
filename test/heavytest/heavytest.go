// Package heavytest makes inputs that take a given time to solve on this machine, for the
// tests and benchmarks of splitting. Start with [New].
package heavytest

import (
	"bytes"
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/setter/gen"
	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

const (
	side      = 12
	generated = 1500
	kept      = 30 // the slowest of those, so that reading costs little beside solving
)

// A Source holds some slow cases.
type Source struct{ cases []slowCase }

type slowCase struct {
	text   string
	answer string
	took   time.Duration
}

// New generates cases, and keeps the slowest.
func New(ctx context.Context, seed uint64) (*Source, error) {
	var input, official bytes.Buffer
	options := gen.Options{Difficulty: gen.Tight, Cases: generated, Rows: side, Cols: side, Seed: seed, Bounds: statement.Bounds{MaxSide: side, MaxT: side * side}}
	err := gen.Write(ctx, &input, &official, options)
	if err != nil {
		return nil, err
	}
	lines := slices.Collect(strings.Lines(input.String()))
	r := judge.NewReader(&input, "generated")
	var cases []slowCase
	var s solver.Solver
	for range generated {
		c, err := r.ReadGrid()
		if err != nil {
			return nil, err
		}
		// The faster of two tries leaves out the time in which other processes ran.
		one := slowCase{text: strings.Join(lines[c.Line-1:c.Line+side], ""), took: time.Hour}
		for range 2 {
			start := time.Now()
			yes, err := s.SolveGrid(ctx, c.Grid, c.T)
			if err != nil {
				return nil, err
			}
			one.took = min(one.took, time.Since(start))
			one.answer = answers.Word(yes) + "\n"
		}
		cases = append(cases, one)
	}
	slices.SortFunc(cases, func(a, b slowCase) int { return cmp.Compare(b.took, a.took) })
	return &Source{cases: cases[:kept]}, nil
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
