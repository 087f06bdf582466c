package grade

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"example.com/tempter/internal/grading/report"
	"example.com/tempter/internal/lambda/metric"
)

// An Order is what the grade function is asked to do.
type Order struct {
	Task string `json:"task"` // "grade", which is the default, "sweep" or "shard"

	// For "grade". The time names the run, and is by default now.
	Time       time.Time `json:"time,omitzero"`
	Prefix     string    `json:"prefix,omitempty"`
	Assignment string    `json:"assignment,omitempty"` // the title of the scores in import.csv

	// For "shard", which the function sends to itself.
	Run    string `json:"run,omitempty"`
	Shard  int    `json:"shard,omitempty"`
	Shards int    `json:"shards,omitempty"`
	Hash   string `json:"hash,omitempty"`
}

// A Reply lists the failed messages for SQS, or tells a direct caller where
// the report will be.
type Reply struct {
	BatchItemFailures []events.SQSBatchItemFailure `json:"batchItemFailures,omitzero"`
	Run               string                       `json:"run,omitempty"`
	Report            string                       `json:"report,omitempty"`
}

// Handle does a task, or a batch of them from SQS.
func (r *Runner) Handle(ctx context.Context, payload json.RawMessage) (Reply, error) {
	var batch events.SQSEvent
	err := json.Unmarshal(payload, &batch)
	if err != nil || len(batch.Records) == 0 || batch.Records[0].EventSource != "aws:sqs" {
		run, err := r.do(ctx, payload)
		if run == "" {
			return Reply{}, err
		}
		return Reply{Run: run, Report: r.Base + report.Key(run, report.HTML)}, err
	}
	failures := []events.SQSBatchItemFailure{}
	for _, message := range batch.Records {
		if _, err := r.do(ctx, []byte(message.Body)); err != nil {
			failures = append(failures, events.SQSBatchItemFailure{ItemIdentifier: message.MessageId})
		}
	}
	return Reply{BatchItemFailures: failures}, nil
}

func (r *Runner) do(ctx context.Context, text []byte) (run string, err error) {
	start := time.Now()
	o := Order{Task: "grade", Time: r.Now()}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields() // or any stray event would start a run
	err = decoder.Decode(&o)
	switch {
	case err != nil:
		err = fmt.Errorf(`not a task such as {"task":"grade"}: %w`, err)
	case o.Task == "grade":
		run, err = r.start(ctx, o)
	case o.Task == "sweep":
		err = r.sweep(ctx)
	case o.Task == "shard" && o.Run != "":
		run = o.Run
		err = r.work(ctx, o)
	default:
		err = fmt.Errorf(`the task %q is neither "grade" nor "sweep", nor a whole "shard"`, o.Task)
	}
	metric.Log(ctx, r.Log, "task", err, []metric.Value{metric.Since("milliseconds", start), metric.Flag("failed", err != nil)},
		slog.String("task", o.Task), slog.String("run", run), slog.Int("shard", o.Shard))
	return run, err
}
