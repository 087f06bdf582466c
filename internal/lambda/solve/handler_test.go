package solve

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"

	"example.com/tempter/internal/store"
	"example.com/tempter/internal/store/storetest"
)

// A rig runs on synctest's clock, where each storage call takes exactly a second.
type rig struct {
	storetest.Memory
	t       *testing.T
	log     bytes.Buffer
	puts    atomic.Int64
	stalled string // a key whose body stops after its first read
}

// handle delivers a message for each name, for that many times so far.
func (r *rig) handle(receives int, names ...string) (failed string, took time.Duration) {
	var records []string
	for _, name := range names {
		body := fmt.Sprintf(`{"Records":[{"eventSource":"aws:s3","eventName":"ObjectCreated:Put","s3":{"bucket":{"name":"b"},"object":{"key":"inputs/%s"}}}]}`, name)
		records = append(records, fmt.Sprintf(`{"eventSource":"aws:sqs","messageId":%q,"attributes":{"ApproximateReceiveCount":"%d"},"body":%q}`, name, receives, body))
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
		if verb == "PUT" {
			r.puts.Add(1)
		}
		return call()
	}}
	ctx, cancel := context.WithTimeout(lambdacontext.NewContext(r.t.Context(), &lambdacontext.LambdaContext{AwsRequestID: "request"}), 3*time.Minute)
	defer cancel()
	start := time.Now()
	h := Handler{func(string) store.Store { return slow }, slog.New(slog.NewJSONHandler(&r.log, nil))}
	response, err := h.Handle(ctx, []byte(`{"Records":[`+strings.Join(records, ",")+`]}`))
	if err != nil || ctx.Err() != nil {
		r.t.Fatalf("got %v, with the deadline %v", err, ctx.Err())
	}
	return fmt.Sprint(response.BatchItemFailures), time.Since(start)
}

func withRig(t *testing.T, test func(*testing.T, *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t}
		for _, name := range []string{"a", "b", "c"} {
			storetest.Write(t, r, "inputs/"+name, storetest.Yes)
		}
		test(t, r)
	})
}

func TestNewMessagesRunTogetherAndRedeliveredOnesInTurn(t *testing.T) {
	for receives, want := range map[int]time.Duration{1: 7 * time.Second, 2: 21 * time.Second} {
		withRig(t, func(t *testing.T, r *rig) {
			if failed, took := r.handle(receives, "a", "b", "c"); failed != "[]" || took != want {
				t.Errorf("receive %d: %s failed, in %v", receives, failed, took)
			}
		})
	}
}

func TestDuplicatesInABatchWriteOnce(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		if failed, _ := r.handle(1, "a", "a", "a"); failed != "[]" || r.puts.Load() != 1 {
			t.Errorf("%s failed, with %d writes", failed, r.puts.Load())
		}
	})
}

func TestAFileThatOutlastsTheDeadline(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.handle(1, "a")
		storetest.Write(t, r, "inputs/a", strings.Repeat(storetest.Unended, 1000)+"0 0 0")
		r.stalled = "inputs/a"
		if failed, _ := r.handle(1, "a", "b"); failed != "[{a}]" || storetest.Read(t, r, "outputs/a.err") != storetest.None {
			t.Errorf("the first try: %s failed", failed)
		}
		if failed, _ := r.handle(2, "b", "a"); failed != "[{a}]" || storetest.Read(t, r, "outputs/a.err") != storetest.None {
			t.Errorf("second in line: %s failed", failed)
		}
		r.handle(3, "a")
		if got := storetest.Read(t, r, "outputs/a.err"); !strings.Contains(got, "time ran out after 455 cases") || storetest.Read(t, r, "outputs/a.out") != storetest.None {
			t.Errorf("first in line: got %q", got)
		}
		r.stalled = ""
		if failed, _ := r.handle(4, "a"); failed != "[]" || storetest.Read(t, r, "outputs/a.err") != storetest.None || len(storetest.Read(t, r, "outputs/a.out")) != 4000 {
			t.Errorf("a later try: %s failed", failed)
		}
	})
}

func TestAFileHasOneLogLineWithItsMetrics(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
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
		if err := json.Unmarshal(r.log.Bytes(), &line); err != nil || line.Key != "inputs/a" || line.Outcome != "answered" ||
			line.RequestID != "request" || line.Cases != 1 || line.Milliseconds != 7000 || line.AWS.Timestamp != time.Now().UnixMilli() ||
			fmt.Sprint(line.AWS.CloudWatchMetrics) != "[{[[function]] [{cases} {milliseconds} {refused} {failed}]}]" {
			t.Errorf("got %s, %v", &r.log, err)
		}
	})
}
