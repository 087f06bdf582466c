package solver

import (
	"context"
	"slices"
)

// A sweep is the bounded engine: a dynamic program that passes the cells in reading
// order, and keeps each frontierState that a partial walk can have, with the costs that
// it can have it at. It drops any that its plan shows to cost too much.
//
// It takes at most one step for each cell and state, whatever the walls and T: see
// docs/architecture.md for each width. It ends as soon as it has passed whatever makes
// the maze impossible, so its direction matters.
type sweep struct {
	plan      plan
	passed    int // how many of its cells
	maxStates int // the most that fit into the memory
	now       []stateEntry
	next      layer
	stepper   stepper
	steps     int // taken so far; a measure of cost that is the same on every run
}

// stepsPerChunk is how many steps are taken between checks for cancellation. What they
// touch fits the processor's nearest cache.
const stepsPerChunk = 128

// start sets the puzzle, whose parity must fit, and the most bytes to use.
func (s *sweep) start(p *widePuzzle, direction, memory int) {
	s.passed = 0
	s.now = s.now[:0]
	if p.moves == 0 || !p.enoughCells() {
		return
	}
	var maxBounds int
	maxBounds, s.maxStates = divideMemory(memory)
	if !s.plan.build(p, direction, maxBounds) {
		s.maxStates = 0
	}
	s.now = append(s.now, stateEntry{costs: 1})
}

// advance passes cells until it has taken that many more steps. Once its states or its bounds
// do not fit into the memory, it stays undecided, and leaves the puzzle to the edge search.
func (s *sweep) advance(ctx context.Context, steps int) outcome {
	for end := s.steps + steps; len(s.now) > 0 && s.passed < len(s.plan.cells); s.passed++ {
		if s.steps >= end || len(s.now) > s.maxStates {
			return undecided
		}
		s.stepper.moveTo(&s.plan, &s.plan.cells[s.passed])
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
	}
	return no
}
