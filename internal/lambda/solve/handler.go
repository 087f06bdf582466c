// Package solve is the handler of the solve function. It answers the uploads in one
// event, or does a part of a split one, and tells SQS which messages to redeliver. Start
// with [Handler.Handle].
package solve

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/lambda/event"
	"example.com/tempter/internal/lambda/metric"
	"example.com/tempter/internal/pipeline/pending"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/internal/pipeline/split"
)

const maxConcurrentFiles = 16

// A Handler handles the solve function's invocations.
type Handler struct {
	Bucket func(name string) store.Store // returns the part of a bucket under Base
	Base   string                        // the folder that all keys are in; empty, or ends in a slash
	Log    *slog.Logger

	// Send and MaxSolveTime are as for [split.Worker].
	Send         func(context.Context, []split.Task) error
	MaxSolveTime time.Duration
	// RedeliverUpload and RedeliverTask make a message of that queue visible after a delay.
	RedeliverUpload, RedeliverTask func(ctx context.Context, receiptHandle string, delay time.Duration) error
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
	Reason  string          `json:"reason,omitempty"`
}

// A job is one upload to process, or its message's task.
type job struct {
	event.Upload
	message *event.Message
	result  FileResult
	err     error
}

// Handle processes one event. It returns an error only to a direct caller; for SQS it
// lists the failed messages instead.
func (h Handler) Handle(ctx context.Context, payload json.RawMessage) (Response, error) {
	e := event.Decode(payload)
	var jobs []*job
	for i := range e.Messages {
		jobs = append(jobs, h.jobsOf(ctx, &e.Messages[i])...)
	}
	h.runAll(ctx, jobs)

	var files []FileResult
	for _, j := range jobs {
		files = append(files, j.result)
		j.message.Err = errors.Join(j.message.Err, j.err)
	}
	if !e.FromQueue {
		return Response{Files: files, Ignored: e.Messages[0].Ignored}, e.Messages[0].Err
	}
	ctx, stop := stopBeforeDeadline(ctx, 1.0/8)
	defer stop()
	failures := []events.SQSBatchItemFailure{}
	var retries sync.WaitGroup
	for _, m := range e.Messages {
		if m.Err != nil {
			failures = append(failures, events.SQSBatchItemFailure{ItemIdentifier: m.ID})
			retries.Go(func() { h.scheduleRetry(ctx, m) })
		}
	}
	retries.Wait()
	return Response{BatchItemFailures: failures}, nil
}

// jobsOf returns a message's jobs, and logs whatever else is in it.
func (h Handler) jobsOf(ctx context.Context, m *event.Message) (jobs []*job) {
	for _, u := range m.Uploads {
		jobs = append(jobs, &job{Upload: u, message: m})
	}
	if m.Task != nil {
		jobs = append(jobs, &job{Upload: event.Upload{Bucket: m.Task.Bucket, Key: h.Base + m.Task.Key}, message: m})
	}
	for _, kind := range m.Ignored {
		metric.Log(ctx, h.Log, "event ignored", nil, nil, slog.String("kind", kind))
	}
	if m.Err != nil {
		metric.Log(ctx, h.Log, "event refused", m.Err, []metric.Value{metric.Count("failed", 1)}, slog.String("messageId", m.ID))
	}
	return jobs
}

// beforeDeadline returns the time at which a share of the reserve is left, or zero if ctx
// has no deadline. The reserve is the end of an invocation, which is not for solving.
func beforeDeadline(ctx context.Context, share float64) time.Time {
	deadline, hasDeadline := ctx.Deadline()
	if !hasDeadline {
		return time.Time{}
	}
	reserve := min(10*time.Second, time.Until(deadline)/4)
	return deadline.Add(-time.Duration(share * float64(reserve)))
}

func stopBeforeDeadline(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	return results.WithOptionalDeadline(ctx, beforeDeadline(ctx, share))
}

// runAll runs the jobs concurrently. One that is out of time is split and does not fail,
// so a heavy file costs the others none of their tries.
func (h Handler) runAll(ctx context.Context, jobs []*job) {
	// Stop solving in time to store the answers, and stop everything in time to respond.
	worker := split.Worker{
		Walker: results.NewWalker(), Send: h.Send, Cutoff: beforeDeadline(ctx, 1), MaxSolveTime: h.MaxSolveTime, SolverVersion: results.SolverVersion,
	}
	ctx, stop := stopBeforeDeadline(ctx, 1.0/4)
	defer stop()

	// Duplicates wait for each other, so that all but the first find the work done.
	locks := map[event.Upload]chan struct{}{}
	for _, j := range jobs {
		locks[j.Upload] = make(chan struct{}, 1)
	}
	var group errgroup.Group
	group.SetLimit(maxConcurrentFiles)
	for _, j := range jobs {
		group.Go(func() error {
			locks[j.Upload] <- struct{}{}
			defer func() { <-locks[j.Upload] }()
			h.run(ctx, worker, j)
			return nil
		})
	}
	_ = group.Wait() // each job keeps its own error
}

// run does one job.
func (h Handler) run(ctx context.Context, worker split.Worker, j *job) {
	start := time.Now()
	worker.Store = h.Bucket(j.Bucket)
	worker.Bucket = j.Bucket
	key, isUnderBase := strings.CutPrefix(j.Key, h.Base)
	try := pending.Try{Key: key, MessageID: j.message.ID, Number: max(j.message.Receives, 1)}
	try.IsLast = try.Number >= maxTries || j.message.ID == ""
	done := results.Summary{Outcome: results.Ignored, Reason: "it is not under " + h.Base}
	if isUnderBase {
		done, j.err = worker.Do(ctx, try, j.message.Task)
	}
	j.result = FileResult{Key: j.Key, Outcome: done.Outcome, Cases: done.Cases, Reason: done.Reason}
	h.logJob(ctx, j, try, done, start)
}
