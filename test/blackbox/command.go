// Package blackbox is the rig for tests that know Tempter only as its users do:
// by the built binaries, and by what they leave in a folder or a bucket. It
// imports nothing from internal/, so such tests outlive any reshaping there.
package blackbox

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// Root is the project's folder, as seen from a package directly under test/.
const Root = "../.."

// Patience is the hang guard: far longer than any healthy command takes.
const Patience = time.Minute

// buildFolder holds the command line while [Main] runs.
var buildFolder string

// Main runs a package's tests. Call it from TestMain.
func Main(m *testing.M) {
	folder, err := os.MkdirTemp("", "tempter-blackbox")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	buildFolder = folder
	m.Run()
}

var build = sync.OnceValue(func() error {
	cmd := exec.CommandContext(context.Background(), "make", "-C", Root, "build", "ARTIFACTS_DIR="+buildFolder)
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("make build: %w\n%s", err, output)
	}
	return nil
})

// Must ends the test if the rig itself has failed.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A Command is one call of the command line. Its Cmd may be adjusted before it starts.
type Command struct {
	*exec.Cmd
	tb     testing.TB
	guard  context.Context
	stdout strings.Builder
	stderr strings.Builder
}

// NewCommand prepares tempter to run in dir, with dummy credentials only.
func NewCommand(tb testing.TB, dir string, args ...string) *Command {
	tb.Helper()
	Must(tb, build())
	guard, cancel := context.WithTimeout(tb.Context(), Patience)
	tb.Cleanup(cancel)
	c := &Command{tb: tb, guard: guard}
	c.Cmd = exec.CommandContext(guard, filepath.Join(buildFolder, "tempter"), args...)
	c.Dir = dir
	c.Stdout = &c.stdout
	c.Stderr = &c.stderr
	c.Env = []string{
		"AWS_ACCESS_KEY_ID=test",
		"AWS_SECRET_ACCESS_KEY=test",
		"AWS_EC2_METADATA_DISABLED=true",
		"HOME=" + tb.TempDir(),
	}
	return c
}

// Finish starts the command if need be, and waits for its end.
func (c *Command) Finish() Outcome {
	c.tb.Helper()
	if c.Process == nil {
		Must(c.tb, c.Start())
	}
	err := c.Wait()
	if c.guard.Err() != nil {
		c.tb.Fatalf("%q hung, and was killed after %v", c.Args[1:], Patience)
	}
	if !errors.As(err, new(*exec.ExitError)) {
		Must(c.tb, err)
	}
	return Outcome{Stdout: c.stdout.String(), Stderr: c.stderr.String(), Code: c.ProcessState.ExitCode()}
}

// Run runs tempter in dir.
func Run(tb testing.TB, dir string, args ...string) Outcome {
	tb.Helper()
	return NewCommand(tb, dir, args...).Finish()
}

// An Outcome is what a command printed, and its exit code.
type Outcome struct {
	Stdout, Stderr string
	Code           int
}

// WantCode ends the test unless the command exited with code.
func (o Outcome) WantCode(tb testing.TB, code int) {
	tb.Helper()
	if o.Code != code {
		tb.Fatalf("exit code %d, want %d\nstdout: %.600q\nstderr: %.600q", o.Code, code, o.Stdout, o.Stderr)
	}
}
