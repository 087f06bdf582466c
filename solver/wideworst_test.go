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

type wideBenchCase struct {
	grid  Grid
	moves int
}

func (c wideBenchCase) String() string {
	return fmt.Sprintf("%d %d %d\n%v", c.grid.Rows, c.grid.Cols, c.moves, c.grid)
}

// work is benchCase.work for a wide case. It follows SolveGrid, but with a sweep
// of its own, whose steps it can read.
func (c wideBenchCase) work(sweep *wideSweep) int {
	p, problem := c.grid.puzzle(c.moves)
	if problem != "" || !p.enoughCells() || !p.parityFits() {
		return 0
	}
	search := wideSearch{budget: nodeBudget}
	sweep.steps = 0
	if search.visit(p) == undecided {
		sweep.solve(context.Background(), p, beamWidths[:])
	}
	return nodeBudget - search.budget + sweep.steps
}

// mutated changes a few things. It keeps T's parity, and often its distance from
// the count of open cells, since most other changes make a case trivial.
func (c wideBenchCase) mutated(rng *rand.Rand) wideBenchCase {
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
func climbWide(s *wideSweep, rng *rand.Rand) wideBenchCase {
	const side = MaxGridSide
	walls := rng.Float64() * 0.2
	best := wideBenchCase{grid: randomGrid(rng, side, side, walls)}
	best.moves = int(side * side * (1 - walls) * (1 - rng.Float64()*rng.Float64()))
	most := best.work(s)
	spent := 0
	for try := 0; try < 20_000 && spent < 100_000_000; try++ {
		next := best.mutated(rng)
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
	var s wideSweep
	var worst wideBenchCase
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
		err := os.WriteFile(filepath.Join(*saveTo, "worst12.in"), append(file, "0 0 0\n"...), 0o644)
		if err != nil {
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
	_, err := new(Solver).SolveGrid(ctx, worst.grid, worst.moves)
	if err != nil {
		b.ReportMetric(float64(time.Since(deadline).Microseconds()), "µs-past-a-deadline")
	}
}

// megabytes returns the size of a new sweep's tables after it has solved the case.
func (c wideBenchCase) megabytes() float64 {
	var s wideSweep
	p, _ := c.grid.puzzle(c.moves)
	s.solve(context.Background(), p, beamWidths[:])
	size := 16*(cap(s.now)+cap(s.next.entries)) + 4*cap(s.next.slots)
	for _, pl := range s.plans {
		size += cap(pl.bounds)
	}
	return float64(size) / 1e6
}
