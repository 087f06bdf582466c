package solve

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/internal/pipeline/split"
	"example.com/tempter/test/storetest"
)

// A fixture runs on synctest's clock, where each storage call takes exactly a second.
type fixture struct {
	storetest.Memory
	t       *testing.T
	log     bytes.Buffer
	puts    atomic.Int64
	stalled string // a key whose body stops after its first read
	isDown  bool   // every storage call fails
	tasks   []split.Task
	delays  []time.Duration // of the retries
}

// handle delivers a batch with a message for each name. Each has been received
// that many times, this one included.
func (r *fixture) handle(receives int, names ...string) (failed string, took time.Duration) {
	var pairs []string
	for _, name := range names {
		body := fmt.Sprintf(`{"Records":[{"eventSource":"aws:s3","eventName":"ObjectCreated:Put","s3":{"bucket":{"name":"b"},"object":{"key":"inputs/%s"}}}]}`, name)
		pairs = append(pairs, name, body)
	}
	return r.deliver(receives, pairs...)
}

// deliver delivers a batch of messages, given as pairs of an ID and a body.
func (r *fixture) deliver(receives int, pairs ...string) (failed string, took time.Duration) {
	var records []string
	for m := range slices.Chunk(pairs, 2) {
		records = append(records, fmt.Sprintf(`{"eventSource":"aws:sqs","messageId":%q,"attributes":{"ApproximateReceiveCount":"%d"},"body":%q}`, m[0], receives, m[1]))
	}
	var reads atomic.Int64
	slow := storetest.Hooked{Store: r, Hook: func(ctx context.Context, verb, key string, call func() error) error {
		wait := time.Second
		if verb == "READ" && key == r.stalled && reads.Add(1) > 1 {
			wait = time.Hour
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
		if r.isDown {
			return storetest.ErrInjected
		}
		if verb == "PUT" {
			r.puts.Add(1)
		}
		return call()
	}}
	ctx := lambdacontext.NewContext(r.t.Context(), &lambdacontext.LambdaContext{AwsRequestID: "request"})
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	start := time.Now()
	h := Handler{
		Bucket: func(string) store.Store { return slow },
		Log:    slog.New(slog.NewJSONHandler(&r.log, nil)),
		Send: func(_ context.Context, tasks []split.Task) error {
			r.tasks = append(r.tasks, tasks...)
			return nil
		},
		MaxSolveTime: time.Hour,
		RedeliverUpload: func(_ context.Context, _ string, delay time.Duration) error {
			r.delays = append(r.delays, delay)
			return nil
		},
	}
	response, err := h.Handle(ctx, []byte(`{"Records":[`+strings.Join(records, ",")+`]}`))
	storetest.Check(r.t, err)
	if ctx.Err() != nil {
		r.t.Fatal("the handler overran its deadline")
	}
	return fmt.Sprint(response.BatchItemFailures), time.Since(start)
}

// expect fails the test unless got equals want.
func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func withFixture(t *testing.T, test func(*testing.T, *fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &fixture{t: t}
		for _, name := range []string{"a", "b", "c"} {
			storetest.Write(t, r, "inputs/"+name, storetest.Yes)
		}
		test(t, r)
	})
}

func TestMessagesRunConcurrently(t *testing.T) {
	withFixture(t, func(t *testing.T, r *fixture) {
		failed, took := r.handle(1, "a", "b", "c")
		expect(t, "failures", failed, "[]")
		expect(t, "simulated time", took, 4*time.Second)
	})
}

func TestDuplicatesInABatchWriteOnce(t *testing.T) {
	withFixture(t, func(t *testing.T, r *fixture) {
		failed, _ := r.handle(1, "a", "a", "a")
		expect(t, "failures", failed, "[]")
		expect(t, "writes", r.puts.Load(), 1)
	})
}

func TestAFileThatOutlastsTheDeadlineIsSplitAndFailsNoMessage(t *testing.T) {
	withFixture(t, func(t *testing.T, r *fixture) {
		storetest.Write(t, r, "inputs/a", strings.Repeat(storetest.NoTerminator, 1000)+"0 0 0")
		r.stalled = "inputs/a"
		failed, _ := r.handle(1, "a", "b")
		expect(t, "failures", failed, "[]")
		storetest.Expect(t, r, "outputs/b.out", "YES\n")
		storetest.Expect(t, r, "outputs/a.out", storetest.None)

		r.stalled = ""
		for len(r.tasks) > 0 {
			body, err := json.Marshal(r.tasks[0])
			storetest.Check(t, err)
			r.tasks = r.tasks[1:]
			failed, _ = r.deliver(1, "task", string(body))
			expect(t, "failures of a task", failed, "[]")
		}
		storetest.Expect(t, r, "outputs/a.out", strings.Repeat("YES\n", 1000))
		expect(t, "that a part is logged", strings.Contains(r.log.String(), `"from":455,`), true)
	})
}

