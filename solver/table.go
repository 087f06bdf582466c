package solver

import "sync"

// A stateID is a frontierState's index in its table.
type stateID uint16

const (
	impossibleState stateID = iota
	finishedState
	emptyState
)

// A transition lists the states that can follow one at a cell.
type transition struct {
	take  [2]stateID
	edges [2]uint8 // the edges that each of those adds
	skip  stateID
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
	all := appendStates([]frontierState{impossibleState: impossible, finishedState: finished}, 0, width+1, 0, 2)
	numbers := make([]stateID, 1<<(2*(width+1)))
	for s := int(emptyState); s < len(all); s++ {
		numbers[all[s]] = stateID(s)
	}
	number := func(p frontierState, col int) stateID {
		if p == finished {
			return finishedState
		}
		if p != impossible && col == width-1 {
			p <<= 2 // the step moves back to the left edge
		}
		if p >= frontierState(len(numbers)) {
			return impossibleState
		}
		return numbers[p]
	}
	column := func(col int, terminal bool) []transition {
		list := make([]transition, len(all))
		for s := int(finishedState); s < len(all); s++ {
			first, second := all[s].take(col, terminal)
			list[s] = transition{
				take:  [2]stateID{number(first, col), number(second, col)},
				edges: [2]uint8{first.edges(col), second.edges(col)},
			}
			if !terminal {
				list[s].skip = number(all[s].skip(col), col)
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
