package solver

import (
	"math/bits"
	"slices"
)

// A partial is the partial walks that share a profile.
type partial struct {
	costs    uint64 // a bit for each that they can have
	profile  profile
	crossing crossing
}

// A wideLayer gathers the partial walks at one cell, one entry a profile.
type wideLayer struct {
	partials []partial
	slots    []uint32 // a hash table of places in partials, counted from 1
	fetched  uint32   // keeps the compiler from dropping the loads of fetch
}

// cachedSlots is the size up to which a table is taken to be in the cache.
const cachedSlots = 1 << 14

// reset makes room for the successors of that many profiles. Each has at most
// two, and on average one.
func (l *wideLayer) reset(profiles int) {
	size := 1 << bits.Len(uint(profiles*5/2))
	l.slots = slices.Grow(l.slots[:0], size)[:size]
	clear(l.slots)
	l.partials = l.partials[:0]
}

// home returns a profile's first slot, by Fibonacci hashing.
func (l *wideLayer) home(p profile) int {
	return int(uint64(p) * 0x9E3779B97F4A7C15 >> 32 * uint64(len(l.slots)) >> 32)
}

func (l *wideLayer) merge(partials []partial) {
	if len(l.slots) > cachedSlots {
		l.fetch(partials)
	}
	for _, p := range partials {
		slot := l.home(p.profile)
		for l.slots[slot] != 0 && l.partials[l.slots[slot]-1].profile != p.profile {
			slot = (slot + 1) & (len(l.slots) - 1)
		}
		if l.slots[slot] != 0 {
			l.partials[l.slots[slot]-1].costs |= p.costs
			continue
		}
		l.partials = append(l.partials, p)
		l.slots[slot] = uint32(len(l.partials))
	}
}

// fetch loads what merge is about to need. With no branch on the values, the
// processor waits for all its cache misses at once, not for one after another.
func (l *wideLayer) fetch(partials []partial) {
	if len(l.partials) == 0 {
		return
	}
	var sum uint32
	for _, p := range partials {
		sum += l.slots[l.home(p.profile)]
	}
	for _, p := range partials {
		place := l.slots[l.home(p.profile)]
		sum += uint32(l.partials[max(place, 1)-1].profile)
	}
	l.fetched = sum
}
