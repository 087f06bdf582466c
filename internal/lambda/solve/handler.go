// Package solve is the solve function: it answers the uploads in one event,
// within its deadline, and says which messages must come again.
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

const sideBySide = 16

// A Handler handles the solve function's invocations.
type Handler struct {
	Bucket func(name string) store.Store // its part under Base
	Base   string                        // the folder that all keys are in; empty, or ends in a slash
	Log    *slog.Logger
}

// A Response lists the failed messages for SQS, or the files for a direct caller.
type Response struct {
	BatchItemFailures []events.SQSBatchItemFailure `json:"batchItemFailures,omitzero"`
	Files             []Fate                       `json:"files,omitzero"`
	Ignored           []string                     `json:"ignored,omitzero"`
}

// A Fate says what became of one upload.
type Fate struct {
	Key     string          `json:"key"`
	Outcome results.Outcome `json:"outcome"`
	Cases   int             `json:"cases"`
}

type job struct {
	event.Upload
	message int
	fate    Fate
	err     error
}

// Handle returns an error only to a direct caller.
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

	var files []Fate
	for _, j := range jobs {
		files = append(files, j.fate)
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

// runAll runs new messages side by side. Redelivered ones may have failed for
// their size, so they run one at a time, and the first has the whole invocation.
func (h Handler) runAll(ctx context.Context, e event.Event, jobs []*job) {
	// Stop solving in time to explain, and stop everything in time to respond.
	var cutoff time.Time
	if deadline, ok := ctx.Deadline(); ok {
		reserve := min(10*time.Second, time.Until(deadline)/4)
		cutoff = deadline.Add(-reserve)
		var stop context.CancelFunc
		ctx, stop = context.WithDeadline(ctx, deadline.Add(-reserve/3))
		defer stop()
	}

	// Duplicates take turns, so that all but the first find the work done.
	turns := map[event.Upload]chan struct{}{}
	var fresh, oneByOne []*job
	for _, j := range jobs {
		turns[j.Upload] = make(chan struct{}, 1)
		if e.Messages[j.message].Redelivered || !e.FromQueue && len(jobs) == 1 {
			oneByOne = append(oneByOne, j)
		} else {
			fresh = append(fresh, j)
		}
	}
	updater := results.NewUpdater()
	run := func(j *job, cutoff time.Time) {
		turns[j.Upload] <- struct{}{}
		defer func() { <-turns[j.Upload] }()
		h.run(ctx, updater, cutoff, j)
	}
	var group errgroup.Group
	group.SetLimit(sideBySide)
	group.Go(func() error {
		for _, j := range oneByOne {
			run(j, cutoff)
			if j.fate.Outcome != results.Gone { // such as the other reading of an EventBridge key, which took no time
				cutoff = time.Time{}
			}
		}
		return nil
	})
	for _, j := range fresh {
		group.Go(func() error {
			run(j, time.Time{})
			return nil
		})
	}
	_ = group.Wait() // each job keeps its own error
}

func (h Handler) run(ctx context.Context, updater *results.Updater, cutoff time.Time, j *job) {
	start := time.Now()
	done := results.Summary{Outcome: results.Ignored}
	var err error
	if key, ok := strings.CutPrefix(j.Key, h.Base); ok {
		done, err = updater.Update(ctx, h.Bucket(j.Bucket), key, cutoff)
	}
	if err != nil && done.Outcome != results.Unfinished {
		done.Outcome = "failed"
	}
	j.fate = Fate{Key: j.Key, Outcome: done.Outcome, Cases: done.Cases}
	j.err = err
	for _, kept := range done.Backups {
		h.Log.WarnContext(ctx, kept.Warning, slog.String("key", kept.Key))
	}
	metric.Log(ctx, h.Log, "file", err, []metric.Value{
		metric.Count("cases", done.Cases),
		metric.Since("milliseconds", start),
		metric.Flag("refused", done.Outcome.IsRefusal()),
		metric.Flag("failed", err != nil),
	}, slog.String("key", j.Key), slog.String("outcome", string(done.Outcome)))
}
