package solver

import (
	"context"
	"slices"
)

// A sweep is the bounded engine: a dynamic program that passes the cells in reading
// order, and keeps each frontierState that a partial walk can have, with the costs that
// it can have it at. It drops any that its plan shows to cost too much.
//
// A run takes at most one step for each cell and state, whatever the walls and T: see
// docs/architecture.md for each width. It ends as soon as it has passed whatever makes
// the maze impossible, so its direction matters.
type sweep struct {
	puzzle    widePuzzle
	trials    [directions]trial // the most promising first
	maxBounds int               // the most bytes of the plan's table
	maxStates int               // the most states to go on from at a cell
	plan      plan
	now       []stateEntry
	next      layer
	stepper   stepper
	steps     int // taken so far; a measure of cost that is the same on every run
}

// stepsPerChunk is how many steps are taken between checks for cancellation. What they
// touch fits the processor's nearest cache.
const stepsPerChunk = 128

// start sets the puzzle, whose parity must fit, and the most bytes to use. It reports
// false if it has too few cells.
func (s *sweep) start(p widePuzzle, memory int) bool {
	s.puzzle = p
	s.maxBounds, s.maxStates = divideMemory(memory)
	ends := p.head.or(p.door)
	for d := range s.trials {
		s.trials[d] = trial{direction: d, cost: sweepSize(p.free.or(ends), ends, d)}
	}
	s.sortTrials()
	return p.moves > 0 && p.enoughCells()
}

// exact runs with every state. Where they do not fit in memory, it goes on with half
// of them, and later runs again from the start for the other half. That is exact
// because each state's successors do not depend on the other states.
func (s *sweep) exact(ctx context.Context) outcome {
	s.plan.build(&s.puzzle, s.trials[0].direction, s.maxBounds)
	var secondHalf []bool // for each split of the current run
	for {
		splits := 0
		found := s.run(ctx, s.maxStates, func() {
			if splits == len(secondHalf) {
				secondHalf = append(secondHalf, false)
			}
			half := len(s.now) / 2
			if secondHalf[splits] {
				s.now = slices.Delete(s.now, 0, half)
			} else {
				s.now = s.now[:half]
			}
			splits++
		})
		for len(secondHalf) > 0 && secondHalf[len(secondHalf)-1] {
			secondHalf = secondHalf[:len(secondHalf)-1]
		}
		if found != no || len(secondHalf) == 0 {
			return found
		}
		secondHalf[len(secondHalf)-1] = true
	}
}

// run sweeps once, and calls reduce whenever it has more than width states.
func (s *sweep) run(ctx context.Context, width int, reduce func()) outcome {
	s.now = append(s.now[:0], stateEntry{costs: 1})
	for i := 0; i < len(s.plan.cells) && len(s.now) > 0; i++ {
		at := &s.plan.cells[i]
		s.stepper.moveTo(&s.plan, at)
		s.next.reset(len(s.now), s.maxStates)
		for chunk := range slices.Chunk(s.now, stepsPerChunk) {
			s.steps += len(chunk)
			successors, found := s.stepper.pass(chunk)
			if found {
				return yes
			}
			if ctx.Err() != nil {
				return undecided
			}
			s.next.merge(successors)
		}
		s.now, s.next.entries = s.next.entries, s.now
		if len(s.now) > width {
			reduce()
		}
	}
	return no
}
