//go:build deploy

package deploy_test

import (
	"runtime"
	"testing"
	"time"

	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/heavytest"
)

func TestAnUploaderGetsTheAnswersToASplitFile(t *testing.T) {
	heavy, err := heavytest.New(t.Context())
	blackbox.Must(t, err)
	s := newAccount(t).newStack(map[string]string{"SolveTimeout": "4", "BasePrefix": "course/"})
	s.create(readFile(t, currentTemplate))

	input, want := heavy.Input(time.Duration(runtime.NumCPU())*6*time.Second, 1)
	uploader := s.createUser("uploader", s.outputs["UploaderPolicyArn"])
	submitted := s.runCLI(uploader, blackbox.TempDir(t, blackbox.Files{"a.in": input}), "submit", "a.in", "--bucket", s.outputs["Location"])
	submitted.WantCode(t, 0)
	submitted.WantInStderr(t, "split into parts")
	if submitted.Stdout != want {
		t.Error("the answers are wrong")
	}
	dead := s.receive(s.outputs["SolveDeadLetterQueueUrl"])
	if dead != nil {
		t.Errorf("the dead letters are %q", dead)
	}
}
