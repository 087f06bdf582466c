package trial

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"example.com/tempter/internal/answers"
)

const (
	// maxKept is how much of what a program prints is kept, to show.
	maxKept = 4 << 10
	// maxExcess is how much more a program may print once its output is known to be wrong.
	maxExcess = 1 << 20
	// grace is how long a child that has escaped may keep the program's output open.
	grace = 200 * time.Millisecond
)

// A Verdict is what a program gets for a file.
type Verdict string

// The verdicts.
const (
	AC     Verdict = "AC"
	WA     Verdict = "WA"
	TLE    Verdict = "TLE"
	RTE    Verdict = "RTE"
	NotRun Verdict = "SKIPPED" // once the program has used up its time on other files
)

// An Attempt is one run of a program.
type Attempt struct {
	Verdict Verdict
	answers.Mismatch
	Took           time.Duration
	Exit           string // how it ended, for an RTE
	Stdout, Stderr []byte // their starts
}

// A Runner runs a program on an input. An error means that it could not.
type Runner func(ctx context.Context, input io.Reader, key *answers.Key, limit time.Duration) (Attempt, error)

// A Program is a command that reads stdin. It runs with all its user's rights.
type Program struct {
	Args []string
	// OwnsAllChildren says that this process starts no others, so that any child it
	// has after a run is one that the program left behind.
	OwnsAllChildren bool
}

// Run is a [Runner]. It leaves none of the program's processes behind.
func (p Program) Run(ctx context.Context, input io.Reader, key *answers.Key, limit time.Duration) (Attempt, error) {
	output, programsEnd, err := os.Pipe()
	if err != nil {
		return Attempt{}, err
	}
	defer output.Close()
	running, stop := context.WithTimeout(ctx, limit)
	defer stop()
	var stdout, stderr head
	cmd := exec.CommandContext(running, p.Args[0], p.Args[1:]...)
	cmd.Stdin = input
	cmd.Stdout = programsEnd
	cmd.Stderr = &stderr
	cmd.WaitDelay = grace
	kill := confine(cmd, p.OwnsAllChildren)
	start := time.Now()
	err = cmd.Start()
	_ = programsEnd.Close() // the program has its own copy
	if err != nil {
		return Attempt{}, fmt.Errorf("the program cannot start: %w", err)
	}
	judged := make(chan judgement, 1)
	go func() { judged <- judgeOutput(io.TeeReader(output, &stdout), key, stop) }()

	exit := cmd.Wait()
	a := Attempt{Took: time.Since(start)}
	timedOut := errors.Is(running.Err(), context.DeadlineExceeded) && !cmd.ProcessState.Success()
	kill()
	closing := time.AfterFunc(grace, func() { _ = output.Close() })
	defer closing.Stop()
	j := <-judged
	a.Mismatch = j.Mismatch
	a.Stdout = stdout.Bytes()
	a.Stderr = stderr.Bytes()
	switch {
	case j.isEndless:
		a.Verdict = WA
	case timedOut:
		a.Verdict = TLE
	case !cmd.ProcessState.Success():
		a.Verdict = RTE
		a.Exit = exit.Error()
	case j.Case != 0:
		a.Verdict = WA
	default:
		a.Verdict = AC
	}
	return a, ctx.Err()
}

type judgement struct {
	answers.Mismatch
	isEndless bool
}

// judgeOutput reads a program's output to its end, or stops a program that has no end.
func judgeOutput(output io.Reader, key *answers.Key, stop func()) judgement {
	output = untilClosed{output}
	finding, _ := key.Compare(output, 0) // which has no errors
	excess, _ := io.CopyN(io.Discard, output, maxExcess)
	if excess == maxExcess {
		stop()
	}
	return judgement{Mismatch: finding.Mismatch, isEndless: excess == maxExcess}
}

// untilClosed takes any failure of a pipe for its end.
type untilClosed struct{ io.Reader }

func (r untilClosed) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil {
		return n, io.EOF
	}
	return n, nil
}

// A head keeps the start of what is written to it.
type head struct{ kept bytes.Buffer }

func (h *head) Write(p []byte) (int, error) {
	h.kept.Write(p[:min(len(p), maxKept-h.kept.Len())])
	return len(p), nil
}

func (h *head) Bytes() []byte { return h.kept.Bytes() }
