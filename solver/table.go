package solver

import "sync"

// A state numbers a profile in its table.
type state uint16

const (
	impossibleState state = iota
	finishedState
	emptyState
)

// A transition lists the states that can follow one at a cell.
type transition struct {
	through [2]state
	edges   [2]uint8 // the edges that each of those adds
	past    state
}

// A table holds the transitions of one width, by column and state. It is the
// same for every maze.
type table struct {
	states          int
	inner, terminal [MaxSide][]transition
}

var tables [MaxSide + 1]struct {
	once sync.Once
	table
}

// tableFor builds a width's table when it is first needed.
func tableFor(width int) *table {
	t := &tables[width]
	t.once.Do(func() { t.build(width) })
	return &t.table
}

func (t *table) build(width int) {
	all := profiles([]profile{impossibleState: impossible, finishedState: finished}, 0, width+1, 0, 2)
	numbers := make([]state, 1<<(2*(width+1)))
	for s := int(emptyState); s < len(all); s++ {
		numbers[all[s]] = state(s)
	}
	number := func(p profile, col int) state {
		if p == finished {
			return finishedState
		}
		if p != impossible && col == width-1 {
			p <<= 2 // the step moves back to the left edge
		}
		if p >= profile(len(numbers)) {
			return impossibleState
		}
		return numbers[p]
	}
	column := func(col int, terminal bool) []transition {
		list := make([]transition, len(all))
		for s := int(finishedState); s < len(all); s++ {
			first, second := all[s].through(col, terminal)
			list[s] = transition{
				through: [2]state{number(first, col), number(second, col)},
				edges:   [2]uint8{first.edges(col), second.edges(col)},
			}
			if !terminal {
				list[s].past = number(all[s].past(col), col)
			}
		}
		return list
	}
	t.states = len(all)
	for col := range width {
		t.inner[col] = column(col, false)
		t.terminal[col] = column(col, true)
	}
}
