package released_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

func TestTheSolveFunctionsEvents(t *testing.T) {
	t.Parallel()
	events := blackbox.ReadFiles(t, "testdata/0da329f/events")
	maps.Copy(events, blackbox.ReadFiles(t, "testdata/a03327e/events"))
	stack := blackbox.StartStack(t, local.Options{NoPolling: true})
	stack.Write(blackbox.ReadFiles(t, "testdata/0da329f/events/bucket"))
	const noFailures = `{"batchItemFailures":[]}`
	const refusal = "inputs/bad.in:5:3: case 2: "
	for _, c := range []struct {
		event, response string
		written         blackbox.Files // how each result starts
	}{
		{"s3-put.json", `{"files":[{"key":"inputs/sample.in","outcome":"answered","cases":2}]}`, blackbox.Files{"outputs/sample.out": "NO\nYES\n"}},
		{"space-and-plus.json", `{"files":[{"key":"inputs/week 1/a+b.in","outcome":"answered","cases":3}]}`, blackbox.Files{"outputs/week 1/a+b.out": "NO\nYES\nYES\n"}},
		{"sqs.json", noFailures, blackbox.Files{"outputs/sample.out": "NO\nYES\n"}},
		{"bad-input.json", noFailures, blackbox.Files{"outputs/bad.err": refusal}},
		{"s3-test.json", noFailures, nil},
		{"mixed-batch.json", `{"batchItemFailures":[{"itemIdentifier":"junk"}]}`, blackbox.Files{"outputs/sample.out": "NO\nYES\n", "outputs/bad.err": refusal}},
		{"eventbridge-sqs.json", noFailures, blackbox.Files{"outputs/week 1/a+b.out": "NO\nYES\nYES\n"}},
		// EventBridge does not say whether a key is encoded, so both readings are tried.
		{"eventbridge.json", `{"files":[{"key":"inputs/week 1/a+b.in","outcome":"answered","cases":3},{"key":"inputs/week 1/a b.in","outcome":"gone"}]}`, blackbox.Files{"outputs/week 1/a+b.out": "NO\nYES\nYES\n"}},
		{"sns.json", `{"files":[{"key":"inputs/sample.in","outcome":"answered","cases":2}]}`, blackbox.Files{"outputs/sample.out": "NO\nYES\n"}},
		{"sns-sqs.json", noFailures, blackbox.Files{"outputs/sample.out": "NO\nYES\n"}},
	} {
		t.Log(c.event)
		// The events name the bucket "tempter", and each test's has a name of its own.
		event := strings.ReplaceAll(events[c.event], "tempter", stack.Name)
		wantJSON(t, stack.Invoke("SolveFunction", event), c.response)
		written := stack.Read("outputs/")
		if !slices.Equal(written.Names(), c.written.Names()) {
			t.Errorf("it wrote %q, want %q", written.Names(), c.written.Names())
		}
		for key, content := range written {
			if !strings.HasPrefix(content, c.written[key]) {
				t.Errorf("%s holds %q, want %q", key, content, c.written[key])
			}
			stack.Delete(key)
		}
	}
}

func TestARemovalEventSolvesTheInputThatItConflictedWith(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{NoPolling: true})
	event := strings.ReplaceAll(blackbox.ReadFiles(t, "testdata/a03327e/events")["removed.json"], "tempter", stack.Name)
	wantJSON(t, stack.Invoke("SolveFunction", event), `{"files":[{"key":"inputs/sample.in","outcome":"gone","cases":0}]}`)

	stack.Write(blackbox.Files{"inputs/sample.in": blackbox.Yes})
	stack.Invoke("SolveFunction", string(local.PutEvent(stack.Name, "inputs/sample.in")))
	stack.Write(blackbox.Files{"inputs/sample.in.gz": blackbox.No}) // it wants the same output
	stack.Delete("inputs/sample.in")

	stack.Invoke("SolveFunction", event)

	got := stack.Read("outputs/")
	if !maps.Equal(got, blackbox.Files{"outputs/sample.out": "NO\n"}) {
		t.Errorf("the outputs are %q, want only the answers to sample.in.gz", got)
	}
}

func TestTheGradeFunctionsEvents(t *testing.T) {
	t.Parallel()
	events := blackbox.ReadFiles(t, "testdata/0da329f/events")
	stack := blackbox.StartStack(t, local.Options{})
	stack.Write(blackbox.ReadFiles(t, "testdata/0da329f/events/bucket"))

	const folder = "reports/20260105T020000.000Z/"
	wantJSON(t, stack.Invoke("GradeFunction", events["grade.json"]), `{"run":"20260105T020000.000Z","report":"`+folder+`report.html"}`)
	const want = "\ufeffstudent,score,max_score,bad.in,sample.in,week 1/a+b.in\r\nstudent1,1,2,JE,AC,MISSING\r\n"
	got := stack.Read(folder)[folder+"grades.csv"]
	if got != want {
		t.Errorf("the gradebook is %q, want %q", got, want)
	}
}
