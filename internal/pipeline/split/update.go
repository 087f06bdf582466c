package split

import (
	"context"
	"errors"
	"fmt"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/solver/judge"
)

// ErrLater asks for a task to be redelivered, although nothing has failed.
var ErrLater = errors.New("parts of this input are running already")

// errPartsQueued ends an update without a write.
var errPartsQueued = errors.New("parts have been queued")

// maxPostponements is fewer than the tries that the queue allows.
const maxPostponements = 7

// An updateTask is the state of one, across the attempts that the updater makes.
type updateTask struct {
	Worker
	task     Task
	receives int
	attempts int
	etag     string // of the version that was read last
}

// update writes an input's results from the stored answers, or queues parts for the cases
// that have none. It goes by the input as it is now, which may not be the task's version.
func (w Worker) update(ctx context.Context, task Task, receives int) (results.Summary, error) {
	u := updateTask{Worker: w, task: task, receives: receives, etag: task.ETag}
	summary, err := w.Updater.Update(ctx, w.Store, task.Key, results.Options{Solve: u.solve, Cutoff: w.Cutoff, MayBeGivenUp: true})
	switch {
	case errors.Is(err, errPartsQueued):
		summary.Outcome = results.Split
		return summary, nil
	case errors.Is(err, ErrLater):
		summary.Outcome = results.Split
	case err == nil && u.etag != "":
		w.deleteProgress(ctx, task.Key, u.etag)
	}
	return summary, err
}

func (u *updateTask) solve(ctx context.Context, key string, input *store.Object) (results.Output, error) {
	u.attempts++
	u.etag = input.ETag
	if u.task.GiveUp != "" && key == u.task.Key && input.ETag == u.task.ETag {
		return giveUp(key, u.task.GiveUp), nil
	}
	// A duplicate event would start a second set of parts. It waits and is not dropped,
	// because those that are running may have just stopped.
	if u.task.ETag == "" && u.receives <= maxPostponements && u.arePartsRunning(ctx, key, input.ETag) {
		return results.Output{}, ErrLater
	}
	// Reading may be slow by chance, or begin late because the input changed. So it is
	// called too slow only on a retry that has had the whole invocation.
	return u.assemble(ctx, key, input, u.receives > 1 && u.attempts == 1)
}

// assemble reads an input, and gives each case its stored answer. If some have none, it
// queues parts for them, and returns [errPartsQueued].
func (w Worker) assemble(ctx context.Context, key string, input *store.Object, mayGiveUp bool) (results.Output, error) {
	stored := w.answersTo(key, input.ETag)
	listing, err := stored.list(ctx)
	if err != nil {
		return results.Output{}, err
	}
	known, err := stored.read(ctx, listing)
	if err != nil {
		return results.Output{}, err
	}
	readCtx, cancel := results.WithOptionalDeadline(ctx, w.Cutoff)
	defer cancel()
	stopReports := w.reportWhileBusy(ctx, key, input.ETag)
	r := replay{known: known}
	out, err := w.Updater.Solve(readCtx, key, input, r.solve)
	stopReports()
	if err != nil && w.isPastCutoff() && mayGiveUp {
		return giveUp(key, readingTooSlow(r.cases)), nil
	}
	if err != nil && w.isPastCutoff() {
		return out, fmt.Errorf("out of time after reading %d cases: %w", r.cases, err)
	}
	needsAnswers := out.Outcome != results.Refused
	if err != nil || !needsAnswers || r.cases <= known.Len() {
		return out, err
	}

	var tasks []Task
	for _, missing := range listing.missing(Range{To: r.cases}) {
		tasks = append(tasks, Task{Key: key, Bucket: w.Bucket, ETag: input.ETag, Part: &Part{Range: missing, Cases: r.cases}})
	}
	err = w.Send(ctx, tasks)
	if err != nil {
		return results.Output{}, err
	}
	w.putProgress(ctx, key, input.ETag, progressOf(listing, r.cases))
	return results.Output{}, errPartsQueued
}

// A replay answers the cases of an object's inputs from a list, as far as that goes.
type replay struct {
	known *answers.Bits
	cases int // read so far
}

func (p *replay) solve(ctx context.Context, name string, file tree.File) (answers.Solution, error) {
	return answers.SolveWith(name, file, func(r *judge.Reader, own *answers.Bits) error {
		for ctx.Err() == nil {
			n, err := r.Skip(maxSkip)
			own.AppendRange(p.known, p.cases, min(p.cases+n, p.known.Len()))
			p.cases += n
			if err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}
