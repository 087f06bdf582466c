package e2e_test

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
	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// An outcome is what a command printed, and its exit code.
type outcome struct {
	t              *testing.T
	command        []string
	stdout, stderr string
	code           int
}

// finish runs a command in the project's folder.
func finish(t *testing.T, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Dir = "../.."
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if !errors.As(err, new(*exec.ExitError)) {
		storetest.Check(t, err)
	}
	return outcome{t: t, command: cmd.Args, stdout: stdout.String(), stderr: stderr.String(), code: cmd.ProcessState.ExitCode()}
}

func (o outcome) wantCode(want int) {
	o.t.Helper()
	if o.code != want {
		o.t.Errorf("%q exited with %d, want %d; stderr: %q", o.command, o.code, want, o.stderr)
	}
}

// want checks one of the streams against a text, by a test such as [strings.HasPrefix].
func (o outcome) want(stream string, matches func(stream, text string) bool, text string) {
	o.t.Helper()
	if !matches(stream, text) {
		o.t.Errorf("%q printed %q, which does not match %q", o.command, stream, text)
	}
}

func equals(stream, text string) bool { return stream == text }

func makeCommand(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "make", append([]string{"-s", "--no-print-directory"}, args...)...)
	cmd.Dir = "../.."
	return cmd
}

var buildCLI sync.Once

func tempter(t *testing.T, s *local.Stack, args ...string) outcome {
	t.Helper()
	buildCLI.Do(func() {
		built := finish(t, makeCommand(t, "build"))
		if built.code != 0 {
			t.Fatal(built.stderr)
		}
	})
	cmd := exec.CommandContext(t.Context(), "bin/tempter", append(args, "--endpoint-url", s.URL)...)
	cmd.Env = []string{"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true", "HOME=" + t.TempDir()}
	return finish(t, cmd)
}

func TestSubmit(t *testing.T) {
	s, _ := start(t, local.Options{})
	folder := t.TempDir()
	dir := store.NewDir(folder)
	file := filepath.Join(folder, "a.in")
	for _, c := range []struct {
		content, stdout, stderr string
		code                    int
	}{
		{content: storetest.No, stdout: "NO\n"},
		{content: storetest.Unended, stdout: "YES\n", stderr: "inputs/a.in:3:1: warning"},
		{content: storetest.Bad, stderr: "inputs/a.in:2:2: case 1", code: 1},
		{content: storetest.Yes, stdout: "YES\n"},
	} {
		storetest.Write(t, dir, "a.in", c.content)
		o := tempter(t, s, "submit", file, "--bucket", s.Name)
		o.wantCode(c.code)
		o.want(o.stdout, equals, c.stdout)
		o.want(o.stderr, strings.HasPrefix, c.stderr)
	}

	storetest.Write(t, dir, "p.zip", archivetest.Zip("good.in", storetest.No, "bad.in", storetest.Bad))
	o := tempter(t, s, "submit", file, filepath.Join(folder, "p.zip"), "--bucket", s.Name, "--prefix", "inputs/w", "-o", filepath.Join(folder, "out"))
	o.wantCode(1)
	o.want(o.stderr, strings.Contains, "inputs/w/p.zip/bad.in")
	saved := storetest.Keys(t, dir, "out/")
	if !slices.Equal(saved, []string{"out/.tempter-written", "out/a.out", "out/p.zip", "out/p.zip.err"}) {
		t.Errorf("it saved %q", saved)
	}

	o = tempter(t, s, "submit", file, "--bucket", "missing")
	o.wantCode(2)
	o.want(o.stderr, strings.HasSuffix, ": there is no such bucket\n")
}

func TestSubmitWhileNothingSolves(t *testing.T) {
	s, _ := start(t, local.Options{Idle: true})
	solve := func() {
		_, err := s.Functions["SolveFunction"].Invoke(t.Context(), local.PutEvent(s.Name, "inputs/sample.in"))
		storetest.Check(t, err)
	}

	// The result of an older upload is not taken for this one's.
	storetest.Write(t, s.Bucket, "inputs/sample.in", storetest.Yes)
	solve()
	o := tempter(t, s, "submit", "examples/sample.in", "--bucket", s.Name, "--timeout", "200ms")
	o.wantCode(2)
	o.want(o.stdout, equals, "")
	o.want(o.stderr, strings.Contains, "dead-letter queue")

	// A result for the same content is.
	solve()
	o = tempter(t, s, "submit", "examples/sample.in", "--bucket", s.Name, "--timeout", "1m")
	o.wantCode(0)
	o.want(o.stdout, equals, "NO\nYES\n")
}

func TestMakeRun(t *testing.T) {
	o := finish(t, makeCommand(t, "run", "FILE=events/bucket/inputs/week 1/a+b.in"))
	o.wantCode(0)
	o.want(o.stdout, equals, "NO\nYES\nYES\n")

	o = finish(t, makeCommand(t, "run", "FILE=events/bucket/inputs/bad.in"))
	o.wantCode(2) // as make does when a recipe fails
	o.want(o.stdout, equals, "")
	o.want(o.stderr, strings.HasPrefix, badInputErr)

	o = finish(t, makeCommand(t, "run-grading"))
	o.wantCode(0)
	o.want(o.stdout, strings.Contains, "\nstudent2,4,6,AC,AC,WA,WA,AC,JE,AC\r\n")
}

func TestMakeLocalStopsOnSIGTERM(t *testing.T) {
	cmd := makeCommand(t, "local", "PORT=0")
	output, input, err := os.Pipe()
	storetest.Check(t, err)
	defer output.Close()
	cmd.Stdout = input
	cmd.Stderr = input
	storetest.Check(t, cmd.Start())
	storetest.Check(t, input.Close())
	var address []string
	lines := bufio.NewScanner(output)
	for address == nil && lines.Scan() {
		address = regexp.MustCompile(`up at http://(127.0.0.1:\d+)`).FindStringSubmatch(lines.Text())
	}
	if address == nil {
		t.Fatal("it never said where it is")
	}
	_ = cmd.Process.Signal(syscall.SIGTERM)
	_, _ = io.Copy(io.Discard, output) // until every process that shares the pipe has exited
	_ = cmd.Wait()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address[1])
	if err == nil {
		_ = conn.Close()
		t.Error("something still listens")
	}
}
