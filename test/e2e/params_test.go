package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/tempter/test/storetest"
)

// deploy runs `make deploy` with a sam that only prints its arguments, a line each.
func deploy(t *testing.T, params string) outcome {
	t.Helper()
	folder := t.TempDir()
	storetest.Check(t, os.WriteFile(filepath.Join(folder, "sam"), []byte("#!/bin/sh\nprintf '%s\\n' \"$@\"\n"), 0o700))
	cmd := makeCommand(t, "deploy", "PARAMS="+params)
	cmd.Env = []string{
		"PATH=" + folder + string(os.PathListSeparator) + os.Getenv("PATH"),
		"AWS_ENDPOINT_URL=http://127.0.0.1:9",
		"AWS_ACCESS_KEY_ID=test",
		"AWS_SECRET_ACCESS_KEY=test",
		"AWS_EC2_METADATA_DISABLED=true",
	}
	return finish(t, cmd)
}

func TestDeployHandsSAMItsParametersWhole(t *testing.T) {
	for _, params := range []string{
		"",
		"AlarmEmail=staff@example.com GradeTimeZone=Europe/Paris",
		`GradeSchedule="cron(0 3 * * ? *)" GradePrefix="week 1/"`,
		`GradePrefix='week 1/' AlarmEmail=""`,
		`GradePrefix=week\ 1/`,
		"file://my settings.yaml",
	} {
		o := deploy(t, params)
		o.wantCode(0)
		o.want(o.stdout, strings.HasSuffix, strings.TrimSpace("Architecture=arm64\n"+params)+"\n")
	}
}

func TestDeployRefusesWhatSAMWouldCut(t *testing.T) {
	for _, params := range []string{"GradePrefix=week 1/", "GradeSchedule=cron(0 3 * * ? *)", `GradePrefix="week 1/`, "AlarmEmail="} {
		o := deploy(t, params)
		o.wantCode(2)
		o.want(o.stdout, equals, "")
		o.want(o.stderr, strings.Contains, "Quote a value")
	}
}
