//go:build deploy

package deploy_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

// copyProject returns a copy of what a deploy needs, so that a later `sam deploy`
// cannot mistake this build for the user's own.
func copyProject(t *testing.T) string {
	t.Helper()
	project := t.TempDir()
	for _, folder := range []string{"functions", "internal", "solver", "infra"} {
		blackbox.Must(t, os.CopyFS(filepath.Join(project, folder), os.DirFS(filepath.Join(blackbox.Root, folder))))
	}
	for _, name := range []string{"Makefile", "template.yaml", "go.mod", "go.sum"} {
		blackbox.Write(t, project, blackbox.Files{name: readFile(t, filepath.Join(blackbox.Root, name))})
	}
	return project
}

// buildEnvironment has a home without AWS profiles, and yet finds Go's caches.
func buildEnvironment(t *testing.T) []string {
	t.Helper()
	// A fresh check keeps SAM from asking the internet for a newer version.
	home := blackbox.Folder(t, blackbox.Files{".aws-sam/metadata.json": fmt.Sprintf(`{"lastVersionCheck": %d.0}`, time.Now().Unix())})
	env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "AWS_DEFAULT_REGION=" + cfn.Region}
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.CommandContext(t.Context(), "go", "env", name).Output()
		blackbox.Must(t, err)
		env = append(env, name+"="+strings.TrimSpace(string(value)))
	}
	return env
}

func TestMakeDeploy(t *testing.T) {
	t.Parallel()
	_, err := bootstraps() // which also downloads the modules
	blackbox.Must(t, err)
	s := &stack{account: newAccount(t)}
	cmd := exec.CommandContext(t.Context(), "make", "deploy", "ARCH="+local.HostArchitecture(),
		`PARAMS=GradeSchedule="cron(0 3 * * ? *)" GradePrefix="week 1/" GradeScheduleState=DISABLED`)
	cmd.Dir = copyProject(t)
	cmd.Env = append(buildEnvironment(t), s.environment(root)...)
	cmd.Stdin = strings.NewReader("y\n") // to the change set
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("make deploy: %v\n%s", err, output)
	}

	s.locate(s.settled(), "CREATE_COMPLETE")
	got := s.query("cloudformation", "DescribeStacks", "StackName", stackName).table("ParameterKey", "ParameterValue")
	for name, want := range map[string]string{"GradeSchedule": "cron(0 3 * * ? *)", "GradePrefix": "week 1/"} {
		if got[name] != want {
			t.Errorf("%s is %q, want %q", name, got[name], want)
		}
	}
	blackbox.Must(t, s.upload())
}
