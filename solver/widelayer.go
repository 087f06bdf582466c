package solver

import (
	"math/bits"
	"slices"
)

// A stateEntry stands for all the partial walks that share a frontier state.
type stateEntry struct {
	costs uint64 // a bit for each that they can have
	state frontierState
	edges edgeMask
}

// A wideLayer gathers the partial walks at one cell, one entry for each state.
type wideLayer struct {
	entries    []stateEntry
	slots      []uint32 // a hash table of indexes into entries, counted from 1
	prefetched uint32   // keeps the compiler from dropping the loads of prefetch
}

// cachedSlots is the size up to which a table is taken to be in the cache.
const cachedSlots = 1 << 14

// reset makes room for the successors of that many states. Each has at most
// two, and on average one.
func (l *wideLayer) reset(states int) {
	size := 1 << bits.Len(uint(states*5/2))
	l.slots = slices.Grow(l.slots[:0], size)[:size]
	clear(l.slots)
	l.entries = l.entries[:0]
}

// hashSlot returns a state's first slot, by Fibonacci hashing.
func (l *wideLayer) hashSlot(p frontierState) int {
	return int(uint64(p) * 0x9E3779B97F4A7C15 >> 32 * uint64(len(l.slots)) >> 32)
}

func (l *wideLayer) merge(entries []stateEntry) {
	if len(l.slots) > cachedSlots {
		l.prefetch(entries)
	}
	for _, p := range entries {
		slot := l.hashSlot(p.state)
		for l.slots[slot] != 0 && l.entries[l.slots[slot]-1].state != p.state {
			slot = (slot + 1) & (len(l.slots) - 1)
		}
		if l.slots[slot] != 0 {
			l.entries[l.slots[slot]-1].costs |= p.costs
			continue
		}
		l.entries = append(l.entries, p)
		l.slots[slot] = uint32(len(l.entries))
	}
}

// prefetch loads what merge is about to need. With no branch on the values, the
// processor waits for all its cache misses at once, not for one after another.
func (l *wideLayer) prefetch(entries []stateEntry) {
	if len(l.entries) == 0 {
		return
	}
	var sum uint32
	for _, p := range entries {
		sum += l.slots[l.hashSlot(p.state)]
	}
	for _, p := range entries {
		place := l.slots[l.hashSlot(p.state)]
		sum += uint32(l.entries[max(place, 1)-1].state)
	}
	l.prefetched = sum
}
