package infra_test

import (
	"os"
	"path/filepath"
	"strings"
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

func TestMakeRunTakesTheTemplatesParameters(t *testing.T) {
	got := proctest.Make(t, "run", "PARAMS=SolveTimeout=3 SolveMemory=512").Finish()
	got.WantCode(t, 0)
	got.WantStdout(t, "NO\nYES\n")

	got = proctest.Make(t, "run", "PARAMS=SolveMemory=512 SolveTimeout=2").Finish()
	got.WantCode(t, 2)
	got.WantInStderr(t, `SolveTimeout is "2", but must be at least 3`)
}

func TestMakeLocalStopsOnSIGTERM(t *testing.T) {
	address, stop := proctest.MakeLocal(t, "PORT=0")
	stop()
	if proctest.IsListening(t, address) {
		t.Errorf("%s is still listening", address)
	}
}
