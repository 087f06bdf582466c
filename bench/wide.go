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

// wide times us and the peer solvers on mazes past 8×8, by CPU time on one core.
func (b *bench) wide() {
	var files []mazeFile
	if b.mazes == "" {
		files = b.freshMazes()
	} else {
		files = readMazes(b.mazes)
	}
	columns := []string{"File", "Cases", "YES", "A case", "The slowest", "Sample", "A case of it"}
	for _, p := range peerSolvers {
		columns = append(columns, p.name)
	}
	heading(append(columns, "Against the faster", "The closest case")...)
	var losses []string
	for _, file := range files {
		if len(file.cases) > 0 {
			losses = append(losses, b.race(file)...)
		}
	}
	fmt.Printf("\nThe peers solve only the sample, and get %v for a case. One that runs out counts as that, so ≥ marks a lower bound.\n", peerLimit)
	fmt.Println("No time includes starting or reading. Each answer that a peer gave agrees with ours.")
	fmt.Printf("\nCases in which a peer was faster: %d\n", len(losses))
	for _, loss := range losses {
		fmt.Print("\n", loss)
	}
}

// race prints a file's row, and describes each case that we lose.
func (b *bench) race(file mazeFile) (losses []string) {
	all := b.solveEach(file.cases)
	picks := rand.New(rand.NewPCG(b.seed, 0)).Perm(len(all))[:min(b.sample, len(all))]
	var sample []judge.GridCase
	var ours []attempt
	for _, i := range picks {
		sample = append(sample, file.cases[i])
		ours = append(ours, all[i])
	}
	whole := tallyOf(all)
	part := tallyOf(ours)
	fmt.Printf("| %s | %d | %d | %v | %v | %d | %v |", file.name, len(all), whole.yes, whole, short(whole.slowest), len(sample), part)

	var tallies []tally
	var ratios []float64
	for _, p := range peerSolvers {
		theirs := b.askPeer(p, sample)
		for i, a := range theirs {
			name := fmt.Sprintf("%s, case %d", file.name, picks[i]+1)
			if !a.timedOut && a.yes != ours[i].yes {
				check(fmt.Errorf("%s disagrees on %s:\n%s", p.name, name, caseText(sample[i])))
			}
			if !a.timedOut && a.cpu < ours[i].cpu {
				losses = append(losses, fmt.Sprintf("%s: %s took %v, and we %v\n```\n%s```\n", name, p.name, short(a.cpu), short(ours[i].cpu), caseText(sample[i])))
			}
			ratios = append(ratios, a.cpu.Seconds()/ours[i].cpu.Seconds())
		}
		tallies = append(tallies, tallyOf(theirs))
		fmt.Printf(" %v |", tallyOf(theirs))
	}
	faster := slices.MinFunc(tallies, func(x, y tally) int { return int(x.mean - y.mean) })
	fmt.Printf(" %s%.0f× | %.1f× |\n", faster.boundMark(), faster.mean.Seconds()/part.mean.Seconds(), slices.Min(ratios))
	return losses
}

// solveEach gives each case the median of three passes over them all. Repeating
// one case alone would flatter us, as the processor would learn its branches.
func (b *bench) solveEach(cases []judge.GridCase) []attempt {
	const passes = 3
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var s solver.Solver
	attempts := make([]attempt, len(cases))
	times := make([][passes]time.Duration, len(cases))
	for pass := range passes {
		for i, c := range cases {
			began := cpuTime()
			attempts[i].yes = must(s.SolveGrid(b.ctx, c.Grid, c.T))
			times[i][pass] = cpuTime() - began
		}
	}
	// Reading the clock is a system call, and costs as much as an easy case.
	clock := median(1001, func(int) time.Duration {
		began := cpuTime()
		return cpuTime() - began
	})
	for i := range attempts {
		measured := median(passes, func(pass int) time.Duration { return times[i][pass] })
		attempts[i].cpu = max(measured-clock, time.Nanosecond)
	}
	return attempts
}

// cpuTime is that of the whole process, so the garbage collector's counts too.
func cpuTime() time.Duration {
	var now unix.Timespec
	check(unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now))
	return time.Duration(now.Nano())
}

// A tally sums up some attempts.
type tally struct {
	mean, slowest time.Duration
	yes, timeouts int
}

func tallyOf(attempts []attempt) (t tally) {
	var total time.Duration
	for _, a := range attempts {
		total += a.cpu
		t.slowest = max(t.slowest, a.cpu)
		if a.yes {
			t.yes++
		}
		if a.timedOut {
			t.timeouts++
		}
	}
	t.mean = total / time.Duration(len(attempts))
	return t
}

func (t tally) boundMark() string {
	if t.timeouts > 0 {
		return "≥ "
	}
	return ""
}

func (t tally) String() string {
	if t.timeouts == 0 {
		return short(t.mean).String()
	}
	return fmt.Sprintf("%s%v (%d ran out)", t.boundMark(), short(t.mean), t.timeouts)
}
