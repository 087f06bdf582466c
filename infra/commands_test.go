package infra_test

import (
	"bufio"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/store"
	"example.com/tempter/internal/store/storetest"
)

func outcome(t *testing.T, cmd *exec.Cmd) (stdout, stderr string, code int) {
	t.Helper()
	var out, messages strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr = "..", &out, &messages
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return out.String(), messages.String(), cmd.ProcessState.ExitCode()
}

func makeCommand(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "make", append([]string{"-s", "--no-print-directory"}, args...)...)
	cmd.Dir = ".."
	return cmd
}

var buildCLI sync.Once

func tempter(t *testing.T, s *local.Stack, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	buildCLI.Do(func() {
		if _, stderr, code := outcome(t, makeCommand(t, "build")); code != 0 {
			t.Fatal(stderr)
		}
	})
	cmd := exec.CommandContext(t.Context(), "bin/tempter", append(args, "--endpoint-url", s.URL)...)
	cmd.Env = []string{"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true", "HOME=" + t.TempDir()}
	return outcome(t, cmd)
}

func TestSubmit(t *testing.T) {
	s, _ := start(t, local.Options{})
	folder := t.TempDir()
	dir, file := store.NewDir(folder), filepath.Join(folder, "a.in")
	for _, c := range []struct {
		content, stdout, stderr string
		code                    int
	}{
		{storetest.No, "NO\n", "", 0},
		{storetest.Unended, "YES\n", "inputs/a.in:3:1: warning", 0},
		{storetest.Bad, "", "inputs/a.in:2:2: case 1", 1},
		{storetest.Yes, "YES\n", "", 0},
	} {
		storetest.Write(t, dir, "a.in", c.content)
		if stdout, stderr, code := tempter(t, s, "submit", file, "--bucket", s.Name); stdout != c.stdout || !strings.HasPrefix(stderr, c.stderr) || code != c.code {
			t.Errorf("%q: got %q, %q and %d", c.content, stdout, stderr, code)
		}
	}

	storetest.Write(t, dir, "p.zip", storetest.Zip("good.in", storetest.No, "bad.in", storetest.Bad))
	_, stderr, code := tempter(t, s, "submit", file, filepath.Join(folder, "p.zip"), "--bucket", s.Name, "--prefix", "inputs/w", "-o", filepath.Join(folder, "out"))
	if saved, _ := store.Keys(t.Context(), dir, "out/"); code != 1 || !strings.Contains(stderr, "inputs/w/p.zip/bad.in") || !slices.Equal(saved, []string{"out/.tempter-written", "out/a.out", "out/p.zip", "out/p.zip.err"}) {
		t.Errorf("several: saved %v, with %q and %d", saved, stderr, code)
	}
	if _, stderr, code := tempter(t, s, "submit", file, "--bucket", "missing"); code != 2 || stderr != "tempter: write s3://missing/inputs/a.in: there is no such bucket\n" {
		t.Errorf("a missing bucket: %q and %d", stderr, code)
	}
}

func TestSubmitWhileNothingSolves(t *testing.T) {
	s, _ := start(t, local.Options{Idle: true})
	storetest.Write(t, s.Bucket, "inputs/sample.in", storetest.Yes)
	for _, solved := range []string{"an older upload", "this content"} {
		if _, err := s.Functions["SolveFunction"].Invoke(t.Context(), local.PutEvent(s.Name, "inputs/sample.in")); err != nil {
			t.Fatal(err)
		}
		timeout := map[string]string{"an older upload": "200ms", "this content": "1m"}[solved]
		stdout, stderr, code := tempter(t, s, "submit", "examples/sample.in", "--bucket", s.Name, "--timeout", timeout)
		if solved == "this content" && stdout != "NO\nYES\n" || solved != "this content" && (stdout != "" || code != 2 || !strings.Contains(stderr, "dead-letter queue")) {
			t.Errorf("with the result of %s: got %q, %q and %d", solved, stdout, stderr, code)
		}
	}
}

func TestMakeRun(t *testing.T) {
	if stdout, stderr, code := outcome(t, makeCommand(t, "run", "FILE=events/bucket/inputs/week 1/a+b.in")); stdout != "NO\nYES\nYES\n" || code != 0 {
		t.Errorf("got %q, %q and %d", stdout, stderr, code)
	}
	if stdout, stderr, code := outcome(t, makeCommand(t, "run", "FILE=events/bucket/inputs/bad.in")); stdout != "" || !strings.HasPrefix(stderr, badInputErr) || code == 0 {
		t.Errorf("a bad file: got %q, %q and %d", stdout, stderr, code)
	}
	if stdout, stderr, code := outcome(t, makeCommand(t, "run-grading")); !strings.Contains(stdout, "\nstudent2,3,5,AC,AC,WA,WA,AC,JE\r\n") || code != 0 {
		t.Errorf("grading: got %q, %q and %d", stdout, stderr, code)
	}
}

func TestMakeLocalStopsOnSIGTERM(t *testing.T) {
	cmd := makeCommand(t, "local", "PORT=0")
	output, input, _ := os.Pipe()
	cmd.Stdout, cmd.Stderr = input, input
	if err := errors.Join(cmd.Start(), input.Close()); err != nil {
		t.Fatal(err)
	}
	var address []string
	for lines := bufio.NewScanner(output); address == nil && lines.Scan(); {
		address = regexp.MustCompile(`up at http://(127.0.0.1:\d+)`).FindStringSubmatch(lines.Text())
	}
	if address == nil {
		t.Fatal("it never said where it is")
	}
	_ = cmd.Process.Signal(syscall.SIGTERM)
	_, _ = io.Copy(io.Discard, output) // to when every process that shares the pipe is gone
	_ = cmd.Wait()
	if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address[1]); err == nil {
		t.Errorf("something still listens: %v", conn.Close())
	}
}
