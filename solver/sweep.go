package solver

import (
	"math"
	"math/bits"
)

// A sweep is the bounded engine: a frontier dynamic program. It passes the cells
// in reading order and keeps each reachable frontierState, with the numbers of
// cells that a partial walk in that state can have left out.
//
// A maze whose shorter side is 6 has 926 states, and one of 8 has 8,315. A sweep
// takes at most one step for each cell and state, whatever the walls and T:
// 33,336 steps for 6×6 and 532,160 for 8×8.
type sweep struct {
	now, next layer
	steps     int // taken by the last run; the measure of cost in the worst-case benchmark
}

// skipCounts holds two sets of numbers, a bit a number: in its low half how many
// free cells of the head's colour a partial walk can have left out, and in its
// high half how many of the other colour.
type skipCounts uint64

const noSkips skipCounts = 1<<32 | 1

// A layer holds the live states at one cell.
type layer struct {
	skips []skipCounts // by state; zero unless live
	live  []stateID
}

// solve decides a puzzle whose parity fits.
func (s *sweep) solve(p puzzle) bool {
	p.free = p.withoutDeadEnds()
	if p.moves == 0 || !p.enoughCells() {
		return false
	}
	same, other := p.spareCells()
	return s.run(p, same, other)>>same&1 != 0
}

// lengths returns every number of moves that works, in ascending order.
func (s *sweep) lengths(p puzzle) (lengths []int) {
	colour := colourOf(p.head)
	leftOut := s.run(p, 31, 31)
	for n := 31; n >= 0; n-- {
		if leftOut>>n&1 != 0 {
			// The walk is back on the head's colour at every second move.
			lengths = append(lengths, 2*(count(p.free&colour)-n)+1+count(p.door&colour))
		}
	}
	return lengths
}

// run returns the numbers of free cells of the head's colour that a whole walk
// can leave out. It drops a partial walk that has left out more than same of
// that colour or other of the other, which is sound because no later cell can
// undo that. Neither count passes 31 in a whole walk.
func (s *sweep) run(p puzzle, same, other int) uint32 {
	p, width := p.bestOrientation()
	t := tableFor(width)
	s.now.reset(t.states)
	s.next.reset(t.states)
	s.now.live = append(s.now.live, emptyState)
	s.now.skips[emptyState] = noSkips
	s.steps = 0

	open := p.free | p.head | p.door
	colour := colourOf(p.head)
	for row := bits.TrailingZeros64(open) / 8; open>>(8*row) != 0 && len(s.now.live) > 0; row++ {
		for col := range width {
			cell := Cell{Row: row, Col: col}.Bit()
			var blocked uint8
			if cell<<8&open == 0 {
				blocked |= edgeDown
			}
			if east(cell)&open == 0 {
				blocked |= edgeRight
			}
			s.steps += len(s.now.live)
			switch {
			case cell&open == 0:
				s.passWall(t.inner[col])
			case cell&p.free == 0:
				s.pass(t.terminal[col], blocked, 0, 0)
			case cell&colour != 0:
				s.pass(t.inner[col], blocked, 1<<32-1, 1<<same-1)
			default:
				s.pass(t.inner[col], blocked, (1<<32-1)<<32, (1<<other-1)<<32)
			}
			s.now, s.next = s.next, s.now
		}
	}
	return uint32(s.now.skips[finishedState])
}

// pass moves every live state past an open cell. Leaving the cell out adds one
// to each number in half, the mask of the cell's colour. Numbers outside room
// would then pass their limit, and are dropped.
func (s *sweep) pass(transitions []transition, blocked uint8, half, room skipCounts) {
	from, to := s.now.skips, s.next.skips
	live := s.next.live[:cap(s.next.live)]
	n := 0
	add := func(next stateID, with skipCounts, possible bool) {
		if !possible || next == impossibleState {
			return
		}
		old := to[next]
		to[next] = old | with
		// Always storing the state avoids a branch. It is kept only if it is new.
		live[n] = next
		if old == 0 {
			n++
		}
	}
	for _, st := range s.now.live {
		t := &transitions[st]
		have := from[st]
		from[st] = 0
		add(t.take[0], have, t.edges[0]&blocked == 0)
		add(t.take[1], have, t.edges[1]&blocked == 0)
		add(t.skip, have&^half|have&room<<1, have&room != 0)
	}
	s.next.live = live[:n]
	s.now.live = s.now.live[:0]
}

// passWall moves every live state past a wall. No edge leads into one, so each
// state has a successor of its own.
func (s *sweep) passWall(transitions []transition) {
	for _, st := range s.now.live {
		next := transitions[st].skip
		s.next.skips[next] = s.now.skips[st]
		s.now.skips[st] = 0
		s.next.live = append(s.next.live, next)
	}
	s.now.live = s.now.live[:0]
}

func (l *layer) reset(states int) {
	if len(l.skips) < states {
		*l = layer{skips: make([]skipCounts, states), live: make([]stateID, 0, states)}
	}
	for _, st := range l.live {
		l.skips[st] = 0
	}
	l.live = l.live[:0]
}

// bestOrientation rotates or mirrors the puzzle to make the sweep cheap, and
// returns its width. It prefers a narrow one, then one with the head and the door
// late, since each multiplies the states from there on.
func (p puzzle) bestOrientation() (best puzzle, width int) {
	bestCost := math.MaxInt
	for turn := range 4 {
		if turn%2 == 0 {
			p.free = transpose(p.free)
			p.head = transpose(p.head)
			p.door = transpose(p.door)
		} else { // upside down
			p.free = bits.ReverseBytes64(p.free)
			p.head = bits.ReverseBytes64(p.head)
			p.door = bits.ReverseBytes64(p.door)
		}
		cols := p.free | p.head | p.door
		cols |= cols >> 32
		cols |= cols >> 16
		cols |= cols >> 8
		margin := bits.TrailingZeros8(uint8(cols))
		w := bits.Len8(uint8(cols)) - margin
		cost := w<<8 + count(p.free&-p.head) + count(p.free&-p.door)
		if cost < bestCost {
			best = puzzle{free: p.free >> margin, head: p.head >> margin, door: p.door >> margin, moves: p.moves}
			width = w
			bestCost = cost
		}
	}
	return best, width
}
