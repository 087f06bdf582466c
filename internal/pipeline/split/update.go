package split

import (
	"context"
	"errors"
	"fmt"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/pipeline/fanout"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/solver/judge"
)

// errPartsQueued ends an update without a write.
var errPartsQueued = errors.New("parts have been queued")

// update writes an input's results from the stored answers, or queues parts for the cases
// that have none. It goes by the input as it is now, which may not be the task's version.
func (w Worker) update(ctx context.Context, task Task, isRetry bool) (results.Summary, error) {
	// Reading may be slow by chance, or begin late because the input changed. So it is
	// called too slow only when it has had a whole invocation for the second time.
	mayGiveUp := isRetry
	var etag string
	solve := func(ctx context.Context, key string, input *store.Object) (results.Output, error) {
		defer func() { mayGiveUp = false }()
		etag = input.ETag
		if task.GiveUp != "" && key == task.Key && input.ETag == task.ETag {
			return giveUp(key, task.GiveUp), nil
		}
		return w.assemble(ctx, key, input, mayGiveUp)
	}
	summary, err := w.Updater.Update(ctx, w.Store, task.Key, results.Options{Solve: solve, Cutoff: w.Cutoff, MayBeGivenUp: true})
	if errors.Is(err, errPartsQueued) {
		summary.Outcome = results.Split
		return summary, nil
	}
	if err == nil && etag != "" {
		w.deleteProgress(ctx, task.Key, etag)
	}
	return summary, err
}

// assemble reads an input, and gives each case its stored answer. If some have none, it
// queues parts for them, and returns [errPartsQueued].
func (w Worker) assemble(ctx context.Context, key string, input *store.Object, mayGiveUp bool) (results.Output, error) {
	run := w.runOf(key, input.ETag)
	listing, err := run.List(ctx)
	if err != nil {
		return results.Output{}, err
	}
	known, err := readKnown(ctx, run, listing)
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
	if err != nil || r.cases <= known.Len() || out.Outcome == results.Refused { // which shows no answers
		return out, err
	}

	w.putProgress(ctx, key, input.ETag, progressOf(listing, r.cases))
	var tasks []Task
	for _, missing := range listing.Missing(fanout.Range{To: r.cases}) {
		tasks = append(tasks, Task{Key: key, Bucket: w.Bucket, ETag: input.ETag, Part: &Part{Range: missing, Cases: r.cases}})
	}
	err = w.Send(ctx, tasks)
	if err != nil {
		return results.Output{}, err
	}
	return results.Output{}, errPartsQueued
}

// readKnown returns the stored answers from the first case up to the first that has none.
func readKnown(ctx context.Context, run fanout.Run[*answers.Bits], listing fanout.Listing) (*answers.Bits, error) {
	var needed []fanout.Entry
	end := 0
	for _, e := range listing {
		if e.From <= end && e.To > end {
			needed = append(needed, e)
			end = e.To
		}
	}
	stored, err := run.Read(ctx, needed)
	if err != nil {
		return nil, err
	}
	known := &answers.Bits{}
	for i, e := range needed {
		if stored[i] == nil || stored[i].Len() != e.Len() {
			return nil, fmt.Errorf("the stored answers to cases %d to %d are damaged; delete %s", e.From+1, e.To, run.Key(""))
		}
		known.AppendRange(stored[i], known.Len()-e.From, e.Len())
	}
	return known, nil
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
