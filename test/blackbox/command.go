// Package blackbox has helpers for tests that see Tempter only as its users do:
// through the built binaries, and the files that they leave in a directory or a
// bucket. Such tests name nothing in internal/, so refactoring does not change them.
//
// Start with [Run] for the command line, and [StartStack] for the Lambda functions.
package blackbox

import (
	"testing"
	"time"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/proctest"
)

// Timeout guards against a hang. It is far longer than any healthy command takes.
const Timeout = time.Minute

// Must ends the test if err is not nil.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// NewCommand returns a command that runs tempter in dir, with dummy AWS credentials
// and no other environment. It builds tempter on first use.
func NewCommand(tb testing.TB, dir string, args ...string) *proctest.Command {
	tb.Helper()
	binary, err := local.BuildCLI(tb.Context(), proctest.ModuleRoot(tb))
	Must(tb, err)
	cmd := proctest.NewCommand(tb, binary, args...)
	cmd.Dir = dir
	cmd.Timeout = Timeout
	cmd.Env = []string{
		"AWS_ACCESS_KEY_ID=test",
		"AWS_SECRET_ACCESS_KEY=test",
		"AWS_EC2_METADATA_DISABLED=true",
		"HOME=" + tb.TempDir(),
	}
	return cmd
}

// Run runs tempter in dir, and waits for it to exit.
func Run(tb testing.TB, dir string, args ...string) proctest.Result {
	tb.Helper()
	return NewCommand(tb, dir, args...).Finish()
}
