package solver

import "math/bits"

// bfsLevels is the scratch space of a breadth-first search: the cells at each
// distance.
type bfsLevels [64]uint64

// shortest returns the cells of a shortest walk, its ends included, or none if
// every walk takes more than p.moves. Pruning on that is sound because no walk
// is shorter than the shortest.
func (p puzzle) shortest(r *bfsLevels) uint64 {
	walk := p.oneTurnWalk()
	if walk != 0 {
		if count(walk)-1 > p.moves {
			return 0
		}
		return walk
	}
	level := p.head
	unseen := p.free
	for distance := 0; distance < p.moves && level != 0; distance++ {
		r[distance%len(r)] = level
		level = neighbours(level)
		if level&p.door != 0 {
			walk := p.door
			for at := p.door; distance >= 0; distance-- {
				at = lowest(neighbours(at) & r[distance%len(r)])
				walk |= at
			}
			return walk
		}
		level &= unseen
		unseen &^= level
	}
	return 0
}

// oneTurnWalk returns a walk that turns at most once, if walls leave one. It is a
// shortest walk, and is found without a loop.
func (p puzzle) oneTurnWalk() uint64 {
	upper := uint(bits.TrailingZeros64(p.head | p.door))
	lower := uint(bits.Len64(p.head|p.door) - 1)
	// Each end's row is the index of its first cell, and its column a bit in row 0.
	upperRow, lowerRow := upper&56, lower&56
	upperCol, lowerCol := uint64(1)<<(upper%8), uint64(1)<<(lower%8)
	across := max(upperCol, lowerCol)*2 - min(upperCol, lowerCol)
	down := firstCol << upperRow & (firstCol >> (56 - lowerRow))

	blocked := ^(p.free | p.head | p.door)
	acrossFirst := across<<upperRow | down*lowerCol
	downFirst := down*upperCol | across<<lowerRow
	if downFirst&blocked != 0 {
		downFirst = 0
	}
	if acrossFirst&blocked != 0 {
		return downFirst
	}
	return acrossFirst
}
