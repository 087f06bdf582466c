// Package split answers an input that one invocation cannot, by spreading its cases over
// a queue. Start with [Worker.Do], which takes an upload or a message of that queue.
//
//  1. An upload is solved as usual. If time runs out, the answers so far are stored.
//  2. An update task reads the input, and counts its cases. It queues parts for those
//     that have no answer.
//  3. A part reads up to its range of cases, solves until time runs out, and stores the
//     answers. It splits what is left into smaller parts.
//  4. The last part queues another update task. That reads the input once more, takes the
//     answers from the store, and writes the results. If some have gone, it is step 2 again.
//
// Only [results.Update] writes to outputs/, so a split input gets the same results and
// the same protection against stale ones as any other. The stored answers belong to one
// version of the input and never change. So any task can be repeated, and none needs a lock.
//
//	runs/split/HASH/answersVERSION/FROM-TO-MILLISECONDS   the answers to a range of cases
//	runs/split/HASH/parts/FROM-TO                         a part that is queued
package split

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/pending"
	"example.com/tempter/internal/pipeline/results"
)

// A Task is the body of a message in the queue of parts. With a Part, it asks to solve that.
// Without one it is an update task, which asks to write the input's results.
type Task struct {
	Key    string `json:"split"`
	Bucket string `json:"bucket"`
	// ETag is the version of the input. It is empty in the update task that starts the work.
	ETag string `json:"etag,omitempty"`
	Part *Part  `json:"part,omitempty"`
	// GiveUp, if set, is the reason to write in place of the answers.
	GiveUp string `json:"give_up,omitempty"`
	// Hops is how many invocations came before it in its chain.
	Hops int `json:"hops,omitempty"`
}

// A Worker does the work of one invocation in one bucket.
type Worker struct {
	Walker *results.Walker
	Store  store.Store
	Bucket string
	Send   func(context.Context, []Task) error // queues tasks
	// Cutoff is when to stop solving, so that there is time to store the answers. Zero is never.
	Cutoff time.Time
	// MaxSolveTime is the most that all invocations together may spend on one version of an input.
	MaxSolveTime time.Duration
	// SolverVersion keeps the answers that two releases store apart.
	SolverVersion string
}

func (w Worker) isPastCutoff() bool { return !w.Cutoff.IsZero() && !time.Now().Before(w.Cutoff) }

// Do does a task from the queue, or, if that is nil, handles an S3 event for the try's key. It
// records a failure where status finds it.
func (w Worker) Do(ctx context.Context, try pending.Try, task *Task) (summary results.Summary, err error) {
	etag := cmp.Or(task, &Task{}).ETag
	if task == nil || !task.mayBePostponed(try.Number-1) {
		try.Begin(ctx, w.Store, etag)
	}
	switch {
	case task == nil:
		summary, err = w.write(ctx, Task{Key: try.Key}, nil)
	case task.Part != nil:
		summary, err = w.doPart(ctx, *task, try.Number > 1)
	default:
		summary, err = w.update(ctx, *task, try.Number)
	}
	summary.ETag = cmp.Or(summary.ETag, etag)
	failure := err
	switch {
	case errors.Is(err, results.ErrNeedsRename): // which status finds out for itself
		summary.Reason = err.Error()
		failure, err = nil, nil
	case errors.Is(err, ErrLater):
		failure = nil
	case err != nil && summary.Outcome != results.Unfinished:
		summary.Outcome = results.Failed
		if summary.FailedKey != "" {
			try.Key, summary.ETag = summary.FailedKey, ""
		}
	}
	try.End(ctx, w.Store, summary.ETag, failure)
	return summary, err
}

// sendUpdate queues an update task after task. A part never writes the results itself: if it
// crashed after a stale write, its retry would stop at the new version, and not fix it.
func (w Worker) sendUpdate(ctx context.Context, task Task, reasonToGiveUp string) error {
	return w.Send(ctx, []Task{{Key: task.Key, Bucket: w.Bucket, ETag: task.ETag, GiveUp: reasonToGiveUp, Hops: task.Hops + 1}})
}

// sendParts queues parts after task, for the cases within a range that l lacks.
func (w Worker) sendParts(ctx context.Context, task Task, l listing, within Part, solved int) error {
	parts := cut(l.missing(within.Range), solved, task.Hops+1)
	if err := w.answersTo(task.Key, task.ETag).replaceMarkers(ctx, l, within, parts); err != nil {
		return err
	}
	var tasks []Task
	for _, r := range parts {
		tasks = append(tasks, Task{Key: task.Key, Bucket: w.Bucket, ETag: task.ETag, Part: &Part{Range: r, Cases: within.Cases}, Hops: task.Hops + 1})
	}
	if err := w.Send(ctx, tasks); err != nil {
		return err
	}
	progressOf(l, within.Cases).Save(ctx, w.Store, task.Key, task.ETag)
	return nil
}

// stop ends a task for a version that has gone, or that has its result. If the version is
// uploaded again, its event starts new parts.
func (w Worker) stop(ctx context.Context, task Task, outcome results.Outcome) (results.Summary, error) {
	w.deleteProgress(ctx, task.Key, task.ETag)
	return results.Summary{Outcome: outcome}, nil
}
