package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/heavytest"
	"example.com/tempter/test/proctest"
)

// split solves one heavy file in one process, whole in one invocation, and split over one
// worker and over two. Each has one core.
func (b *bench) split() {
	const invocation = 4 * time.Second
	input, output := must(heavytest.New(b.ctx)).Input(20*invocation, b.seed)
	fmt.Printf("%.1f MB, %d cases\n\n", float64(len(input))/1e6, strings.Count(output, "\n"))
	printHeader("How", "Time", "CPU", "Peak memory of a worker", "Invocations")

	path := filepath.Join(b.tempDir, "heavy.in")
	check(os.WriteFile(path, []byte(input), 0o600))
	solve := exec.CommandContext(b.ctx, cli, "solve", path)
	solve.Env = []string{"GOMAXPROCS=1"}
	took := timed(func() { must(solve.Output()) })
	fmt.Printf("| `tempter solve` | %v | %v | | |\n", round3(took), round3(solve.ProcessState.UserTime()+solve.ProcessState.SystemTime()))

	b.solveOnStack("One invocation of 900 s", 900*time.Second, 1, input, output)
	b.solveOnStack("Split, one worker", invocation, 1, input, output)
	b.solveOnStack("Split, two workers", invocation, 2, input, output)
}

func (b *bench) solveOnStack(how string, timeout time.Duration, workers int, input, output string) {
	var logs local.LogBuffer
	s := must(local.Start(b.ctx, local.Options{
		Name:        fmt.Sprintf("split-%.0f-%d", timeout.Seconds(), workers),
		Parameters:  map[string]string{"SolveTimeout": fmt.Sprint(timeout.Seconds())},
		FunctionEnv: []string{"GOMAXPROCS=1"},
		Pollers:     workers,
		Logs:        &logs,
	}))
	defer s.Close()
	took := timed(func() {
		b.put(s.Bucket, "inputs/heavy.in", input)
		check(s.Drain(b.ctx, "SolveQueue"))
	})
	if !b.hasOutput(s.Bucket, "inputs/heavy.in", output) {
		check(errors.New("the heavy file's output is wrong"))
	}
	var cpu time.Duration
	var peak float64
	for _, pid := range s.Functions["SolveFunction"].PIDs() {
		cpu += must(proctest.CPU(pid))
		peak = max(peak, must(proctest.PeakMB(pid)))
	}
	fmt.Printf("| %s | %v | %v | %.0f MB | %d |\n", how, round3(took), round3(cpu), peak, strings.Count(logs.String(), `"outcome"`))
}
