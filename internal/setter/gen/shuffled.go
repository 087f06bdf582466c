package gen

import (
	"bytes"
	"context"
	"maps"
	"math/rand/v2"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver/judge"
)

// A ShuffledSet recognises the personal inputs of release a03327e, which gave every
// student the same cases, shuffled, mirrored and turned.
type ShuffledSet struct {
	shapes map[shape]int // how many cases have each, with the shorter side as rows
}

// NewShuffledSet generates the cases that a03327e did: of up to 16 sets, the first
// that is nearest to half YES.
func NewShuffledSet(ctx context.Context, o Options, stream uint64) (*ShuffledSet, error) {
	g := generator{Options: o, rng: rand.New(rand.NewPCG(o.Seed, stream))}
	var best *ShuffledSet
	bestMinority := -1 // how many of its cases have the rarer answer
	for range 16 {
		set := &ShuffledSet{shapes: map[shape]int{}}
		yes := 0
		for range o.Cases {
			c, err := g.next(ctx)
			if err != nil {
				return nil, err
			}
			set.add(c.Case)
			if c.yes {
				yes++
			}
		}
		minority := min(yes, o.Cases-yes)
		if minority > bestMinority {
			best = set
			bestMinority = minority
		}
		if bestMinority >= min(o.Cases/2, 32) {
			break
		}
	}
	return best, nil
}

func (set *ShuffledSet) add(c statement.Case) {
	if c.Rows > c.Cols {
		c = c.Transposed()
	}
	set.shapes[shapeOf(c)]++
}

// Matches reports whether a valid input has the set's shapes, in any order.
func (set *ShuffledSet) Matches(input []byte) bool {
	other := ShuffledSet{shapes: map[shape]int{}}
	r := judge.NewReader(bytes.NewReader(input), "")
	for c, err := range r.All() {
		if err == nil {
			other.add(statement.FromGridCase(c))
		}
	}
	return maps.Equal(set.shapes, other.shapes)
}
