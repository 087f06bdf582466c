package main

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/tempter/test/archivetest"
)

// TestMain lets the scripts run this test binary as tempter, so that the code they
// run counts in coverage.
func TestMain(m *testing.M) {
	version = "v1.2.3"
	testscript.Main(m, map[string]func(){"tempter": main})
}

// TestScripts drives the command line through testdata/*.txtar. Commands that
// need a bucket are tested in test/e2e.
func TestScripts(t *testing.T) {
	// Under nohup SIGHUP is ignored, and the scripts' programs would inherit that.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("AWS_EC2_METADATA_DISABLED", "true")
			return os.CopyFS(filepath.Join(env.WorkDir, "examples"), os.DirFS("../../examples"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "zip": zipFiles, "gzip": gzipFile, "await": await},
	})
}

// exits is the script command `exits CODE PROGRAM ARG…`: exec, with an exact exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Check(err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, want %s", code, args[0])
	}
}

// zipFiles is the script command `zip ZIP MEMBER FILE [MEMBER FILE]…`.
func zipFiles(ts *testscript.TestScript, _ bool, args []string) {
	for i := 2; i < len(args); i += 2 {
		args[i] = ts.ReadFile(args[i])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(archivetest.Zip(args[1:]...)), 0o600))
}

// gzipFile is the script command `gzip TO FROM`.
func gzipFile(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(archivetest.Gzip(ts.ReadFile(args[1]))), 0o600))
}

// await is the script command `await PATTERN`, which waits for a file to exist.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for range 3000 {
		found, err := filepath.Glob(ts.MkAbs(args[0]))
		ts.Check(err)
		if found != nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	ts.Fatalf("timed out waiting for %s", args[0])
}
