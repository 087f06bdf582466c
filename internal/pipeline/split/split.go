// Package split answers an input that one invocation cannot, by spreading its cases over
// a queue. Start with [Worker.Upload]; the queue's messages go to [Worker.Do].
//
//  1. An upload is solved as usual. If time runs out, the answers so far are stored.
//  2. An update task reads the input, and counts its cases. It queues a part for those
//     that have no answer.
//  3. A part reads up to its range of cases, solves until time runs out, and stores the
//     answers. It splits what is left into smaller parts, by the speed that it measured.
//  4. The part that sees every answer stored queues another update task. That reads the
//     input once more, takes the answers from the store, and writes the results.
//
// Only [results.Updater] writes to outputs/, so a split input gets the same results and
// the same protection against stale ones as any other. The stored answers belong to one
// version of the input and never change. So any task can be repeated, and none needs a lock.
//
//	runs/split/HASH/results/FROM-TO-MILLISECONDS   the answers to a range of cases
//	runs/progress/HASH                             how far the work has got, for status and submit
package split

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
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
}

// A Worker does the work of one invocation in one bucket.
type Worker struct {
	Updater *results.Updater
	Store   store.Store
	Bucket  string
	// Send queues tasks. If it is nil, an input that does not finish is given up.
	Send func(context.Context, []Task) error
	// Cutoff is when to stop solving, so that there is time to store the answers. Zero is never.
	Cutoff time.Time
	// MaxSolveTime is the most that all invocations together may spend on one version of an input.
	MaxSolveTime time.Duration
}

func hash(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:16])
}

func (w Worker) isPastCutoff() bool { return !w.Cutoff.IsZero() && !time.Now().Before(w.Cutoff) }

// Upload handles an S3 event for key. If time runs out, it leaves the rest to the queue.
func (w Worker) Upload(ctx context.Context, key string) (results.Summary, error) {
	summary, err := w.Updater.Update(ctx, w.Store, key, results.Options{Solve: w.solveUntilCutoff, Cutoff: w.Cutoff, Restart: true})
	if summary.Outcome == results.Unfinished && err == nil { // with no queue, only a retry can answer it
		return summary, errors.New("out of time, and there is no queue to split the input over")
	}
	if err == nil || !w.isPastCutoff() || w.Send == nil {
		return summary, err
	}
	summary.Outcome = results.Split
	return summary, w.Send(ctx, []Task{{Key: key, Bucket: w.Bucket}})
}

// solveUntilCutoff solves an input as usual. If time runs out, it stores the answers so far.
func (w Worker) solveUntilCutoff(ctx context.Context, key string, input *store.Object) (results.Output, error) {
	start := time.Now()
	solveCtx, cancel := results.WithOptionalDeadline(ctx, w.Cutoff)
	defer cancel()
	stopReports := w.reportWhileBusy(ctx, key, input.ETag)
	var solved []*answers.Bits // of each input in the object
	out, solveErr := w.Updater.Solve(solveCtx, key, input, func(ctx context.Context, name string, file tree.File) (answers.Solution, error) {
		solution, err := answers.Solve(ctx, name, file)
		solved = append(solved, solution.Answers)
		return solution, err
	})
	stopReports()
	if solveErr == nil || !w.isPastCutoff() {
		return out, solveErr
	}
	all := &answers.Bits{}
	for _, some := range solved {
		all.AppendRange(some, 0, some.Len())
	}
	if w.Send == nil {
		return giveUp(key, fmt.Sprintf("time ran out after %d cases; %s", all.Len(), raiseTimeout)), nil
	}
	w.touchProgress(ctx, key, input.ETag)
	e := entry{Range: Range{To: all.Len()}, took: time.Since(start)}
	return results.Output{}, errors.Join(solveErr, w.answersTo(key, input.ETag).put(ctx, e, all))
}

// Do does a task from the queue, whose message has been received that many times.
func (w Worker) Do(ctx context.Context, task Task, receives int) (results.Summary, error) {
	if task.Part != nil {
		return w.doPart(ctx, task, receives > 1)
	}
	return w.update(ctx, task, receives)
}
