package infra_test

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"example.com/tempter/test/proctest"
	"example.com/tempter/test/storetest"
)

// makeDeploy runs `make deploy` with a fake sam that prints its arguments, one a line.
func makeDeploy(t *testing.T, params string) proctest.Result {
	t.Helper()
	dir := t.TempDir()
	storetest.Check(t, os.WriteFile(filepath.Join(dir, "sam"), []byte("#!/bin/sh\nprintf '%s\\n' \"$@\"\n"), 0o700))
	cmd := proctest.Make(t, "deploy", "PARAMS="+params)
	cmd.Env = []string{
		"PATH=" + dir + string(os.PathListSeparator) + os.Getenv("PATH"),
		"AWS_ENDPOINT_URL=http://127.0.0.1:9",
		"AWS_ACCESS_KEY_ID=test",
		"AWS_SECRET_ACCESS_KEY=test",
		"AWS_EC2_METADATA_DISABLED=true",
	}
	return cmd.Finish()
}

func TestMakeDeployPassesParametersUnchanged(t *testing.T) {
	for _, params := range []string{
		"",
		"AlarmEmail=staff@example.com GradeTimeZone=Europe/Paris",
		`GradeSchedule="cron(0 3 * * ? *)" GradePrefix="week 1/"`,
		`GradePrefix='week 1/' AlarmEmail=""`,
		`GradePrefix=week\ 1/`,
		"file://my settings.yaml",
	} {
		got := makeDeploy(t, params)
		got.WantCode(t, 0)
		want := strings.TrimSpace("Architecture=arm64\n"+params) + "\n"
		if !strings.HasSuffix(got.Stdout, want) {
			t.Errorf("SAM's arguments are %q, want them to end with %q", got.Stdout, want)
		}
	}
}

func TestMakeDeployRefusesParametersThatSAMWouldTruncate(t *testing.T) {
	for _, params := range []string{"GradePrefix=week 1/", "GradeSchedule=cron(0 3 * * ? *)", `GradePrefix="week 1/`, "AlarmEmail="} {
		got := makeDeploy(t, params)
		got.WantCode(t, 2)
		got.WantStdout(t, "")
		got.WantInStderr(t, "Quote a value")
	}
}

func TestMakeRun(t *testing.T) {
	got := proctest.Make(t, "run", "FILE=events/bucket/inputs/week 1/a+b.in").Finish()
	got.WantCode(t, 0)
	got.WantStdout(t, "NO\nYES\nYES\n")

	got = proctest.Make(t, "run", "FILE=events/bucket/inputs/bad.in").Finish()
	got.WantCode(t, 2) // make's own code for a failed recipe
	got.WantStdout(t, "")
	got.WantInStderr(t, "inputs/bad.in:5:3: case 2: ")
}

func TestMakeRunGrading(t *testing.T) {
	got := proctest.Make(t, "run-grading").Finish()
	got.WantCode(t, 0)
	got.WantInStdout(t, "\nstudent2,4,6,AC,AC,WA,WA,AC,JE,AC\r\n")
}

func TestMakeLocalStopsOnSIGTERM(t *testing.T) {
	cmd := proctest.Make(t, "local", "PORT=0")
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
		t.Fatal("make local never printed its address")
	}

	storetest.Check(t, cmd.Process.Signal(syscall.SIGTERM))

	_, _ = io.Copy(io.Discard, output) // until every process that shares the pipe has exited
	cmd.Finish()
	if proctest.IsListening(t, address[1]) {
		t.Errorf("%s is still listening", address[1])
	}
}
