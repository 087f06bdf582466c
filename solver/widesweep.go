package solver

import (
	"context"
	"math"
	"math/bits"
	"runtime"
	"slices"
	"sync"
)

// A wideSweep is the bounded engine for wide mazes. It is a sweep with the same
// profiles, but a table of them all would triple with each column, so it hashes
// those that it meets, and drops any that its plan shows to cost too much.
//
// It first runs as a beam, which keeps only the most promising profiles at each
// cell. A beam's YES is a real walk, and its NO is exact if it dropped nothing.
// Beams widen, and take each direction in turn, since what makes a maze
// impossible ends a sweep as soon as that is passed. The last has no limit.
//
// A run takes at most one step for each cell and profile, and 12 columns have
// 695,723 profiles: see docs/architecture.md for each width.
type wideSweep struct {
	plans      [directions]plan
	now        []partial
	next       wideLayer
	successors []partial // on their way from now to next
	steps      int       // taken by the last solve
	cancelled  <-chan struct{}
}

// A course is a direction, with a guess at how dear it is.
type course struct{ direction, expense int }

var beams = [...]int{8, 64, 512, 4096}

// stepsAtOnce is how many steps are taken between looks for a cancel. What they
// touch fits the processor's nearest cache.
const stepsAtOnce = 128

// A sweep's tables can reach tens of megabytes, so Solvers share them, and no more
// sweeps run at once than there are cores to run them.
var (
	idleSweeps = sync.Pool{New: func() any { return new(wideSweep) }}
	sweeping   = make(chan struct{}, runtime.GOMAXPROCS(0))
)

// sweepWide decides a puzzle whose parity fits, unless ctx ends first.
func sweepWide(ctx context.Context, p widePuzzle) (found finding, steps int) {
	select {
	case sweeping <- struct{}{}:
	case <-ctx.Done():
		return undecided, 0
	}
	defer func() { <-sweeping }()
	s := idleSweeps.Get().(*wideSweep)
	defer idleSweeps.Put(s)
	s.cancelled = ctx.Done()
	found = s.solve(p, beams[:])
	return found, s.steps
}

func (s *wideSweep) solve(p widePuzzle, beams []int) finding {
	s.steps = 0
	p.dropAllPockets()
	if p.moves == 0 || !p.enoughCells() {
		return no
	}
	var courses [directions]course
	for d := range courses {
		courses[d] = course{direction: d, expense: s.plans[d].lay(&p, d)}
	}
	byExpense := func(a, b course) int { return a.expense - b.expense }
	for _, beam := range beams {
		slices.SortFunc(courses[:], byExpense)
		for i, c := range courses {
			found, dropped := s.run(&s.plans[c.direction], beam)
			if found != undecided || s.isCancelled() {
				return found
			}
			courses[i].expense = dropped
		}
	}
	found, _ := s.run(&s.plans[slices.MinFunc(courses[:], byExpense).direction], math.MaxInt)
	return found
}

func (s *wideSweep) isCancelled() bool {
	select {
	case <-s.cancelled:
		return true
	default:
		return false
	}
}

// run sweeps once, keeping at most beam profiles, and counts those that it drops.
func (s *wideSweep) run(pl *plan, beam int) (found finding, dropped int) {
	if len(pl.bounds) == 0 {
		pl.bound()
	}
	s.now = append(s.now[:0], partial{costs: 1})
	for i := 0; i < len(pl.stops) && len(s.now) > 0; i++ {
		at := &pl.stops[i]
		s.steps += len(s.now)
		s.next.reset(len(s.now))
		for some := range slices.Chunk(s.now, stepsAtOnce) {
			if s.pass(pl, at, some) {
				return yes, dropped
			}
			if s.isCancelled() {
				return undecided, dropped
			}
			s.next.merge(s.successors)
		}
		s.now, s.next.partials = s.next.partials, s.now
		if len(s.now) > beam {
			dropped += len(s.now) - beam
			s.trim(pl, at, beam)
		}
	}
	if dropped > 0 {
		return undecided, dropped
	}
	return no, 0
}

// pass puts the successors of some partial walks at a cell into s.successors. It
// reports whether one is a whole walk of the cost wanted.
func (s *wideSweep) pass(pl *plan, at *stop, partials []partial) bool {
	bounds := pl.bounds[at.from:]
	affordable := uint64(2)<<pl.target - 1
	exits := at.down*edgeDown | at.right*edgeRight
	s.successors = s.successors[:0]
	add := func(p profile, rest crossing, costs uint64) {
		edges := p.edges(at.col)
		if edges&^exits != 0 {
			return
		}
		c := crossing(edges/edgeRight)<<(at.bystanders+at.down) | rest | crossing(edges&edgeDown)
		costs &= affordable >> bounds[c]
		if costs != 0 {
			s.successors = append(s.successors, partial{costs: costs, profile: p, crossing: c})
		}
	}
	for _, from := range partials {
		p := from.profile
		if at.startsRow {
			p <<= 2 // the step moves back to the left edge
		}
		rest := from.crossing & (1<<at.bystanders - 1) << at.down
		first, second := p.through(at.col, at.terminal)
		switch first {
		case impossible:
		case finished:
			if from.costs<<at.take<<at.idle>>pl.target&1 != 0 {
				return true
			}
		default:
			add(first, rest, from.costs<<at.take)
		}
		if second != impossible {
			add(second, rest, from.costs<<at.take)
		}
		if !at.terminal && p.past(at.col) != impossible {
			add(p, rest, from.costs<<at.skip)
		}
	}
	return false
}

// trim keeps the profiles with the most cost to spare, and of those the ones
// with the fewest pieces still to join.
func (s *wideSweep) trim(pl *plan, at *stop, beam int) {
	bounds := pl.bounds[at.from:]
	const ranks = 64
	rank := func(p partial) int {
		spare := pl.target - bits.TrailingZeros64(p.costs) - int(bounds[p.crossing])
		return max(7-spare, 0)*8 + bits.OnesCount32(uint32(p.crossing))/2
	}
	var room [ranks]int32
	for _, p := range s.now {
		room[rank(p)]++
	}
	left := int32(beam)
	for r := range room {
		room[r] = min(room[r], left)
		left -= room[r]
	}
	kept := s.now[:0]
	for _, p := range s.now {
		r := rank(p)
		if room[r] > 0 {
			room[r]--
			kept = append(kept, p)
		}
	}
	s.now = kept
}
