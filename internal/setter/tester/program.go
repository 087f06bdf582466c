package tester

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"example.com/tempter/internal/answers"
)

const (
	// maxOutputKept is how much of what a program prints is kept, to show.
	maxOutputKept = 4 << 10
	// maxExtraOutput is how much more a program may print once its output is known to be wrong.
	maxExtraOutput = 1 << 20
	// pipeGracePeriod is how long a child that outlives the program may keep its output open.
	pipeGracePeriod = 200 * time.Millisecond
)

// A Verdict is what a program gets for a file.
type Verdict string

// The verdicts.
const (
	AC      Verdict = "AC"
	WA      Verdict = "WA"
	TLE     Verdict = "TLE"
	RTE     Verdict = "RTE"
	Skipped Verdict = "SKIPPED" // once the program has used up its time on other files
)

func (v Verdict) isWrong() bool { return v == WA || v == RTE }

// An Execution is one run of a program.
type Execution struct {
	Verdict Verdict
	answers.Mismatch
	Took           time.Duration
	Exit           string // how it ended, for an RTE
	Stdout, Stderr []byte // up to maxOutputKept bytes of each
}

// A RunFunc runs a program on an input. An error means that it could not.
type RunFunc func(ctx context.Context, input io.Reader, key *answers.Key, limit time.Duration) (Execution, error)

// A Program is a command and its arguments. It reads stdin, and runs with all its
// user's rights.
type Program []string

// Run is a [RunFunc]. On Linux it ends by killing every child of this process, so
// the caller must have no others.
func (p Program) Run(ctx context.Context, input io.Reader, key *answers.Key, limit time.Duration) (Execution, error) {
	output, outputWriter := io.Pipe()
	running, stop := context.WithTimeout(ctx, limit)
	defer stop()
	var stdout, stderr prefixBuffer
	cmd := exec.CommandContext(running, p[0], p[1:]...)
	cmd.Stdin = input
	cmd.Stdout = io.MultiWriter(&stdout, outputWriter)
	cmd.Stderr = &stderr
	cmd.WaitDelay = pipeGracePeriod
	killRest := killChildrenOnCancel(cmd)
	start := time.Now()
	err := cmd.Start()
	if err != nil {
		return Execution{}, fmt.Errorf("the program cannot start: %w", err)
	}
	checked := make(chan outputCheck, 1)
	go func() { checked <- checkOutput(output, key, stop) }()

	exit := cmd.Wait()
	e := Execution{Took: time.Since(start)}
	timedOut := errors.Is(running.Err(), context.DeadlineExceeded) && !cmd.ProcessState.Success()
	killRest()
	_ = outputWriter.Close() // it never fails
	check := <-checked
	e.Mismatch = check.Mismatch
	e.Stdout = stdout.kept
	e.Stderr = stderr.kept
	switch {
	case check.isEndless:
		e.Verdict = WA
	case timedOut:
		e.Verdict = TLE
	case !cmd.ProcessState.Success():
		e.Verdict = RTE
		e.Exit = exit.Error()
	case check.Case != 0:
		e.Verdict = WA
	default:
		e.Verdict = AC
	}
	return e, ctx.Err()
}

type outputCheck struct {
	answers.Mismatch
	isEndless bool
}

// checkOutput compares a program's output with the answers. It calls stop if the
// output goes on for too long after a mismatch.
func checkOutput(output io.ReadCloser, key *answers.Key, stop func()) outputCheck {
	defer output.Close()
	mismatch, _ := key.FirstMismatch(output) // reading the pipe cannot fail
	excess, _ := io.CopyN(io.Discard, output, maxExtraOutput)
	if excess == maxExtraOutput {
		stop()
	}
	return outputCheck{Mismatch: mismatch, isEndless: excess == maxExtraOutput}
}

// A prefixBuffer keeps the start of what is written to it.
type prefixBuffer struct{ kept []byte }

func (b *prefixBuffer) Write(p []byte) (int, error) {
	b.kept = append(b.kept, p[:min(len(p), maxOutputKept-len(b.kept))]...)
	return len(p), nil
}
