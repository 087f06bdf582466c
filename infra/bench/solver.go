package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"example.com/tempter/internal/gen"
)

// A kind of file has cases enough for the slow solvers, repeated for ours until
// start-up does not count.
type kind struct {
	name           string
	cases, repeats int
}

var kinds = []kind{{"uniform", 200_000, 40}, {"contest", 50_000, 80}, {"tight", 4000, 400}, {"traps", 4000, 600}, {"worst6", 100, 500}, {"worst8", 100, 20}}

func (b *bench) solver() {
	worst := must(exec.CommandContext(b.ctx, "go", "test", "./solver", "-run", "^$", "-bench", "WorstCase", "-args", "-save", b.scratch, "-seed", fmt.Sprint(b.seed)).Output())
	heading("File", "A case", "MB/s", fmt.Sprintf("On %d cores", runtime.NumCPU()), "Textbook", "Peer")
	for _, k := range kinds {
		b.solveKind(k)
	}
	fmt.Println("\nThe hardest single cases found:")
	for line := range strings.Lines(string(worst)) {
		if strings.HasPrefix(line, "Benchmark") {
			fields := strings.Fields(line)
			fmt.Println("-", fields[0], strings.Join(fields[2:], " "))
		}
	}
}

func (b *bench) solveKind(k kind) {
	small, large := filepath.Join(b.scratch, k.name+".in"), filepath.Join(b.scratch, "large.in")
	var input string
	if strings.HasPrefix(k.name, "worst") {
		input = strings.TrimSuffix(string(must(os.ReadFile(small))), terminator)
	} else {
		input, _ = b.generate(gen.Difficulty(k.name), k.cases, 0)
	}
	check(os.WriteFile(small, []byte(input+terminator), 0o600))
	check(os.WriteFile(large, []byte(strings.Repeat(input, k.repeats)+terminator), 0o600))

	cpu, oneCore, allCores := time.Hour, time.Hour, time.Hour
	for range 5 {
		used, took := b.run(large, nil, 1, cli, "solve")
		_, tookOnAll := b.run(large, nil, runtime.NumCPU(), cli, "solve")
		cpu, oneCore, allCores = min(cpu, used), min(oneCore, took), min(allCores, tookOnAll)
	}
	each := cpu.Seconds() / float64(k.cases*k.repeats)
	var ours strings.Builder
	b.run(small, &ours, 1, cli, "solve")
	against := func(program ...string) string {
		if program[0] == "" || k.name == "worst8" { // a plain search would not finish
			return "–"
		}
		var theirs strings.Builder
		if b.run(small, &theirs, 1, program...); theirs.String() != ours.String() {
			check(fmt.Errorf("%s disagrees on %s", program[0], k.name))
		}
		first, _ := b.run(small, nil, 1, program...)
		second, _ := b.run(small, nil, 1, program...)
		used := min(first, second) / time.Duration(k.cases)
		return fmt.Sprintf("%v, %.0f×", short(used), used.Seconds()/each)
	}
	fmt.Printf("| %s | %v | %.1f | %.2f× | %s | %s |\n", k.name, short(time.Duration(each*1e9)), float64(len(input))/float64(k.cases)/each/1e6,
		oneCore.Seconds()/allCores.Seconds(), against(must(os.Executable()), "-textbook"), against(b.peer))
}

// run returns the CPU time and the wall time of a whole process.
func (b *bench) run(input string, output io.Writer, cores int, program ...string) (cpu, wall time.Duration) {
	file := must(os.Open(input))
	defer file.Close()
	cmd := exec.CommandContext(b.ctx, program[0], program[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = file, output, os.Stderr
	cmd.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", cores))
	wall = timed(func() { check(cmd.Run()) })
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), wall
}

func (b *bench) stream() {
	contest, _ := b.generate(gen.Contest, 50_000, 0)
	heading("Input, through a pipe", "Time", "Peak memory")
	for _, c := range []struct {
		name, block string
		bytes       int
	}{
		{"one case", "1 2 1\nSD\n", 1},
		{"contest, 100 MB", contest, 100e6},
		{"contest, 1 GB", contest, 1e9},
		{"contest on one line, 1 GB", strings.ReplaceAll(contest, "\n", ""), 1e9},
		{"blank lines, 1 GB", strings.Repeat("\n", 1e6), 1e9},
	} {
		cmd := exec.CommandContext(b.ctx, cli, "solve")
		pipe := must(cmd.StdinPipe())
		memory := "–"
		took := timed(func() {
			check(cmd.Start())
			for sent := 0; sent < c.bytes; sent += len(c.block) {
				must(io.WriteString(pipe, c.block))
			}
			if must(io.WriteString(pipe, terminator)); c.bytes > 1 {
				memory = fmt.Sprintf("%.0f MB", peakMB(cmd.Process.Pid))
			}
			check(pipe.Close())
			check(cmd.Wait())
		})
		fmt.Printf("| %s | %v | %s |\n", c.name, short(took), memory)
	}
}
