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

	"example.com/tempter/internal/setter/gen"
	"example.com/tempter/test/proctest"
)

// A workload is one kind of file. The slow solvers get its cases once. Ours gets
// them repeated, so that its start-up time does not count.
type workload struct {
	name           string
	cases, repeats int
}

var workloads = []workload{
	{name: "uniform", cases: 200_000, repeats: 40},
	{name: "contest", cases: 50_000, repeats: 80},
	{name: "tight", cases: 4000, repeats: 400},
	{name: "traps", cases: 4000, repeats: 600},
	{name: "worst6", cases: 100, repeats: 500},
	{name: "worst8", cases: 100, repeats: 20},
}

// solver compares `tempter solve` with the textbook solver and -peer, on mazes up to 8×8.
func (b *bench) solver() {
	// This also writes worst6.in and worst8.in into the temporary directory.
	worst := b.findWorst("worst[68]")
	printHeader("File", "A case", "MB/s", fmt.Sprintf("On %d cores", runtime.NumCPU()), "Textbook", "Peer")
	for _, w := range workloads {
		b.solveWorkload(w)
	}
	fmt.Print("\nThe hardest single cases found:\n", worst)
}

// findWorst runs the solver's hill-climbing benchmark for the sizes that match a pattern, and returns its results as a list.
func (b *bench) findWorst(sizes string, flags ...string) string {
	climb := exec.CommandContext(b.ctx, "go", "test", "./solver", "-run", "^$", "-bench", "Climb/"+sizes, "-timeout", "0",
		"-args", "-save", b.tempDir, "-seed", fmt.Sprint(b.seed))
	climb.Args = append(climb.Args, flags...)
	var list strings.Builder
	for line := range strings.Lines(string(must(climb.Output()))) {
		if strings.HasPrefix(line, "Benchmark") {
			fields := strings.Fields(line)
			fmt.Fprintln(&list, "-", fields[0], strings.Join(fields[2:], " "))
		}
	}
	return list.String()
}

// climb prints the hardest 12×12 and 16×16 cases that hill-climbing finds, and compares
// the hardest of each climb with the baselines.
func (b *bench) climb() {
	fmt.Println(b.findWorst("worst1", "-climb-for", b.climbFor.String()))
	var files []mazeFile
	for _, name := range []string{"worst12", "worst16"} {
		files = append(files, mazeFile{name: name, cases: readCases(filepath.Join(b.tempDir, name+".in"))})
	}
	b.compareOnFiles(files)
}

// solveWorkload prints one row of the solver's table.
func (b *bench) solveWorkload(w workload) {
	small := filepath.Join(b.tempDir, w.name+".in")
	large := filepath.Join(b.tempDir, "large.in")
	var input string
	if strings.HasPrefix(w.name, "worst") {
		input = strings.TrimSuffix(string(must(os.ReadFile(small))), terminator)
	} else {
		input, _ = b.generate(gen.Difficulty(w.name), w.cases, 0)
	}
	check(os.WriteFile(small, []byte(input+terminator), 0o600))
	check(os.WriteFile(large, []byte(strings.Repeat(input, w.repeats)+terminator), 0o600))

	// Each time is the best of five.
	cpu := time.Hour
	oneCore := time.Hour
	allCores := time.Hour
	for range 5 {
		used, took := b.runProcess(large, nil, 1, cli, "solve")
		_, tookOnAll := b.runProcess(large, nil, runtime.NumCPU(), cli, "solve")
		cpu = min(cpu, used)
		oneCore = min(oneCore, took)
		allCores = min(allCores, tookOnAll)
	}
	each := cpu.Seconds() / float64(w.cases*w.repeats)
	var ours strings.Builder
	b.runProcess(small, &ours, 1, cli, "solve")
	compareWith := func(program ...string) string {
		if program[0] == "" || w.name == "worst8" { // a plain search would not finish
			return "–"
		}
		var theirs strings.Builder
		b.runProcess(small, &theirs, 1, program...)
		if theirs.String() != ours.String() {
			check(fmt.Errorf("%s disagrees on %s", program[0], w.name))
		}
		first, _ := b.runProcess(small, nil, 1, program...)
		second, _ := b.runProcess(small, nil, 1, program...)
		used := min(first, second) / time.Duration(w.cases)
		return fmt.Sprintf("%v, %.0f×", round3(used), used.Seconds()/each)
	}
	megabytesPerSecond := float64(len(input)) / float64(w.cases) / each / 1e6
	speedUp := oneCore.Seconds() / allCores.Seconds()
	byTextbook := compareWith(must(os.Executable()), "-textbook")
	byPeer := compareWith(b.peer)
	fmt.Printf("| %s | %v | %.1f | %.2f× | %s | %s |\n",
		w.name, round3(time.Duration(each*1e9)), megabytesPerSecond, speedUp, byTextbook, byPeer)
}

// runProcess returns the CPU time and the wall time of a whole process.
func (b *bench) runProcess(input string, output io.Writer, cores int, program ...string) (cpu, wall time.Duration) {
	file := must(os.Open(input))
	defer file.Close()
	cmd := exec.CommandContext(b.ctx, program[0], program[1:]...)
	cmd.Stdin = file
	cmd.Stdout = output
	cmd.Stderr = os.Stderr
	cmd.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", cores))
	wall = timed(func() { check(cmd.Run()) })
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), wall
}

// stream measures the time and memory of solving large inputs from a pipe.
func (b *bench) stream() {
	contest, _ := b.generate(gen.Contest, 50_000, 0)
	printHeader("Input, through a pipe", "Time", "Peak memory")
	for _, c := range []struct {
		name, block string
		bytes       int
	}{
		{name: "one case", block: "1 2 1\nSD\n", bytes: 1},
		{name: "contest, 100 MB", block: contest, bytes: 100e6},
		{name: "contest, 1 GB", block: contest, bytes: 1e9},
		{name: "contest on one line, 1 GB", block: strings.ReplaceAll(contest, "\n", ""), bytes: 1e9},
		{name: "blank lines, 1 GB", block: strings.Repeat("\n", 1e6), bytes: 1e9},
	} {
		cmd := exec.CommandContext(b.ctx, cli, "solve")
		pipe := must(cmd.StdinPipe())
		memory := "–"
		took := timed(func() {
			check(cmd.Start())
			for sent := 0; sent < c.bytes; sent += len(c.block) {
				must(io.WriteString(pipe, c.block))
			}
			must(io.WriteString(pipe, terminator))
			if c.bytes > 1 {
				memory = fmt.Sprintf("%.0f MB", must(proctest.PeakMB(cmd.Process.Pid)))
			}
			check(pipe.Close())
			check(cmd.Wait())
		})
		fmt.Printf("| %s | %v | %s |\n", c.name, round3(took), memory)
	}
}
