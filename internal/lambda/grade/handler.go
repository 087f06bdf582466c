// Package grade is the handler of the grade function. It spreads a grading run over
// many invocations with package fanout. Start with [Handler.Handle].
//
// It adds three working files to those of fanout. For the first two, the first write
// wins, and the report follows from them whoever writes it.
//
//	runs/RUN/plan           which shards count
//	runs/RUN/closing        which results the report is made of
//	runs/RUN/announcement   who is sending the run's SNS message, and whether it has gone
package grade

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/internal/lambda/metric"
	"example.com/tempter/internal/pipeline/fanout"
)

// A Handler handles the grade function's invocations.
type Handler struct {
	grade.Grader
	Base     string                                      // what precedes the store's keys in the bucket
	Send     func(context.Context, []Task) error         // sends to the function's own queue
	Announce func(context.Context, *report.Report) error // if set, tells staff about a finished run
	Log      *slog.Logger
}

// A Task is the payload of a direct invocation, or the body of a queue message.
type Task struct {
	Kind string `json:"task"` // "grade", which is the default, "sweep" or "shard"

	// For "grade". The time names the run, and defaults to now.
	Time       time.Time `json:"time,omitzero"`
	Prefix     string    `json:"prefix,omitempty"`
	Assignment string    `json:"assignment,omitempty"` // the title of the scores in import.csv
	Partial    bool      `json:"partial,omitempty"`    // give partial credit

	// For "shard", which the function sends to itself.
	fanout.ShardTask
}

// A Response lists the failed messages for SQS, or tells a direct caller where
// the report will be.
type Response struct {
	BatchItemFailures []events.SQSBatchItemFailure `json:"batchItemFailures,omitzero"`
	Run               string                       `json:"run,omitempty"`
	Report            string                       `json:"report,omitempty"`
}

// Handle does one [Task], or a batch of them from SQS.
func (h *Handler) Handle(ctx context.Context, payload json.RawMessage) (Response, error) {
	var batch events.SQSEvent
	err := json.Unmarshal(payload, &batch)
	if err != nil || len(batch.Records) == 0 || batch.Records[0].EventSource != "aws:sqs" {
		runID, err := h.handleTask(ctx, payload)
		if runID == "" {
			return Response{}, err
		}
		return Response{Run: runID, Report: h.Base + report.Key(runID, report.HTML)}, err
	}
	failures := []events.SQSBatchItemFailure{}
	for _, message := range batch.Records {
		_, err := h.handleTask(ctx, []byte(message.Body))
		if err != nil {
			failures = append(failures, events.SQSBatchItemFailure{ItemIdentifier: message.MessageId})
		}
	}
	return Response{BatchItemFailures: failures}, nil
}

func (h *Handler) handleTask(ctx context.Context, text []byte) (runID string, err error) {
	start := time.Now()
	task := Task{Kind: "grade", Time: start}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields() // or any stray event would start a run
	err = decoder.Decode(&task)
	switch {
	case err != nil:
		err = fmt.Errorf(`not a task such as {"task":"grade"}: %w`, err)
	case task.Kind == "grade":
		runID, err = h.start(ctx, task)
	case task.Kind == "sweep":
		err = h.sweep(ctx)
	case task.Kind == "shard" && task.Run != "":
		runID = task.Run
		err = h.work(ctx, task.ShardTask)
	default:
		err = fmt.Errorf(`the task %q is not "grade", "sweep", or a "shard" with its run`, task.Kind)
	}
	metric.Log(ctx, h.Log, "task", err, []metric.Value{metric.Since("milliseconds", start), metric.Flag("failed", err != nil)},
		slog.String("task", task.Kind), slog.String("run", runID), slog.Int("shard", task.Shard))
	return runID, err
}
