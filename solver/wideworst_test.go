package solver

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"
)

var climbs = flag.Int("climbs", 12, "how many times BenchmarkWorstWideCase starts afresh")

type wideTrial struct {
	grid  Grid
	moves int
}

func (c wideTrial) String() string {
	return fmt.Sprintf("%d %d %d\n%v", c.grid.Rows, c.grid.Cols, c.moves, c.grid)
}

// work is trial.work for a wide case.
func (c wideTrial) work(s *Solver) int {
	s.wideSearch().budget = nodeBudget
	s.wideSteps = 0
	if _, err := s.SolveGrid(context.Background(), c.grid, c.moves); err != nil {
		return 0
	}
	return nodeBudget - s.wide.budget + s.wideSteps
}

// nudged changes a few things. It keeps T's parity, and often its distance from
// the count of open cells, since most other changes make a case trivial.
func (c wideTrial) nudged(rng *rand.Rand) wideTrial {
	g := &c.grid
	for range 1 + rng.IntN(3) {
		cell := Cell{Row: rng.IntN(g.Rows), Col: rng.IntN(g.Cols)}
		walls := &g.Walls[cell.Row]
		switch rng.IntN(8) {
		case 0:
			g.Start = cell
		case 1:
			g.Door = cell
		case 2:
			c.moves += 2 - 4*rng.IntN(2)
		case 3:
			c.moves += rng.IntN(2) * count(lowest(uint64(*walls)))
			*walls &= *walls - 1
		case 4:
			*walls ^= 3 << min(cell.Col, g.Cols-2)
		default:
			*walls ^= 1 << cell.Col
			c.moves += rng.IntN(2) * (1 - 2*int(*walls>>cell.Col&1))
		}
	}
	if (c.moves+g.Start.Row+g.Start.Col+g.Door.Row+g.Door.Col)%2 != 0 {
		c.moves += 1 - 2*rng.IntN(2)
	}
	return c
}

// climbWide stops after a number of tries or of steps, so that it is the same on every run.
func climbWide(s *Solver, rng *rand.Rand) wideTrial {
	const side = MaxGridSide
	walls := rng.Float64() * 0.2
	best := wideTrial{grid: randomGrid(rng, side, side, walls)}
	best.moves = int(side * side * (1 - walls) * (1 - rng.Float64()*rng.Float64()))
	most := best.work(s)
	spent := 0
	for try := 0; try < 20_000 && spent < 100_000_000; try++ {
		next := best.nudged(rng)
		work := next.work(s)
		spent += work
		if work >= most {
			best = next
			most = work
		}
	}
	return best
}

// BenchmarkWorstWideCase is BenchmarkWorstCase for 12×12. It also reports the
// memory that the hardest case takes, and how soon a deadline stops it.
func BenchmarkWorstWideCase(b *testing.B) {
	var s Solver
	var worst wideTrial
	var file []byte
	most := 0
	rng := rand.New(rand.NewPCG(MaxGridSide, *seed))
	for range *climbs {
		c := climbWide(&s, rng)
		file = fmt.Append(file, c)
		work := c.work(&s)
		if work > most {
			worst = c
			most = work
		}
	}
	if *saveTo != "" {
		if err := os.WriteFile(filepath.Join(*saveTo, "worst12.in"), append(file, "0 0 0\n"...), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		worst.work(&s)
	}
	b.ReportMetric(float64(most), "steps")
	b.ReportMetric(worst.megabytes(), "MB")

	deadline := time.Now().Add(b.Elapsed() / time.Duration(2*b.N))
	ctx, cancel := context.WithDeadline(b.Context(), deadline)
	defer cancel()
	if _, err := s.SolveGrid(ctx, worst.grid, worst.moves); err != nil {
		b.ReportMetric(float64(time.Since(deadline).Microseconds()), "µs-past-a-deadline")
	}
}

// megabytes returns the size of a new sweep's tables after it has solved the case.
func (c wideTrial) megabytes() float64 {
	var s wideSweep
	p, _ := c.grid.puzzle(c.moves)
	s.solve(p, beams[:])
	size := 16*(cap(s.now)+cap(s.next.partials)) + 4*cap(s.next.slots)
	for _, pl := range s.plans {
		size += cap(pl.bounds)
	}
	return float64(size) / 1e6
}
