package proctest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// CopyProject returns a copy of what the SAM CLI needs, so that a later `sam deploy`
// cannot mistake a test's build for the user's own.
func CopyProject(tb testing.TB) string {
	tb.Helper()
	project := filepath.Join(tb.TempDir(), "the project") // a user's path may have a space too
	check(tb, os.Mkdir(project, 0o700))
	cp := NewCommand(tb, "cp", "-R", "functions", "internal", "solver", "infra", "events",
		"Makefile", "template.yaml", "samconfig.toml", "go.mod", "go.sum", project)
	cp.Dir = ModuleRoot(tb)
	cp.Finish().WantCode(tb, 0)
	return project
}

// SAMEnvironment returns an environment for the SAM CLI that has no AWS profile or
// credentials, but has Go's caches and the settings of Docker and SAM.
func SAMEnvironment(tb testing.TB) []string {
	tb.Helper()
	// A recent lastVersionCheck keeps SAM from asking the internet for a newer version.
	settings := tb.TempDir()
	metadata := fmt.Appendf(nil, `{"lastVersionCheck": %d.0}`, time.Now().Unix())
	check(tb, os.WriteFile(filepath.Join(settings, "metadata.json"), metadata, 0o600))
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "AWS_") })
	return append(env,
		"__SAM_CLI_APP_DIR="+settings,
		"SAM_CLI_TELEMETRY=0",
		"AWS_CONFIG_FILE="+os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE="+os.DevNull,
		"AWS_DEFAULT_REGION=us-east-1",
		"AWS_EC2_METADATA_DISABLED=true",
	)
}

// MakeLocal runs `make local` until stop is called or the test ends, and returns the
// address that it prints.
func MakeLocal(tb testing.TB, args ...string) (address string, stop func()) {
	tb.Helper()
	cmd := Make(tb, append([]string{"local"}, args...)...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	output, input, err := os.Pipe()
	check(tb, err)
	cmd.Stdout = input
	cmd.Stderr = input
	check(tb, cmd.Start())
	check(tb, input.Close())

	var printed strings.Builder
	var match []string
	lines := bufio.NewScanner(output)
	for match == nil && lines.Scan() {
		fmt.Fprintln(&printed, lines.Text())
		match = regexp.MustCompile(`up at http://(127.0.0.1:\d+)`).FindStringSubmatch(lines.Text())
	}
	var reader sync.WaitGroup
	reader.Go(func() { _, _ = io.Copy(io.Discard, output) })
	stop = sync.OnceFunc(func() {
		_ = cmd.Cancel() // it may have exited already
		reader.Wait()    // until every process that shares the pipe has exited
		_ = cmd.Wait()
		_ = output.Close()
	})
	tb.Cleanup(stop)
	if match == nil {
		tb.Fatalf("make local never printed its address:\n%s", printed.String())
	}
	return match[1], stop
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
