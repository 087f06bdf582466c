package solver

import "math/bits"

// A stateEntry stands for all the partial walks that share a frontier state.
type stateEntry struct {
	costs uint64 // a bit for each that they can have
	state frontierState
	edges edgeMask
}

// A layer gathers the partial walks at one cell, one entry for each state.
type layer struct {
	entries []stateEntry
	slots   []uint32 // a hash table of indexes into entries, counted from 1
}

// reset makes room for the successors of that many states, of at most maxStates. Each
// has at most two, and on average one.
func (l *layer) reset(states, maxStates int) {
	size := slotsFor(states)
	l.slots = withRoom(l.slots, size, slotsFor(maxStates))[:size]
	clear(l.slots)
	l.entries = withRoom(l.entries, 2*states, 2*maxStates)
}

func slotsFor(states int) int { return 1 << bits.Len(uint(states*5/2)) }

// hashSlot returns a state's first slot, by Fibonacci hashing.
func (l *layer) hashSlot(p frontierState) int {
	return int(uint64(p) * 0x9E3779B97F4A7C15 >> 32 * uint64(len(l.slots)) >> 32)
}

func (l *layer) merge(entries []stateEntry) {
	all := l.entries[:cap(l.entries)]
	n := uint32(len(l.entries))
	slots := l.slots
	for _, p := range entries {
		// Whether a state is new would often be mispredicted, so it is stored in any case,
		// and an empty slot is read as pointing there.
		all[n] = p
		for slot := l.hashSlot(p.state); ; slot = (slot + 1) & (len(slots) - 1) {
			place := slots[slot] - 1
			place += (n + 1) & -(place >> 31) // n if it was -1
			if all[place].state == p.state {
				all[place].costs |= p.costs
				slots[slot] = place + 1
				n = max(n, place+1)
				break
			}
		}
	}
	l.entries = all[:n]
}
