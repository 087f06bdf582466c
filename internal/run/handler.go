package run

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"example.com/tempter/internal/metric"
	"example.com/tempter/internal/report"
)

// A Task is what the grade function is asked to do.
type Task struct {
	Task string `json:"task"` // "grade", which is the default, "sweep" or "shard"

	// For "grade". The time names the run, and is by default now.
	Time   time.Time `json:"time,omitzero"`
	Prefix string    `json:"prefix,omitempty"`

	// For "shard", which the function sends to itself.
	Run    string `json:"run,omitempty"`
	Shard  int    `json:"shard,omitempty"`
	Shards int    `json:"shards,omitempty"`
	Hash   string `json:"hash,omitempty"`
}

// A Response lists the failed messages for SQS, or tells a direct caller where
// the report will be.
type Response struct {
	BatchItemFailures []events.SQSBatchItemFailure `json:"batchItemFailures,omitzero"`
	Run               string                       `json:"run,omitempty"`
	Report            string                       `json:"report,omitempty"`
}

// Handle does a task, or a batch of them from SQS.
func (r *Runner) Handle(ctx context.Context, payload json.RawMessage) (Response, error) {
	var batch events.SQSEvent
	if json.Unmarshal(payload, &batch) != nil || len(batch.Records) == 0 || batch.Records[0].EventSource != "aws:sqs" {
		run, err := r.do(ctx, payload)
		if run == "" {
			return Response{}, err
		}
		return Response{Run: run, Report: report.Key(run, report.HTML)}, err
	}
	failures := []events.SQSBatchItemFailure{}
	for _, message := range batch.Records {
		if _, err := r.do(ctx, []byte(message.Body)); err != nil {
			failures = append(failures, events.SQSBatchItemFailure{ItemIdentifier: message.MessageId})
		}
	}
	return Response{BatchItemFailures: failures}, nil
}

func (r *Runner) do(ctx context.Context, text []byte) (run string, err error) {
	start, t := time.Now(), Task{Task: "grade", Time: r.Now()}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields() // or any stray event would start a run
	switch err = decoder.Decode(&t); {
	case err != nil:
		err = fmt.Errorf(`not a task such as {"task":"grade"}: %w`, err)
	case t.Task == "grade":
		run, err = r.start(ctx, t.Time, t.Prefix)
	case t.Task == "sweep":
		err = r.sweep(ctx)
	case t.Task == "shard" && t.Run != "":
		run, err = t.Run, r.work(ctx, t)
	default:
		err = fmt.Errorf(`the task %q is neither "grade" nor "sweep", nor a whole "shard"`, t.Task)
	}
	metric.Log(ctx, r.Log, "task", err, []metric.Value{metric.Since("milliseconds", start), metric.Flag("failed", err != nil)},
		slog.String("task", t.Task), slog.String("run", run), slog.Int("shard", t.Shard))
	return run, err
}
