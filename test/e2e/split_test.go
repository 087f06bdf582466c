//go:build mutants

package e2e_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/heavytest"
	"example.com/tempter/test/storetest"
)

// invocation is the SolveTimeout of these tests.
const invocation = 4 * time.Second

// startSlowStack starts a stack whose solve function has one core and a short timeout.
func startSlowStack(t *testing.T, options local.Options) (*blackbox.Stack, *heavytest.Source) {
	t.Helper()
	heavy, err := heavytest.New(t.Context())
	storetest.Check(t, err)
	options.Parameters = map[string]string{"SolveTimeout": fmt.Sprint(invocation.Seconds())}
	options.FunctionEnv = []string{"GOMAXPROCS=1"}
	options.Pollers = min(runtime.NumCPU(), 4)
	return blackbox.StartStack(t, options), heavy
}

func TestSplitAFileOfTwentyInvocations(t *testing.T) {
	s, heavy := startSlowStack(t, local.Options{})
	input, want := heavy.Input(20*invocation, 1)
	submit := blackbox.NewCommand(t, blackbox.TempDir(t, blackbox.Files{"a.in": input}),
		"submit", "a.in", "--bucket", s.Name, "--endpoint-url", s.URL, "--timeout", "20s")
	submit.Timeout = 10 * time.Minute
	result := submit.Finish()
	result.WantCode(t, 0)
	result.WantInStderr(t, "inputs/a.in: split into parts")
	if result.Stdout != want {
		t.Error("the answers are wrong")
	}
	s.WaitForQueue("SolveQueue")
	wantOutputs(t, s, 0, "a.out", "")
}

func TestSplitTenFilesThatShareABatch(t *testing.T) {
	s, heavy := startSlowStack(t, local.Options{NoPolling: true})
	want := map[string]string{}
	for i := range 10 {
		input, output := heavy.Input(invocation*2/5, uint64(i))
		storetest.Write(t, s.Bucket, fmt.Sprintf("inputs/%d.in.gz", i), archivetest.Gzip(input))
		want[fmt.Sprintf("outputs/%d.out", i)] = output
	}
	// The messages have waited, so the first poller takes all ten.
	storetest.Check(t, s.StartPolling(t.Context()))
	storetest.Check(t, s.Drain(t.Context(), "SolveQueue"))
	for key, output := range want {
		if storetest.Read(t, s.Bucket, key) != output {
			t.Errorf("%s is wrong", key)
		}
	}
	if !strings.Contains(s.Log(), `"outcome":"split"`) {
		t.Error("no file was split")
	}
	dead, err := s.QueueDepth(t.Context(), "SolveDeadLetterQueue")
	if dead != 0 || err != nil {
		t.Errorf("%d dead letters, %v", dead, err)
	}
}

func TestSplitAnInputThatGradingFindsUnanswered(t *testing.T) {
	s, heavy := startSlowStack(t, local.Options{NoPolling: true})
	input, output := heavy.Input(3*invocation, 1)
	s.Write(blackbox.Files{
		"inputs/week1/slow.in": input, "submissions/s/week1/slow.out": output,
		"inputs/week2/a.in": blackbox.Yes, "submissions/s/week2/a.out": "YES\n",
	})
	storetest.Check(t, s.Purge(t.Context(), "SolveQueue")) // as if the files were there before the stack
	storetest.Check(t, s.StartPolling(t.Context()))

	first := s.GradeWithLambda(`{"task":"grade"}`)
	first.WantVerdict(t, "s", "week1/slow.in", "UNGRADED")
	first.WantVerdict(t, "s", "week2/a.in", "AC")
	if first.Complete || !strings.Contains(s.Log(), `"error":"week1/slow.in: the input has no answers yet`) {
		t.Error("the run is complete, or the log does not name the input")
	}
	storetest.Check(t, s.Drain(t.Context(), "SolveQueue"))
	s.GradeWithLambda(`{"task":"grade"}`).WantVerdict(t, "s", "week1/slow.in", "AC")
}
