package released_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

func TestTheSolveFunctionsEvents(t *testing.T) {
	t.Parallel()
	events := blackbox.Read(t, "testdata/0da329f/events")
	maps.Copy(events, blackbox.Read(t, "testdata/a03327e/events"))
	cloud := blackbox.Start(t, local.Options{Idle: true})
	cloud.Write(blackbox.Read(t, "testdata/0da329f/events/bucket"))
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
		event := strings.ReplaceAll(events[c.event], "tempter", cloud.Name)
		wantJSON(t, cloud.Invoke("SolveFunction", event), c.response)
		written := cloud.Read("outputs/")
		if !slices.Equal(written.Names(), c.written.Names()) {
			t.Errorf("it wrote %q, want %q", written.Names(), c.written.Names())
		}
		for key, content := range written {
			if !strings.HasPrefix(content, c.written[key]) {
				t.Errorf("%s holds %q, want %q", key, content, c.written[key])
			}
			_, err := cloud.S3.DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: &cloud.Name, Key: &key})
			blackbox.Must(t, err)
		}
	}
}

func TestARemovalEventSolvesTheInputThatItConflictedWith(t *testing.T) {
	t.Parallel()
	cloud := blackbox.Start(t, local.Options{Idle: true})
	event := strings.ReplaceAll(blackbox.Read(t, "testdata/a03327e/events")["removed.json"], "tempter", cloud.Name)
	wantJSON(t, cloud.Invoke("SolveFunction", event), `{"files":[{"key":"inputs/sample.in","outcome":"gone","cases":0}]}`)

	cloud.Write(blackbox.Files{"inputs/sample.in": blackbox.Yes})
	cloud.Invoke("SolveFunction", string(local.PutEvent(cloud.Name, "inputs/sample.in")))
	cloud.Write(blackbox.Files{"inputs/sample.in.gz": blackbox.No}) // it wants the same output
	_, err := cloud.S3.DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: &cloud.Name, Key: new("inputs/sample.in")})
	blackbox.Must(t, err)

	cloud.Invoke("SolveFunction", event)

	got := cloud.Read("outputs/")
	if !maps.Equal(got, blackbox.Files{"outputs/sample.out": "NO\n"}) {
		t.Errorf("the outputs are %q, want only the answers to sample.in.gz", got)
	}
}

func TestTheGradeFunctionsEvents(t *testing.T) {
	t.Parallel()
	events := blackbox.Read(t, "testdata/0da329f/events")
	cloud := blackbox.Start(t, local.Options{})
	cloud.Write(blackbox.Read(t, "testdata/0da329f/events/bucket"))

	cloud.Invoke("GradeFunction", events["sweep.json"])
	reports := cloud.Read("reports/")
	if len(reports) > 0 {
		t.Errorf("a sweep with no open run wrote %q", reports.Names())
	}

	const folder = "reports/20260105T020000.000Z/"
	wantJSON(t, cloud.Invoke("GradeFunction", events["grade.json"]), `{"run":"20260105T020000.000Z","report":"`+folder+`report.html"}`)
	cloud.Settle("GradeQueue")
	const want = "\ufeffstudent,score,max_score,bad.in,sample.in,week 1/a+b.in\r\nstudent1,1,2,JE,AC,MISSING\r\n"
	got := cloud.Read(folder)[folder+"grades.csv"]
	if got != want {
		t.Errorf("the gradebook is %q, want %q", got, want)
	}
}
