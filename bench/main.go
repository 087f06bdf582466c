// Bench measures speed, memory and scale, and prints the Markdown tables of
// docs/performance.md. Start it with `make bench`; main lists its parts. It needs
// Linux, and must run in the project's root directory. It fails on a wrong answer,
// never on a slow one.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.com/tempter/internal/setter/gen"
)

const cli = "bin/tempter"

// A bench holds the settings that all parts share.
type bench struct {
	ctx           context.Context
	tempDir, peer string
	python, mazes string
	sample        int
	seed          uint64
	climbFor      time.Duration
}

func main() {
	b := bench{ctx: context.Background()}
	flag.StringVar(&b.peer, "peer", "", "the path of another solver to compare with, which reads stdin")
	flag.StringVar(&b.python, "python", "python3", "an interpreter that has OR-Tools and Graphillion")
	flag.StringVar(&b.mazes, "mazes", "", "a folder of .in files for the part wide, in place of generated ones")
	flag.IntVar(&b.sample, "sample", 50, "how many cases of each file the baseline solvers of the part wide solve")
	flag.Uint64Var(&b.seed, "seed", 1, "the seed of the generated files")
	flag.DurationVar(&b.climbFor, "climb-for", time.Minute, "how long the part climb searches at each size")
	only := flag.String("only", "", "the parts to run, separated by commas")
	asTextbook := flag.Bool("textbook", false, "run the textbook solver on stdin, and nothing else")
	flag.Parse()
	if *asTextbook {
		textbook(os.Stdin, os.Stdout)
		return
	}
	if b.sample < 1 {
		log.Fatal("the sample needs at least one case")
	}
	b.tempDir = must(os.MkdirTemp("", "tempter-bench"))
	defer os.RemoveAll(b.tempDir)
	fmt.Printf("%s, %s/%s, %d cores, seed %d\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.seed)
	for _, part := range []struct {
		name string
		run  func()
	}{
		{name: "solver", run: b.solver},
		{name: "wide", run: b.wide},
		{name: "climb", run: b.climb},
		{name: "stream", run: b.stream},
		{name: "pipeline", run: b.pipeline},
		{name: "split", run: b.split},
		{name: "soak", run: b.soak},
		{name: "client", run: b.client},
		{name: "retry", run: b.retry},
		{name: "grading", run: b.grading},
		{name: "downloads", run: b.downloads},
		{name: "personal", run: b.personal},
		{name: "million", run: b.million},
	} {
		if *only == "" || slices.Contains(strings.Split(*only, ","), part.name) {
			fmt.Printf("\n## %s\n\n", part.name)
			part.run()
		}
	}
}

// check panics rather than exits, so that deferred clean-up still runs.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// printHeader starts a Markdown table.
func printHeader(columns ...string) {
	fmt.Printf("| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func median(n int, measure func(i int) time.Duration) time.Duration {
	times := make([]time.Duration, n)
	for i := range times {
		times[i] = measure(i)
	}
	slices.Sort(times)
	return times[n/2]
}

// round3 rounds to three significant digits.
func round3(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

const terminator = "0 0 0\n"

// generate returns cases without their terminator, so that they can be repeated.
func (b *bench) generate(difficulty gen.Difficulty, cases int, variant uint64) (input, answers string) {
	var in, ans strings.Builder
	check(gen.Write(b.ctx, &in, &ans, gen.Options{Difficulty: difficulty, Cases: cases, Seed: b.seed<<32 + variant}))
	return strings.TrimSuffix(in.String(), terminator), ans.String()
}
