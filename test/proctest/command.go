// Package proctest runs other programs for tests and benchmarks. Start with
// [NewCommand] for a program that exits, and [StartServer] for one that keeps running.
package proctest

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// A Command is an [exec.Cmd] that captures its output. Its fields may be changed
// before it starts.
type Command struct {
	*exec.Cmd
	// Timeout, unless it is zero, is how long [Command.Finish] waits before it kills
	// the program and fails the test.
	Timeout time.Duration

	tb     testing.TB
	stdout strings.Builder
	stderr strings.Builder
}

// NewCommand returns a command that is killed if it outlives the test.
func NewCommand(tb testing.TB, program string, args ...string) *Command {
	tb.Helper()
	c := &Command{Cmd: exec.CommandContext(tb.Context(), program, args...), tb: tb}
	c.Stdout = &c.stdout
	c.Stderr = &c.stderr
	return c
}

// Finish starts the command if it has not started, and waits for it to exit.
func (c *Command) Finish() Result {
	c.tb.Helper()
	if c.Process == nil {
		err := c.Start()
		if err != nil {
			c.tb.Fatal(err)
		}
	}
	if c.Timeout > 0 {
		timer := time.AfterFunc(c.Timeout, func() { _ = c.Process.Kill() })
		defer c.failIfTimedOut(timer)
	}
	err := c.Wait()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		c.tb.Fatal(err)
	}
	return Result{Stdout: c.stdout.String(), Stderr: c.stderr.String(), Code: c.ProcessState.ExitCode()}
}

func (c *Command) failIfTimedOut(timer *time.Timer) {
	c.tb.Helper()
	inTime := timer.Stop()
	if !inTime {
		c.tb.Fatalf("%q hung, and was killed after %v", c.Args, c.Timeout)
	}
}

// Output runs a program that must succeed, and returns its standard output.
func Output(tb testing.TB, program string, args ...string) string {
	tb.Helper()
	result := NewCommand(tb, program, args...).Finish()
	result.WantCode(tb, 0)
	return result.Stdout
}

var goModPath = sync.OnceValues(func() ([]byte, error) {
	return exec.CommandContext(context.Background(), "go", "env", "GOMOD").Output()
})

// ModuleRoot returns the directory that holds go.mod and the Makefile.
func ModuleRoot(tb testing.TB) string {
	tb.Helper()
	path, err := goModPath()
	if err != nil {
		tb.Fatal(err)
	}
	return filepath.Dir(strings.TrimSpace(string(path)))
}

// Make returns a command that runs the project's Makefile without echoing recipes.
func Make(tb testing.TB, args ...string) *Command {
	tb.Helper()
	c := NewCommand(tb, "make", append([]string{"--silent", "--no-print-directory"}, args...)...)
	c.Dir = ModuleRoot(tb)
	return c
}

// A Result is what a command printed, and its exit code.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// WantCode ends the test unless the command exited with code.
func (r Result) WantCode(tb testing.TB, code int) {
	tb.Helper()
	if r.Code != code {
		tb.Fatalf("exit code %d, want %d\nstdout: %.3000q\nstderr: %.3000q", r.Code, code, r.Stdout, r.Stderr)
	}
}

// WantStdout fails the test unless the standard output is exactly want.
func (r Result) WantStdout(tb testing.TB, want string) {
	tb.Helper()
	if r.Stdout != want {
		tb.Errorf("stdout is %q, want %q", r.Stdout, want)
	}
}

// WantInStdout fails the test unless the standard output contains want.
func (r Result) WantInStdout(tb testing.TB, want string) {
	tb.Helper()
	if !strings.Contains(r.Stdout, want) {
		tb.Errorf("stdout is %q, want it to contain %q", r.Stdout, want)
	}
}

// WantInStderr fails the test unless the standard error contains want.
func (r Result) WantInStderr(tb testing.TB, want string) {
	tb.Helper()
	if !strings.Contains(r.Stderr, want) {
		tb.Errorf("stderr is %q, want it to contain %q", r.Stderr, want)
	}
}
