package tester

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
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
	// wallLimitFactor is how many time limits a program may take on the clock. It stops
	// one that sleeps, and leaves room for a busy machine.
	wallLimitFactor = 5
	// pollInterval is how often the CPU time of a running program is read.
	pollInterval = 20 * time.Millisecond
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
	WallTime time.Duration
	CPUTime  time.Duration // with that of its children
	Exit     string        // how it ended, for an RTE
	Stdout   []byte        // up to maxOutputKept bytes of its start
	Stderr   []byte        // as much of its start, and of its end
}

// A RunFunc runs a program on an input, with a limit on its CPU time. An error means
// that it could not.
type RunFunc func(ctx context.Context, input io.Reader, key *answers.Key, limit time.Duration) (Execution, error)

// A Program is a command and its arguments. It reads stdin, and runs with all its
// user's rights.
type Program []string

// Run is a [RunFunc]. It ends by killing the processes that the program started. It
// cannot tell those of two programs apart, so run one at a time.
func (p Program) Run(ctx context.Context, input io.Reader, key *answers.Key, limit time.Duration) (Execution, error) {
	output, outputWriter := io.Pipe()
	running, stop := context.WithTimeout(ctx, wallLimitFactor*limit)
	defer stop()
	var stdout, stderr endsBuffer
	cmd := exec.CommandContext(running, p[0], p[1:]...)
	cmd.Stdin = input
	cmd.Stdout = io.MultiWriter(&stdout, outputWriter)
	cmd.Stderr = &stderr
	cmd.WaitDelay = pipeGracePeriod
	killRest := killChildrenOnCancel(cmd)
	start := time.Now()
	err := cmd.Start()
	if err != nil {
		return Execution{}, startError(p[0], err)
	}
	checked := make(chan answers.Comparison, 1)
	go func() { checked <- checkOutput(output, key, stop) }()
	polled := make(chan time.Duration, 1)
	go func() { polled <- stopAtCPULimit(running, limit, stop) }()

	exit := cmd.Wait()
	e := Execution{WallTime: time.Since(start)}
	hitWallLimit := errors.Is(running.Err(), context.DeadlineExceeded) && !cmd.ProcessState.Success()
	stop()
	cpuWhenStopped := <-polled
	e.CPUTime = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	e.CPUTime += killRest()
	e.CPUTime = max(e.CPUTime, cpuWhenStopped)
	_ = outputWriter.Close() // it never fails
	check := <-checked
	e.Mismatch = check.Mismatch
	e.Stdout = stdout.start
	e.Stderr = slices.Concat(stderr.start, stderr.end)
	switch {
	case check.TooLong:
		e.Verdict = WA
	case hitWallLimit || e.CPUTime > limit:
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

// stopAtCPULimit calls stop once the running program has used more CPU time than the
// limit, and returns that time. It returns zero if ctx ends first.
func stopAtCPULimit(ctx context.Context, limit time.Duration, stop func()) time.Duration {
	var used time.Duration
	for used <= limit {
		// One thread cannot pass the limit sooner.
		wait := max(limit-used, pollInterval)
		select {
		case <-ctx.Done():
			return 0
		case <-time.After(wait):
			used = cpuTimeSoFar()
		}
	}
	stop()
	return used
}

// checkOutput compares a program's output with the answers. It calls stop if the
// output goes on for too long after a mismatch, and then sets TooLong.
func checkOutput(output io.ReadCloser, key *answers.Key, stop func()) answers.Comparison {
	defer output.Close()
	c, _ := key.Compare(output) // reading the pipe cannot fail
	if !c.TooLong {
		excess, _ := io.CopyN(io.Discard, output, maxExtraOutput)
		c.TooLong = excess == maxExtraOutput
	}
	if c.TooLong {
		stop()
	}
	return c
}

// An endsBuffer keeps the start and the end of what is written to it. Go and Java print
// the cause of a crash first, and Python prints it last.
type endsBuffer struct{ start, end []byte }

func (b *endsBuffer) Write(p []byte) (int, error) {
	room := min(len(p), maxOutputKept-len(b.start))
	b.start = append(b.start, p[:room]...)
	b.end = append(b.end, p[room:]...)
	b.end = b.end[max(len(b.end)-maxOutputKept, 0):]
	return len(p), nil
}
