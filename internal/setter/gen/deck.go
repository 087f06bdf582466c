package gen

import (
	"context"
	"fmt"
	"math/rand/v2"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// maxDraws is how many sets of cases are tried for a deck.
const maxDraws = 16

// A Deck is a set of cases from which equally hard files are dealt. Each file has
// them all, in its own order, and each maze mirrored, turned or walked backwards.
type Deck struct {
	cards   []card
	yes     int
	canTurn bool // the options do not tell rows from columns
}

// NewDeck draws cases as [Write] does. Of a few draws it takes the one nearest to
// half YES, which gives the most different lists of answers.
func NewDeck(ctx context.Context, o Options, stream uint64) (*Deck, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	g := generator{Options: o, rng: rand.New(rand.NewPCG(o.Seed, stream))}
	var best *Deck
	for range maxDraws {
		d := &Deck{canTurn: o.Rows == o.Cols}
		for range o.Cases {
			c, err := g.next(ctx)
			if err != nil {
				return nil, err
			}
			d.add(c)
		}
		if best == nil || d.rarer() > best.rarer() {
			best = d
		}
		if best.rarer() >= min(o.Cases/2, 32) { // more orders than any class has students
			break
		}
	}
	return best, nil
}

func (d *Deck) add(c card) {
	d.cards = append(d.cards, c)
	if c.yes {
		d.yes++
	}
}

// rarer counts the cases that have the rarer answer.
func (d *Deck) rarer() int { return min(d.yes, len(d.cards)-d.yes) }

// Deal returns the file for a seed, and its answers.
func (d *Deck) Deal(seed [32]byte) (input, output []byte) {
	rng := rand.New(rand.NewChaCha8(seed))
	for _, i := range rng.Perm(len(d.cards)) {
		c := d.cards[i]
		m := disguise(c.maze, rng.Uint32(), d.canTurn)
		input = fmt.Appendf(input, caseFormat, m.Rows, m.Cols, c.t, m)
		output = append(output, answers.Word(c.yes)+"\n"...)
	}
	return append(input, statement.Terminator...), output
}

// disguise returns one of the mazes that ask the same question, chosen by four bits.
func disguise(m solver.Grid, choice uint32, canTurn bool) solver.Grid {
	turn := canTurn && choice&1 != 0
	move := func(c solver.Cell) solver.Cell {
		if choice&2 != 0 {
			c.Row = m.Rows - 1 - c.Row
		}
		if choice&4 != 0 {
			c.Col = m.Cols - 1 - c.Col
		}
		if turn {
			c.Row, c.Col = c.Col, c.Row
		}
		return c
	}
	out := solver.Grid{Rows: m.Rows, Cols: m.Cols, Start: move(m.Start), Door: move(m.Door)}
	if turn {
		out.Rows, out.Cols = m.Cols, m.Rows
	}
	if choice&8 != 0 {
		out.Start, out.Door = out.Door, out.Start
	}
	for i := range m.Rows * m.Cols {
		if c := (solver.Cell{Row: i / m.Cols, Col: i % m.Cols}); m.Walls[c.Row]>>c.Col&1 != 0 {
			addWall(&out, move(c))
		}
	}
	return out
}
