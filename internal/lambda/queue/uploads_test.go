package queue_test

import (
	"testing"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/internal/lambda/queue"
	"example.com/tempter/test/blackbox"
)

func TestTheSolveFunctionAnswersWhatIsSent(t *testing.T) {
	stack := blackbox.StartStack(t, local.Options{BasePrefix: "c/", NoPolling: true})
	stack.Write(blackbox.Files{"c/inputs/a b+c%.in": blackbox.Yes})
	blackbox.Must(t, stack.Purge(t.Context(), "SolveQueue"))

	url := cfn.QueueURL(stack.Name + "-SolveQueue")
	blackbox.Must(t, queue.SendUploads(t.Context(), stack.SQS, url, stack.Name, "c/", []string{"inputs/a b+c%.in"}))

	blackbox.Must(t, stack.StartPolling(t.Context()))
	stack.WaitForQueue("SolveQueue")
	if got := stack.Read("c/outputs/"); got["c/outputs/a b+c%.out"] != "YES\n" {
		t.Errorf("the outputs are %q", got)
	}
}
