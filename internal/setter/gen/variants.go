package gen

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/setter/statement"
)

// maxAttempts is how many sets of cases NewCaseSet may generate.
const maxAttempts = 16

// A CaseSet makes equally hard variants of one file. Each variant has all the
// cases, shuffled, and each maze may be mirrored or transposed, or have its ends
// swapped.
type CaseSet struct {
	cases        []solvedCase
	yes          int
	canTranspose bool // the options ask the same of rows and columns
}

// NewCaseSet generates cases as [Write] does, from a random stream of its own. Of
// a few attempts it takes the one nearest to half YES, whose variants have the
// most different lists of answers.
func NewCaseSet(ctx context.Context, o Options, stream uint64) (*CaseSet, error) {
	err := o.Check()
	if err != nil {
		return nil, err
	}
	g := generator{Options: o, rng: rand.New(rand.NewPCG(o.Seed, stream))}
	var best *CaseSet
	for range maxAttempts {
		set := &CaseSet{canTranspose: o.Rows == o.Cols}
		for range o.Cases {
			c, err := g.next(ctx)
			if err != nil {
				return nil, err
			}
			set.cases = append(set.cases, c)
			if c.yes {
				set.yes++
			}
		}
		if best == nil || set.minorityCount() > best.minorityCount() {
			best = set
		}
		if best.minorityCount() >= min(o.Cases/2, 32) { // more orders than any class has students
			break
		}
	}
	return best, nil
}

// minorityCount counts the cases that have the rarer answer.
func (set *CaseSet) minorityCount() int { return min(set.yes, len(set.cases)-set.yes) }

// Variant returns the file for a seed, and its answers.
func (set *CaseSet) Variant(seed [32]byte) (input, output []byte) {
	rng := rand.New(rand.NewChaCha8(seed))
	for _, i := range rng.Perm(len(set.cases)) {
		c := set.cases[i]
		input = set.transform(c.Case, rng.Uint32()).Append(input)
		output = append(output, answers.Word(c.yes)+"\n"...)
	}
	return append(input, statement.Terminator...), output
}

// transform returns one of the 16 symmetric mazes that have the same answer,
// chosen by the low four bits of choice.
func (set *CaseSet) transform(c statement.Case, choice uint32) statement.Case {
	if choice&2 != 0 {
		c = upsideDown(c)
	}
	if choice&4 != 0 {
		c = upsideDown(c.Transposed()).Transposed()
	}
	if choice&1 != 0 && set.canTranspose {
		c = c.Transposed()
	}
	if choice&8 != 0 {
		c = c.With(c.Find(statement.Start), statement.Door).With(c.Find(statement.Door), statement.Start)
	}
	return c
}

func upsideDown(c statement.Case) statement.Case {
	rows := slices.Collect(slices.Chunk([]byte(c.Cells), c.Cols))
	slices.Reverse(rows)
	c.Cells = string(slices.Concat(rows...))
	return c
}
