//go:build deploy

package deploy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

// copyProject returns a copy of what a deploy needs, so that a later `sam deploy`
// cannot mistake this build for the user's own.
func copyProject(t *testing.T) string {
	t.Helper()
	project := t.TempDir()
	for _, folder := range []string{"functions", "internal", "solver", "infra"} {
		blackbox.Must(t, os.CopyFS(filepath.Join(project, folder), os.DirFS(filepath.Join(proctest.ModuleRoot(t), folder))))
	}
	for _, name := range []string{"Makefile", "template.yaml", "go.mod", "go.sum"} {
		blackbox.WriteFiles(t, project, blackbox.Files{name: readFile(t, filepath.Join(proctest.ModuleRoot(t), name))})
	}
	return project
}

// buildEnvironment returns an environment with no AWS profiles, but with Go's caches.
func buildEnvironment(t *testing.T) []string {
	t.Helper()
	// A recent lastVersionCheck keeps SAM from asking the internet for a newer version.
	home := blackbox.TempDir(t, blackbox.Files{".aws-sam/metadata.json": fmt.Sprintf(`{"lastVersionCheck": %d.0}`, time.Now().Unix())})
	env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "AWS_DEFAULT_REGION=" + cfn.Region}
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value := proctest.Output(t, "go", "env", name)
		env = append(env, name+"="+strings.TrimSpace(value))
	}
	return env
}

func TestMakeDeploy(t *testing.T) {
	t.Parallel()
	// SAM builds with an empty home, so the modules must be in the cache already.
	_, err := local.BuildFunction(t.Context(), proctest.ModuleRoot(t), "GradeFunction")
	blackbox.Must(t, err)
	s := &stack{account: newAccount(t)}
	cmd := proctest.Make(t, "deploy", "ARCH="+local.HostArchitecture(),
		`PARAMS=GradeSchedule="cron(0 3 * * ? *)" GradePrefix="week 1/" GradeScheduleState=DISABLED`)
	cmd.Dir = copyProject(t)
	cmd.Env = append(buildEnvironment(t), s.environment(rootUser)...)
	cmd.Stdin = strings.NewReader("y\n") // confirms the change set
	cmd.Finish().WantCode(t, 0)

	s.requireStatus(s.waitForStack(), "CREATE_COMPLETE")
	got := s.callQueryAPI("cloudformation", "DescribeStacks", "StackName", stackName).table("ParameterKey", "ParameterValue")
	for name, want := range map[string]string{"GradeSchedule": "cron(0 3 * * ? *)", "GradePrefix": "week 1/"} {
		if got[name] != want {
			t.Errorf("%s is %q, want %q", name, got[name], want)
		}
	}
	blackbox.Must(t, s.checkUpload())
}