func TestRetriesStartWithinAMinuteAndOutlastAnHoursOutage(t *testing.T) {
	template, err := cfn.Load("../../../template.yaml", "stack", nil)
	storetest.Check(t, err)
	for _, queue := range []string{"SolveQueue", "SolvePartQueue"} {
		withFixture(t, func(t *testing.T, r *fixture) {
			r.isDown = true
			expect(t, "the queue's tries", template.Resources[queue].Properties.RedrivePolicy.MaxReceiveCount, maxTries)
			for receives := 1; receives < maxTries; receives++ {
				failed, _ := r.handle(receives, "a")
				expect(t, "failures", failed, "[{a}]")
			}
			var total time.Duration
			for _, delay := range r.delays {
				total += delay
			}
			if r.delays[0] > time.Minute || !slices.IsSorted(r.delays) || total <= time.Hour {
				t.Errorf("%s: the delays are %v", queue, r.delays)
			}
		})
	}
}

func TestAFileHasOneLogLineWithItsMetrics(t *testing.T) {
	withFixture(t, func(t *testing.T, r *fixture) {
		r.handle(1, "a")
		var line struct {
			Key, Outcome, RequestID string
			Cases, Milliseconds     int
			AWS                     struct {
				Timestamp         int64
				CloudWatchMetrics []struct {
					Dimensions [][]string
					Metrics    []struct{ Name string }
				}
			} `json:"_aws"`
		}
		storetest.Check(t, json.Unmarshal(r.log.Bytes(), &line))
		expect(t, "key", line.Key, "inputs/a")
		expect(t, "outcome", line.Outcome, "answered")
		expect(t, "request", line.RequestID, "request")
		expect(t, "cases", line.Cases, 1)
		expect(t, "milliseconds", line.Milliseconds, 4000)
		expect(t, "timestamp", line.AWS.Timestamp, time.Now().UnixMilli())
		expect(t, "metrics", fmt.Sprint(line.AWS.CloudWatchMetrics), "[{[[function]] [{milliseconds} {failed} {cases} {refused}]}]")
	})
}

func TestKeysOutsideTheBasePrefixAreIgnored(t *testing.T) {
	s := new(storetest.Memory)
	storetest.Write(t, s, "inputs/a.in", storetest.Yes)
	h := Handler{Bucket: func(string) store.Store { return s }, Base: "team/", Log: slog.New(slog.DiscardHandler)}
	for key, want := range map[string]results.Outcome{"inputs/a.in": results.Ignored, "team/inputs/a.in": results.Answered} {
		event := fmt.Sprintf(`{"source":"aws.s3","detail-type":"Object Created","detail":{"bucket":{"name":"b"},"object":{"key":%q}}}`, key)
		response, err := h.Handle(t.Context(), []byte(event))
		storetest.Check(t, err)
		got := response.Files[0].Outcome
		if got != want {
			t.Errorf("%s is %s, want %s", key, got, want)
		}
	}
}

func TestALogLineSaysWhichTryItWasAndWhyThereIsNoAnswer(t *testing.T) {
	withFixture(t, func(t *testing.T, r *fixture) {
		long := strings.Repeat("k", store.MaxKeyLength-len("inputs/"))
		storetest.WriteAll(t, r, "inputs/bad.in", storetest.Bad, "inputs/a.in", storetest.Yes, "inputs/"+long, storetest.Yes)
		for _, c := range []struct {
			name, outcome, reason string
			refused               int
		}{
			{name: "bad.in", outcome: "refused", reason: `"#" is none of`, refused: 1},
			{name: "bad.in", outcome: "refused", reason: "it is unchanged; see outputs/bad.err"},
			{name: "a.in", outcome: "clash", reason: "inputs/a would have the same output", refused: 1},
			{name: long, outcome: "refused", reason: "would exceed 1024 bytes", refused: 1},
			{name: "a.ans", outcome: "ignored", reason: "named like a file of answers"},
		} {
			r.log.Reset()
			failed, _ := r.handle(3, c.name)
			expect(t, "failures", failed, "[]")
			var line struct {
				Outcome, Reason, ETag, MessageID string
				Try, Refused                     int
			}
			storetest.Check(t, json.Unmarshal(r.log.Bytes(), &line))
			input, _ := r.Head(t.Context(), "inputs/"+c.name)
			expect(t, "outcome", line.Outcome, c.outcome)
			expect(t, "that "+line.Reason+" is the reason", strings.Contains(line.Reason, c.reason), true)
			expect(t, "ETag", line.ETag, input.ETag)
			expect(t, "message", line.MessageID, c.name)
			expect(t, "try", line.Try, 3)
			expect(t, "new refusals", line.Refused, c.refused)
		}
		expect(t, "records left behind", len(storetest.Keys(t, r, "runs/")), 0)
	})
}
