package main

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

// wide times our solver and the baselines on mazes past 8×8, by CPU time on one core.
func (b *bench) wide() {
	if b.mazes == "" {
		b.compareOnFiles(b.generateMazes())
	} else {
		b.compareOnFiles(readMazes(b.mazes))
	}
}

func (b *bench) compareOnFiles(files []mazeFile) {
	columns := []string{"File", "Cases", "YES", "A case", "The slowest", "Sample", "A case of it"}
	for _, p := range baselines {
		columns = append(columns, p.name)
	}
	printHeader(append(columns, "Against the faster", "Smallest lead")...)
	var losses []string
	for _, file := range files {
		if len(file.cases) > 0 {
			losses = append(losses, b.compareOnFile(file)...)
		}
	}
	fmt.Printf("\nThe baselines solve only the sample, and get %v for a case. A timeout counts as that long, so ≥ marks a lower bound.\n", baselineLimit)
	fmt.Println("Graphillion skips the rest of a file after three timeouts.")
	fmt.Println("No time includes starting or reading. Each answer that a baseline gave agrees with ours.")
	fmt.Printf("\nCases in which a baseline was faster: %d\n", len(losses))
	for _, loss := range losses {
		fmt.Print("\n", loss)
	}
}

// compareOnFile prints a file's row, and describes each case in which a baseline was faster.
func (b *bench) compareOnFile(file mazeFile) (losses []string) {
	all := b.solveEach(file.cases)
	picks := rand.New(rand.NewPCG(b.seed, 0)).Perm(len(all))[:min(b.sample, len(all))]
	var sample []judge.GridCase
	var ours []caseResult
	for _, i := range picks {
		sample = append(sample, file.cases[i])
		ours = append(ours, all[i])
	}
	whole := statsOf(all)
	part := statsOf(ours)
	fmt.Printf("| %s | %d | %d | %v | %v | %d | %v |", file.name, len(all), whole.yes, whole, round3(whole.slowest), len(sample), part)

	var stats []caseStats
	var ratios []float64
	for _, p := range baselines {
		theirs := b.runBaseline(p, sample)
		for i, a := range theirs {
			name := fmt.Sprintf("%s, case %d", file.name, picks[i]+1)
			if !a.timedOut && a.yes != ours[i].yes {
				check(fmt.Errorf("%s disagrees on %s:\n%s", p.name, name, caseText(sample[i])))
			}
			if !a.timedOut && a.cpu < ours[i].cpu {
				losses = append(losses, fmt.Sprintf("%s: %s took %v, and we %v\n```\n%s```\n", name, p.name, round3(a.cpu), round3(ours[i].cpu), caseText(sample[i])))
			}
			ratios = append(ratios, a.cpu.Seconds()/ours[i].cpu.Seconds())
		}
		stats = append(stats, statsOf(theirs))
		fmt.Printf(" %v |", statsOf(theirs))
	}
	faster := slices.MinFunc(stats, func(x, y caseStats) int { return int(x.mean - y.mean) })
	fmt.Printf(" %s%.0f× | %.1f× |\n", faster.boundMark(), faster.mean.Seconds()/part.mean.Seconds(), slices.Min(ratios))
	return losses
}

// solveEach gives each case the median of three passes over them all. Repeating
// one case alone would understate its time, as the branch predictor would learn it.
func (b *bench) solveEach(cases []judge.GridCase) []caseResult {
	const passes = 3
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var s solver.Solver
	results := make([]caseResult, len(cases))
	times := make([][passes]time.Duration, len(cases))
	for pass := range passes {
		for i, c := range cases {
			began := cpuTime()
			results[i].yes = must(s.SolveGrid(b.ctx, c.Grid, c.T))
			times[i][pass] = cpuTime() - began
		}
	}
	// Reading the clock is a system call, and costs as much as an easy case.
	clock := median(1001, func(int) time.Duration {
		began := cpuTime()
		return cpuTime() - began
	})
	for i := range results {
		measured := median(passes, func(pass int) time.Duration { return times[i][pass] })
		results[i].cpu = max(measured-clock, time.Nanosecond)
	}
	return results
}

// cpuTime is that of the whole process, so the garbage collector's counts too.
func cpuTime() time.Duration {
	var now unix.Timespec
	check(unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now))
	return time.Duration(now.Nano())
}

// caseStats summarises some results.
type caseStats struct {
	mean, slowest time.Duration
	yes, timeouts int
}

func statsOf(results []caseResult) (t caseStats) {
	var total time.Duration
	for _, a := range results {
		total += a.cpu
		t.slowest = max(t.slowest, a.cpu)
		if a.yes {
			t.yes++
		}
		if a.timedOut {
			t.timeouts++
		}
	}
	t.mean = total / time.Duration(len(results))
	return t
}

// boundMark returns "≥ " if timeouts make the mean a lower bound.
func (t caseStats) boundMark() string {
	if t.timeouts > 0 {
		return "≥ "
	}
	return ""
}

func (t caseStats) String() string {
	if t.timeouts == 0 {
		return round3(t.mean).String()
	}
	return fmt.Sprintf("%s%v (%d timed out)", t.boundMark(), round3(t.mean), t.timeouts)
}
