package solver

import (
	"context"
	"math/bits"
	"slices"
)

// beamGrowth is how much wider a beam is than the one before it.
const beamGrowth = 4

// A trial is what is known of the sweep in one direction.
type trial struct {
	direction int
	width     int // of its widest beam so far
	cost      int // how many states that dropped; before any beam, a guess
}

func (s *sweep) sortTrials() {
	slices.SortFunc(s.trials[:], func(a, b trial) int { return a.cost - b.cost })
}

// beams runs a beam of that width in each direction that has had none, and then a wider
// one in the best. Once that would pass the memory limit, it runs the exact sweep.
func (s *sweep) beams(ctx context.Context, width int) outcome {
	if width*beamGrowth > s.maxStates {
		return s.exact(ctx)
	}
	for i := range s.trials {
		if s.trials[i].width < width {
			found := s.beam(ctx, &s.trials[i], width)
			if found != undecided || ctx.Err() != nil {
				return found
			}
		}
	}
	s.sortTrials()
	return s.beam(ctx, &s.trials[0], width*beamGrowth)
}

// beam runs with only the most promising states at each cell. Its YES is a real walk, and
// its NO is exact if it dropped nothing.
func (s *sweep) beam(ctx context.Context, t *trial, width int) outcome {
	s.plan.build(&s.puzzle, t.direction, s.maxBounds)
	dropped := 0
	found := s.run(ctx, width, func() {
		dropped += len(s.now) - width
		s.trim(width)
	})
	t.width = width
	t.cost = dropped
	if found == no && dropped > 0 {
		return undecided
	}
	return found
}

// trim keeps the states with the most cost to spare, and of those the ones
// with the fewest pieces still to join.
func (s *sweep) trim(width int) {
	const slacks, pieces = 8, MaxGridSide/2 + 1
	rank := func(p stateEntry) int {
		slack := s.plan.target - bits.TrailingZeros64(p.costs) - int(p.bound)
		return max(slacks-1-slack, 0)*pieces + bits.OnesCount32(uint32(p.edges))/2
	}
	var room [slacks * pieces]int32
	for _, p := range s.now {
		room[rank(p)]++
	}
	left := int32(width)
	for r := range room {
		room[r] = min(room[r], left)
		left -= room[r]
	}
	kept := 0
	for _, p := range s.now {
		r := rank(p)
		fits := min(room[r], 1)
		room[r] -= fits
		s.now[kept] = p
		kept += int(fits)
	}
	s.now = s.now[:kept]
}
