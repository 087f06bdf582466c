package gen

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// These decide a recipe, so changing one changes what every seed gives.
const (
	// A shape is good if drawsPerShape draws give wantedVariety mazes with each answer,
	// and none of them twice. Few draws keep out the shapes that make a file slow to
	// generate, and many mazes those in which two students would get the same one.
	drawsPerShape = 300
	wantedVariety = 16
	// The search for good shapes ends after this many cases for each one wanted,
	// and minCandidates more.
	candidatesPerCase = 20
	minCandidates     = 2000
)

// A Recipe makes any number of equally hard files with different mazes. Every file
// has the same shapes, in an order of its own. The answers are chosen apart from the
// shapes, and a maze is then drawn to fit both, so that the position, size and T of
// a case say nothing about its answer. It is safe for concurrent use.
type Recipe struct {
	difficulty Difficulty
	shapes     []shape // one for each case
}

// NewRecipe takes its shapes from cases such as [Write] generates, from a random
// stream of its own. It prefers the shapes with the most mazes of either answer.
func NewRecipe(ctx context.Context, o Options, stream uint64) (*Recipe, error) {
	err := o.Check()
	if err != nil {
		return nil, err
	}
	g := generator{Options: o, rng: rand.New(rand.NewPCG(o.Seed, stream))}
	variety := map[shape]int{}
	var usable []shape
	good := 0
	for range minCandidates + candidatesPerCase*o.Cases {
		if good == o.Cases {
			break
		}
		c, err := g.next(ctx)
		if err != nil {
			return nil, err
		}
		if c.yes { // most shapes that have a NO have a YES too, but not the reverse
			continue
		}
		s := shapeOf(c.Case)
		_, isKnown := variety[s]
		if !isKnown {
			variety[s], err = g.variety(ctx, s)
			if err != nil {
				return nil, err
			}
		}
		if variety[s] > 0 {
			usable = append(usable, s)
		}
		if variety[s] == wantedVariety {
			good++
		}
	}
	if len(usable) == 0 && o.Cases > 0 {
		return nil, errors.New("within these bounds the size and T of a case give its answer away; allow larger mazes, or choose another difficulty")
	}
	slices.SortStableFunc(usable, func(a, b shape) int { return cmp.Compare(variety[b], variety[a]) })
	r := &Recipe{difficulty: o.Difficulty}
	for i := range o.Cases {
		r.shapes = append(r.shapes, usable[i%len(usable)])
	}
	return r, nil
}

// Answers returns the answers for a seed: half YES, in a random order.
func (r *Recipe) Answers(seed [32]byte) []bool {
	rng := newRand(seed)
	answers := make([]bool, len(r.shapes))
	extra := rng.IntN(2) // which answer an odd number of cases has once more
	for i, rank := range rng.Perm(len(answers)) {
		answers[i] = rank%2 == extra
	}
	return answers
}

// File returns the input for a seed that has the given answers, one for each case.
func (r *Recipe) File(ctx context.Context, seed [32]byte, answers []bool) ([]byte, error) {
	g := generator{Options: Options{Difficulty: r.difficulty}, rng: newRand(seed)}
	input := make([]byte, 0, 49*len(r.shapes)) // enough for the statement's largest mazes
	for i, rank := range g.rng.Perm(len(r.shapes)) {
		s := r.shapes[rank]
		maze, err := g.mazeWithAnswer(ctx, s, answers[i])
		if err != nil {
			return nil, err
		}
		input = fmt.Appendln(input, s.rows, s.cols, s.t)
		input = append(input, maze.String()...)
	}
	return append(input, statement.Terminator...), nil
}

// mazeWithAnswer draws until a maze fits. The recipe has seen one that does.
func (g *generator) mazeWithAnswer(ctx context.Context, s shape, yes bool) (solver.Grid, error) {
	for ctx.Err() == nil {
		maze := g.mazeOfShape(s)
		fits, err := g.hasAnswer(ctx, maze, s.t, yes)
		if fits || err != nil {
			return maze, err
		}
	}
	return solver.Grid{}, ctx.Err()
}

// newRand returns a generator for a seed that is a hash. PCG is cheaper than ChaCha8,
// and random numbers are a large part of a file's cost.
func newRand(seed [32]byte) *rand.Rand {
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(seed[:]), binary.LittleEndian.Uint64(seed[8:])))
}
