package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"example.com/tempter/solver/judge"
)

// baselineLimit is the most CPU time that a baseline gets for one case.
const baselineLimit = 2 * time.Second

// A baseline is a general-purpose solver to compare with. Its script follows the
// protocol of bench/solvers/harness.py.
type baseline struct {
	name, script string
	maxTimeouts  int // after which it skips the rest of a file; 0 for no limit
}

var baselines = []baseline{
	{name: "CP-SAT", script: "bench/solvers/cpsat.py"},
	{name: "Graphillion", script: "bench/solvers/zdd.py", maxTimeouts: 3},
}

// A caseResult is one solver's answer and CPU time for one case.
type caseResult struct {
	yes      bool
	cpu      time.Duration
	timedOut bool // so there is no answer, and cpu is a lower bound
}

// runBaseline returns a result for each case that it tries. A case that times out kills the
// solver's process, so a new one is started for the rest.
func (b *bench) runBaseline(p baseline, cases []judge.GridCase) (results []caseResult) {
	for len(results) < len(cases) {
		cmd := exec.CommandContext(b.ctx, b.python, "-B", p.script, fmt.Sprint(baselineLimit.Seconds()))
		cmd.Stdin = strings.NewReader(caseText(cases[len(results):]...) + terminator)
		cmd.Stderr = os.Stderr
		cmd.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
		output, err := cmd.Output()
		for line := range strings.Lines(string(output)) {
			var word string
			var seconds float64
			must(fmt.Sscan(line, &word, &seconds))
			results = append(results, caseResult{yes: word == "YES", cpu: time.Duration(seconds * 1e9)})
		}
		if isTimeout(err) {
			results = append(results, caseResult{cpu: baselineLimit, timedOut: true})
			if statsOf(results).timeouts == p.maxTimeouts {
				break
			}
			continue
		}
		check(err)
		if len(results) != len(cases) {
			check(fmt.Errorf("%s answered %d of %d cases", p.name, len(results), len(cases)))
		}
	}
	return results
}

func isTimeout(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return false
	}
	status, ok := exit.Sys().(syscall.WaitStatus)
	return ok && status.Signal() == syscall.SIGPROF
}

func caseText(cases ...judge.GridCase) string {
	var text strings.Builder
	for _, c := range cases {
		fmt.Fprintf(&text, "%d %d %d\n%s", c.Grid.Rows, c.Grid.Cols, c.T, c.Grid)
	}
	return text.String()
}
