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

// peerLimit is the most CPU time that a peer gets for one case.
const peerLimit = 2 * time.Second

// A peerSolver is a program that keeps to bench/solvers/harness.py.
type peerSolver struct{ name, script string }

var peerSolvers = []peerSolver{
	{name: "CP-SAT", script: "bench/solvers/cpsat.py"},
	{name: "Graphillion", script: "bench/solvers/zdd.py"},
}

// An attempt is what one solver made of one case.
type attempt struct {
	yes      bool
	cpu      time.Duration
	timedOut bool // so there is no answer, and cpu is a lower bound
}

// askPeer returns an attempt for each case. A case that times out ends the peer's
// process, so another takes the rest.
func (b *bench) askPeer(p peerSolver, cases []judge.GridCase) (attempts []attempt) {
	for len(attempts) < len(cases) {
		cmd := exec.CommandContext(b.ctx, b.python, "-B", p.script, fmt.Sprint(peerLimit.Seconds()))
		cmd.Stdin = strings.NewReader(caseText(cases[len(attempts):]...) + terminator)
		cmd.Stderr = os.Stderr
		cmd.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
		output, err := cmd.Output()
		for line := range strings.Lines(string(output)) {
			var word string
			var seconds float64
			must(fmt.Sscan(line, &word, &seconds))
			attempts = append(attempts, attempt{yes: word == "YES", cpu: time.Duration(seconds * 1e9)})
		}
		if isTimeout(err) {
			attempts = append(attempts, attempt{cpu: peerLimit, timedOut: true})
			continue
		}
		check(err)
		if len(attempts) != len(cases) {
			check(fmt.Errorf("%s answered %d of %d cases", p.name, len(attempts), len(cases)))
		}
	}
	return attempts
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
