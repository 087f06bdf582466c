package solver

import (
	"runtime"
	"sync/atomic"
)

// maxMemoryPerCore is the most bytes that one maze may take.
const maxMemoryPerCore = 256_000_000

// cores is how many wide mazes may hold memory at once.
var cores = runtime.GOMAXPROCS(0)

var memoryLimit atomic.Int64 // for all cores; 0 for none

// SetMemoryLimit limits the bytes that the process's Solvers take together for mazes
// past 8×8. They never take more than 256 MB a core, and 0 or less sets no other
// limit. Answers are exact under any limit, but a low one can make a hard maze far slower.
func SetMemoryLimit(bytes int64) { memoryLimit.Store(bytes) }

func memoryPerCore() int {
	limit := memoryLimit.Load()
	if limit <= 0 {
		return maxMemoryPerCore
	}
	return int(min(limit/int64(cores), maxMemoryPerCore))
}

// divideMemory returns how many bytes of a sweep's memory its bounds may take, and how
// many states its layers may hold.
func divideMemory(bytes int) (forBounds, states int) {
	const (
		// The two layers have room for two entries a state, and the hash table for five slots.
		bytesPerState = 2*2*24 + 5*4
		// largestBounds is above the size of any table of bounds.
		largestBounds = maxGridCells << (MaxGridSide + 1)
	)
	bytes = bytes / 4 * 3 // the rest is for what withRoom leaves to the garbage collector
	forBounds = min(bytes/2, largestBounds)
	return forBounds, max((bytes-forBounds)/bytesPerState, 1)
}

// withRoom returns an empty slice with room for n values, which is s if that has it.
// A new one has a capacity of most, or a quarter of that, or a sixteenth and so on, so
// all that were ever made add up to less than 4/3 of most.
func withRoom[T any](s []T, n, most int) []T {
	if cap(s) >= n {
		return s[:0]
	}
	for most/4 >= n {
		most /= 4
	}
	return make([]T, 0, most)
}
