// Package solve is the handler of the solve function. It answers the uploads in one
// event, within its deadline, and tells SQS which messages to redeliver. Start with
// [Handler.Handle].
package solve

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/lambda/event"
	"example.com/tempter/internal/lambda/metric"
	"example.com/tempter/internal/pipeline/results"
)

const maxConcurrentFiles = 16

// A Handler handles the solve function's invocations.
type Handler struct {
	Bucket func(name string) store.Store // returns the part of a bucket under Base
	Base   string                        // the folder that all keys are in; empty, or ends in a slash
	Log    *slog.Logger
}

// A Response lists the failed messages for SQS, or the files for a direct caller.
type Response struct {
	BatchItemFailures []events.SQSBatchItemFailure `json:"batchItemFailures,omitzero"`
	Files             []FileResult                 `json:"files,omitzero"`
	Ignored           []string                     `json:"ignored,omitzero"`
}

// A FileResult is the outcome for one upload, as a direct caller gets it.
type FileResult struct {
	Key     string          `json:"key"`
	Outcome results.Outcome `json:"outcome"`
	Cases   int             `json:"cases"`
}

// A job is one upload to process.
type job struct {
	event.Upload
	message int // its index in the event
	result  FileResult
	err     error
}

// Handle processes one event. It returns an error only to a direct caller; for SQS it
// lists the failed messages instead.
func (h Handler) Handle(ctx context.Context, payload json.RawMessage) (Response, error) {
	e := event.Decode(payload)
	var jobs []*job
	for i, m := range e.Messages {
		for _, u := range m.Uploads {
			jobs = append(jobs, &job{Upload: u, message: i})
		}
		for _, kind := range m.Ignored {
			metric.Log(ctx, h.Log, "event ignored", nil, nil, slog.String("kind", kind))
		}
		if m.Err != nil {
			metric.Log(ctx, h.Log, "event refused", m.Err, []metric.Value{metric.Count("failed", 1)}, slog.String("messageId", m.ID))
		}
	}
	h.runAll(ctx, e, jobs)

	var files []FileResult
	for _, j := range jobs {
		files = append(files, j.result)
		e.Messages[j.message].Err = errors.Join(e.Messages[j.message].Err, j.err)
	}
	if !e.FromQueue {
		return Response{Files: files, Ignored: e.Messages[0].Ignored}, e.Messages[0].Err
	}
	failures := []events.SQSBatchItemFailure{}
	for _, m := range e.Messages {
		if m.Err != nil {
			failures = append(failures, events.SQSBatchItemFailure{ItemIdentifier: m.ID})
		}
	}
	return Response{BatchItemFailures: failures}, nil
}

// runAll runs new messages concurrently. Redelivered ones may have failed because of
// their size, so they run one at a time, and the first has the whole invocation.
func (h Handler) runAll(ctx context.Context, e event.Event, jobs []*job) {
	// Stop solving in time to write an .err, and stop everything in time to respond.
	var cutoff time.Time
	deadline, hasDeadline := ctx.Deadline()
	if hasDeadline {
		reserve := min(10*time.Second, time.Until(deadline)/4)
		cutoff = deadline.Add(-reserve)
		var stop context.CancelFunc
		ctx, stop = context.WithDeadline(ctx, deadline.Add(-reserve/3))
		defer stop()
	}

	// Duplicates wait for each other, so that all but the first find the work done.
	locks := map[event.Upload]chan struct{}{}
	var concurrent, sequential []*job
	for _, j := range jobs {
		locks[j.Upload] = make(chan struct{}, 1)
		if e.Messages[j.message].Redelivered || !e.FromQueue && len(jobs) == 1 {
			sequential = append(sequential, j)
		} else {
			concurrent = append(concurrent, j)
		}
	}
	updater := results.NewUpdater()
	run := func(j *job, cutoff time.Time) {
		locks[j.Upload] <- struct{}{}
		defer func() { <-locks[j.Upload] }()
		h.run(ctx, updater, cutoff, j)
	}
	var group errgroup.Group
	group.SetLimit(maxConcurrentFiles)
	group.Go(func() error {
		for _, j := range sequential {
			run(j, cutoff)
			if j.result.Outcome != results.Gone { // such as the other spelling of an EventBridge key, which took no time
				cutoff = time.Time{}
			}
		}
		return nil
	})
	for _, j := range concurrent {
		group.Go(func() error {
			run(j, time.Time{})
			return nil
		})
	}
	_ = group.Wait() // each job keeps its own error
}

// run updates one upload's results, and logs one line for it.
func (h Handler) run(ctx context.Context, updater *results.Updater, cutoff time.Time, j *job) {
	start := time.Now()
	done := results.Summary{Outcome: results.Ignored}
	var err error
	key, isUnderBase := strings.CutPrefix(j.Key, h.Base)
	if isUnderBase {
		done, err = updater.Update(ctx, h.Bucket(j.Bucket), key, cutoff)
	}
	if err != nil && done.Outcome != results.Unfinished {
		done.Outcome = "failed"
	}
	j.result = FileResult{Key: j.Key, Outcome: done.Outcome, Cases: done.Cases}
	j.err = err
	for _, backup := range done.Backups {
		h.Log.WarnContext(ctx, backup.Warning, slog.String("key", backup.Key))
	}
	metric.Log(ctx, h.Log, "file", err, []metric.Value{
		metric.Count("cases", done.Cases),
		metric.Since("milliseconds", start),
		metric.Flag("refused", done.Outcome.IsRefusal()),
		metric.Flag("failed", err != nil),
	}, slog.String("key", j.Key), slog.String("outcome", string(done.Outcome)))
}
