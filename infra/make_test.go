package infra_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/tempter/test/proctest"
	"example.com/tempter/test/storetest"
)

// makeDeploy runs `make deploy` in a copy of the project, with a fake sam that prints its arguments, one a line.
func makeDeploy(t *testing.T, project string, args ...string) proctest.Result {
	t.Helper()
	dir := t.TempDir()
	storetest.Check(t, os.WriteFile(filepath.Join(dir, "sam"), []byte("#!/bin/sh\nprintf '%s\\n' \"$@\"\n"), 0o700))
	cmd := proctest.Make(t, append([]string{"deploy"}, args...)...)
	cmd.Dir = project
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
	project := proctest.CopyProject(t)
	for _, params := range []string{
		"",
		"AlarmEmail=staff@example.com GradeTimeZone=Europe/Paris",
		`GradeSchedule="cron(0 3 * * ? *)" GradePrefix="week 1/"`,
		`GradePrefix='week 1/' AlarmEmail=""`,
		`GradePrefix=week\ 1/`,
		"file://my settings.yaml",
	} {
		got := makeDeploy(t, project, "PARAMS="+params)
		got.WantCode(t, 0)
		want := strings.TrimSpace("Architecture=arm64\n"+params) + "\n"
		if !strings.HasSuffix(got.Stdout, want) {
			t.Errorf("SAM's arguments are %q, want them to end with %q", got.Stdout, want)
		}
	}
}

func TestMakeDeployRefusesParametersThatSAMWouldTruncate(t *testing.T) {
	project := proctest.CopyProject(t)
	for _, params := range []string{"GradePrefix=week 1/", "GradeSchedule=cron(0 3 * * ? *)", `GradePrefix="week 1/`, "AlarmEmail="} {
		got := makeDeploy(t, project, "PARAMS="+params)
		got.WantCode(t, 2)
		got.WantStdout(t, "")
		got.WantInStderr(t, "Quote a value")
	}
}

func TestEachDeploymentKeepsItsOwnSettings(t *testing.T) {
	project := proctest.CopyProject(t)
	live := makeDeploy(t, project, "DEPLOYMENT=live", "STACK=algo", "REGION=eu-west-3", "PROFILE=campus", "ARCH=x86_64", `TAGS=Team=cs Room="A #1"`)
	live.WantInStdout(t, "deploy\n--stack-name\nalgo\n--region\neu-west-3\n--profile\ncampus\n--tags\nTeam=cs Room=\"A #1\"\n--parameter-overrides\nArchitecture=x86_64\n")
	makeDeploy(t, project, "DEPLOYMENT=test").WantInStdout(t, "deploy\n--stack-name\ntempter-test\n--parameter-overrides\nArchitecture=arm64\n")
	makeDeploy(t, project, "DEPLOYMENT=live").WantStdout(t, live.Stdout)

	for args, want := range map[string]string{"": "There are: live test", "DEPLOYMENT=live REGION=eu-west-1": "another stack, region or profile", "DEPLOYMENT=live PARAMS=Architecture=arm64": "as ARCH"} {
		refused := makeDeploy(t, project, strings.Fields(args)...)
		refused.WantStdout(t, "")
		refused.WantInStderr(t, want)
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
