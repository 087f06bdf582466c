//go:build deploy

package deploy_test

import (
	"strings"
	"testing"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

func TestMakeDeploy(t *testing.T) {
	t.Parallel()
	s := &stack{account: newAccount(t)}
	cmd := proctest.Make(t, "deploy", "ARCH="+local.HostArchitecture(), "STACK="+stackName, "REGION="+cfn.Region, `TAGS=Team=cs Room="A 1"`,
		`PARAMS=GradeSchedule="cron(0 3 * * ? *)" GradePrefix="week 1/" GradeScheduleState=DISABLED`)
	cmd.Dir = proctest.CopyProject(t)
	cmd.Env = append(proctest.SAMEnvironment(t), s.environment(rootUser)...)
	cmd.Stdin = strings.NewReader("y\n") // confirms the change set
	cmd.Finish().WantCode(t, 0)

	s.requireStatus(s.waitForStack(), "CREATE_COMPLETE")
	got := s.givenParameters()
	for name, want := range map[string]string{"GradeSchedule": "cron(0 3 * * ? *)", "GradePrefix": "week 1/"} {
		if got[name] != want {
			t.Errorf("%s is %q, want %q", name, got[name], want)
		}
	}
	if tags := s.callQueryAPI("cloudformation", "DescribeStacks", "StackName", stackName).table("Key", "Value"); tags["Team"] != "cs" || tags["Room"] != "A 1" {
		t.Errorf("the tags are %q", tags)
	}
	blackbox.Must(t, s.checkUpload())
}

func TestAPlainSAMDeployHasNoLocalSetting(t *testing.T) {
	t.Parallel()
	s := &stack{account: newAccount(t)}
	cmd := proctest.NewCommand(t, "sh", "-c", "sam build && echo y | sam deploy")
	cmd.Dir = proctest.CopyProject(t)
	cmd.Env = append(proctest.SAMEnvironment(t), s.environment(rootUser)...)
	cmd.Finish().WantCode(t, 0)

	s.requireStatus(s.waitForStack(), "CREATE_COMPLETE")
	architecture := s.givenParameters()["Architecture"]
	if architecture != "arm64" {
		t.Errorf("Architecture is %q, want the default", architecture)
	}
	deployed := s.callQueryAPI("cloudformation", "GetTemplate", "StackName", stackName).text("TemplateBody")
	if !strings.Contains(deployed, `"AWS_ENDPOINT_URL": ""`) {
		t.Errorf("the functions' endpoint is not empty:\n%s", deployed)
	}
}

func (s *stack) givenParameters() map[string]string {
	return s.callQueryAPI("cloudformation", "DescribeStacks", "StackName", stackName).table("ParameterKey", "ParameterValue")
}
