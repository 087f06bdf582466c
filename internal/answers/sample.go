package answers

import (
	"math"
	"math/bits"
)

// sampleSize is the most answers that a Sample holds.
const sampleSize = 64

// A Sample is the first answers of a file. It shows which input a wrong file was meant for.
type Sample struct {
	Yes uint64 // bit i is answer i
	Len int
}

// add records the answer at position i, from 0.
func (s *Sample) add(i int, yes bool) {
	if i >= sampleSize {
		return
	}
	s.Len = i + 1
	if yes {
		s.Yes |= 1 << i
	}
}

// IsConstant reports whether all the answers are the same.
func (s Sample) IsConstant() bool { return s.Yes == 0 || bits.OnesCount64(s.Yes) == s.Len }

// Agreement returns by how many standard deviations two samples agree more than chance
// would have them: the z-score of their phi coefficient. It is 0 if either is constant, so
// a guess of all NO does not resemble answers that are mostly NO.
func (s Sample) Agreement(other Sample) float64 {
	n := min(s.Len, other.Len)
	mask := uint64(1)<<n - 1
	yes := bits.OnesCount64(s.Yes & mask)
	otherYes := bits.OnesCount64(other.Yes & mask)
	bothYes := bits.OnesCount64(s.Yes & other.Yes)
	spread := yes * (n - yes) * otherYes * (n - otherYes)
	if spread == 0 {
		return 0
	}
	return float64(n*bothYes-yes*otherYes) * math.Sqrt(float64(n)/float64(spread))
}
