package judge

import (
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/tempter/solver"
)

const benchCases = 50_000

func benchLayouts(b *testing.B, maxSide int, use func(*Reader) error) {
	b.Helper()
	rng := rand.New(rand.NewPCG(1, 0))
	clean := randomFile(rng, benchCases, maxSide)
	for _, layout := range layouts {
		input := endLines(rng, clean, layout.lineEnds)
		b.Run(layout.name, func(b *testing.B) {
			b.SetBytes(int64(len(input)))
			for b.Loop() {
				err := use(NewReader(strings.NewReader(input), "a.in"))
				if err != nil && !errors.Is(err, io.EOF) {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*benchCases), "ns/case")
		})
	}
}

func BenchmarkRead(b *testing.B) {
	benchLayouts(b, 6, func(r *Reader) (err error) {
		for err == nil {
			_, err = r.Read()
		}
		return err
	})
}

func BenchmarkReadGrid(b *testing.B) {
	benchLayouts(b, solver.MaxGridSide, func(r *Reader) (err error) {
		for err == nil {
			_, err = r.ReadGrid()
		}
		return err
	})
}

func BenchmarkSolve(b *testing.B) {
	benchLayouts(b, 6, func(r *Reader) error {
		return Solve(b.Context(), r, func([]bool) error { return nil })
	})
}
