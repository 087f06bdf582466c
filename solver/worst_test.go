package solver

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"
)

var (
	saveTo = flag.String("save", "", "write the cases that BenchmarkWorstCase finds to this folder")
	seed   = flag.Uint64("seed", 1, "the seed of BenchmarkWorstCase")
)

type benchCase struct {
	maze  Maze
	moves int
}

// work estimates a case's cost in sweep steps. Unlike a time, it is the same on
// every run.
func (c benchCase) work(s *Solver) int {
	const stepsPerNode = 25
	s.search.budget = nodeBudget
	s.sweep.steps = 0
	_, err := s.Solve(c.maze, c.moves)
	if err != nil {
		return 0
	}
	return (nodeBudget-s.search.budget)*stepsPerNode + s.sweep.steps
}

func (c benchCase) mutated(rng *rand.Rand) benchCase {
	for range 1 + rng.IntN(3) {
		cell := Cell{Row: rng.IntN(c.maze.Rows), Col: rng.IntN(c.maze.Cols)}
		change := rng.IntN(6)
		switch change {
		case 0:
			c.maze.Start = cell
		case 1:
			c.maze.Door = cell
		case 2:
			c.moves += rng.IntN(5) - 2
		case 3:
			c.maze.Walls &= c.maze.Walls - 1
		default:
			c.maze.Walls ^= cell.Bit()
		}
	}
	return c
}

func climb(s *Solver, rng *rand.Rand, side int) benchCase {
	best := benchCase{maze: randomMaze(rng, side, side, 0.1), moves: side*side*3/4 + rng.IntN(4)}
	most := best.work(s)
	for range 4000 {
		next := best.mutated(rng)
		work := next.work(s)
		if work >= most {
			best = next
			most = work
		}
	}
	return best
}

// BenchmarkWorstCase hill-climbs against this solver, and times the hardest
// case that it finds.
func BenchmarkWorstCase(b *testing.B) {
	for _, side := range []int{6, 8} {
		name := fmt.Sprint("worst", side)
		b.Run(name, func(b *testing.B) {
			var s Solver
			var worst benchCase
			var file []byte
			rng := rand.New(rand.NewPCG(uint64(side), *seed))
			for range 100 {
				c := climb(&s, rng, side)
				file = fmt.Appendf(file, "%d %d %d\n%v", side, side, c.moves, c.maze)
				if c.work(&s) > worst.work(&s) {
					worst = c
				}
			}
			file = append(file, "0 0 0\n"...)
			if *saveTo != "" {
				err := os.WriteFile(filepath.Join(*saveTo, name+".in"), file, 0o644)
				if err != nil {
					b.Fatal(err)
				}
			}
			for b.Loop() {
				worst.work(&s)
			}
			b.ReportMetric(float64(s.sweep.steps), "steps")
			start := time.Now()
			new(table).build(side)
			b.ReportMetric(float64(time.Since(start).Microseconds()), "µs-for-tables")
		})
	}
}
