package e2e_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/storetest"
)

const badInputErr = `inputs/bad.in:5:3: case 2: "#" is none of`

// An eventResult is the response to an event, and a prefix of each object that it writes.
type eventResult struct {
	response string
	written  map[string]string
}

const noFailures = `{"batchItemFailures":[]}`

var sampleAnswered = eventResult{
	response: `{"files":[{"key":"inputs/sample.in","outcome":"answered","cases":2}]}`,
	written:  map[string]string{"outputs/sample.out": "NO\nYES\n"},
}

var sampleEvents = map[string]eventResult{
	"s3-put.json": sampleAnswered,
	"sqs.json":    {response: noFailures, written: map[string]string{"outputs/sample.out": "NO\nYES\n"}},
	"space-and-plus.json": {
		response: `{"files":[{"key":"inputs/week 1/a+b.in","outcome":"answered","cases":3}]}`,
		written:  map[string]string{"outputs/week 1/a+b.out": "NO\nYES\nYES\n"},
	},
	"bad-input.json": {response: noFailures, written: map[string]string{"outputs/bad.err": badInputErr}},
	"s3-test.json":   {response: noFailures},
	"mixed-batch.json": {
		response: `{"batchItemFailures":[{"itemIdentifier":"junk"}]}`,
		written:  map[string]string{"outputs/sample.out": "NO\nYES\n", "outputs/bad.err": badInputErr},
	},
	"eventbridge.json": {
		response: `{"files":[{"key":"inputs/week 1/a+b.in","outcome":"answered","cases":3},{"key":"inputs/week 1/a b.in","outcome":"gone","cases":0}]}`,
		written:  map[string]string{"outputs/week 1/a+b.out": "NO\nYES\nYES\n"},
	},
	"eventbridge-sqs.json": {response: noFailures, written: map[string]string{"outputs/week 1/a+b.out": "NO\nYES\nYES\n"}},
	"sns.json":             sampleAnswered,
	"sns-sqs.json":         {response: noFailures, written: sampleAnswered.written},
	"removed.json":         sampleAnswered, // as when an older version is restored
	"grade.json": {
		response: `{"run":"20260105T020000.000Z","report":"reports/20260105T020000.000Z/report.html"}`,
		written: map[string]string{
			"outputs/sample.out":                       "NO\nYES\n",
			"outputs/week 1/a+b.out":                   "NO\nYES\nYES\n",
			"outputs/bad.err":                          badInputErr,
			"reports/20260105T020000.000Z/grades.csv":  "\ufeffstudent,score,max_score,bad.in,sample.in,week 1/a+b.in\r\nstudent1,1,2,JE,AC,MISSING\r\n",
			"reports/20260105T020000.000Z/report.html": "<!doctype html>",
			"reports/20260105T020000.000Z/report.json": `{"version":1,`,
			"reports/latest.json":                      `{"version":1,"run":"20260105T020000.000Z"`,
		},
	},
}

// checkSampleEvents invokes every file in events/, each on the bucket as it was seeded.
func checkSampleEvents(t *testing.T, s *blackbox.Stack, invoke local.Invoker) {
	t.Helper()
	paths, err := filepath.Glob("../../events/*.json")
	storetest.Check(t, err)
	if len(paths) != len(sampleEvents) {
		t.Fatalf("%d events, want %d", len(paths), len(sampleEvents))
	}
	storetest.Check(t, s.Seed(t.Context(), "events/bucket"))
	seeded := storetest.Keys(t, s.Bucket, "")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want := sampleEvents[filepath.Base(path)]
			defer deleteAllExcept(t, s, seeded)
			payload, err := os.ReadFile(path)
			storetest.Check(t, err)
			response, err := invoke(t.Context(), payload)
			storetest.Check(t, err)
			var compact bytes.Buffer
			storetest.Check(t, json.Compact(&compact, response))
			if compact.String() != want.response {
				t.Errorf("the response is %s, want %s", &compact, want.response)
			}
			want.checkWritten(t, s, seeded)
		})
	}
}

func (f eventResult) checkWritten(t *testing.T, s *blackbox.Stack, seeded []string) {
	t.Helper()
	for key, start := range f.written {
		got := storetest.Read(t, s.Bucket, key)
		if !strings.HasPrefix(got, start) {
			t.Errorf("%s holds %q, want it to start with %q", key, got, start)
		}
	}
	for _, key := range storetest.Keys(t, s.Bucket, "") {
		_, isWanted := f.written[key]
		if !isWanted && !slices.Contains(seeded, key) && !strings.HasPrefix(key, "runs/") {
			t.Errorf("%s was written too", key)
		}
	}
}

// deleteAllExcept deletes every object but the kept ones.
func deleteAllExcept(t *testing.T, s *blackbox.Stack, kept []string) {
	t.Helper()
	for _, key := range storetest.Keys(t, s.Bucket, "") {
		if !slices.Contains(kept, key) {
			storetest.Check(t, s.Bucket.Delete(t.Context(), key, ""))
		}
	}
}

func TestSampleEvents(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{Name: "tempter", NoPolling: true})
	checkSampleEvents(t, s, func(ctx context.Context, payload []byte) ([]byte, error) {
		return s.Functions[local.FunctionFor(payload)].Invoke(ctx, payload)
	})
}
