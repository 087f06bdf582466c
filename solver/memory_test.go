package solver

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

func TestInATinyMemoryTheSweepIsExactOrUndecided(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 11))
	var s sweep
	var found, gaveUp int
	for range 300 {
		rows, cols := 3+rng.IntN(4), 3+rng.IntN(4)
		g := randomGrid(rng, rows, cols, max(rng.Float64()*0.2, 1-26/float64(rows*cols)))
		want := bruteForce(g)
		for moves := range rows * cols {
			p, _ := g.puzzle(moves)
			if !p.parityFits() {
				continue
			}
			s.start(&p, rng.IntN(directions), 1<<(9+rng.IntN(6)))
			switch got := s.advance(t.Context(), allSteps); {
			case got == undecided:
				gaveUp++
			case (got == yes) != slices.Contains(want, moves):
				t.Fatalf("with room for %d states, the sweep says %v for T=%d in\n%v", s.maxStates, got, moves, g)
			case got == yes:
				found++
			}
		}
	}
	if found < 200 || gaveUp < 200 {
		t.Errorf("only %d sweeps found a walk, and %d ran out of memory", found, gaveUp)
	}
}

// allSteps is enough for any sweep in these tests.
const allSteps = 1 << 30

// stopAfter is a context that ends once it has been asked that many times.
type stopAfter struct {
	context.Context
	checks int
}

func (c *stopAfter) Err() error {
	c.checks--
	if c.checks < 0 {
		return context.Canceled
	}
	return nil
}

func TestASweepAllocatesNoMoreThanItsLimit(t *testing.T) {
	g := Grid{Rows: MaxGridSide, Cols: MaxGridSide, Start: Cell{Row: 7, Col: 7}, Door: Cell{Row: 8, Col: 7}}
	p, _ := g.puzzle(201)
	for _, limit := range []int{100_000_000, maxMemoryPerCore} {
		s := new(sweep)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s.start(&p, 0, limit)
		s.advance(t.Context(), allSteps)
		runtime.ReadMemStats(&after)
		used := int(after.TotalAlloc - before.TotalAlloc)
		if used > limit || used < limit/4 {
			t.Errorf("%d bytes were allocated under a limit of %d", used, limit)
		}
	}
}

func TestTheMemoryLimitIsSharedAmongCores(t *testing.T) {
	defer SetMemoryLimit(0)
	for limit, want := range map[int64]int{0: maxMemoryPerCore, -1: maxMemoryPerCore, 1 << 60: maxMemoryPerCore, 1000 * int64(cores): 1000} {
		SetMemoryLimit(limit)
		if memoryPerCore() != want {
			t.Errorf("a limit of %d gives each core %d, want %d", limit, memoryPerCore(), want)
		}
	}
}

func TestWideAnswersAreExactUnderALowMemoryLimit(t *testing.T) {
	SetMemoryLimit(2000 * int64(cores))
	defer SetMemoryLimit(0)
	var s Solver
	rng := rand.New(rand.NewPCG(12, 12))
	for range 40 {
		g := corridorGrid(rng, 9+rng.IntN(4), 9+rng.IntN(4))
		got := mustTimesGrid(t, &s, g)
		want := bruteForce(g)
		if !slices.Equal(got, want) {
			t.Fatalf("TimesGrid = %v, want %v for\n%v", got, want, g)
		}
	}
}
