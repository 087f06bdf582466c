// Package run spreads a grading run over many invocations, with the bucket as
// its only state. Every step may be repeated, and may die at any point.
//
//	runs/open/RUN           there from the run's start until its report is out
//	runs/RUN/shards/HASH    work, named by its content, so rival planners cannot mix theirs
//	runs/RUN/plan           the shards that count; the first plan written wins
//	runs/RUN/results/N      the first result written wins
//	runs/RUN/closing        which results the report is made of; the first wins
//
// Each worker writes its result and then looks for a full set, so at least one
// sees them all. The report follows from what has won, whoever writes it.
package run

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"time"

	"example.com/tempter/internal/grade"
	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/report"
	"example.com/tempter/internal/store"
)

const (
	// ShardSize is the number of files in a shard, as a rule.
	ShardSize = 2000
	// maxShards keeps the results to one page of a listing, so that looking for a
	// full set costs a request a shard.
	maxShards = 1000
	// overdue leaves time for a shard to be tried three times.
	overdue = 4 * time.Hour

	openFolder = layout.Runs + "open/"
)

// A Runner takes the steps of runs.
type Runner struct {
	grade.Course
	ShardSize int
	Send      func(context.Context, []Task) error // to the queue
	Now       func() time.Time
	Log       *slog.Logger
}

type opening struct {
	report.Header
	Opened time.Time `json:"opened"`
}

type plan struct {
	grade.Roster
	Shards []plannedShard `json:"shards"`
}

type plannedShard struct {
	Hash    string `json:"hash"`
	Columns []int  `json:"columns"`
}

func fileKey(run, name string) string        { return layout.Runs + run + "/" + name }
func resultKey(run string, shard int) string { return fileKey(run, "results/"+strconv.Itoa(shard)) }

// settle writes value unless another has been, and returns the one that stands.
func settle[T any](ctx context.Context, s store.Store, key string, value T) (T, error) {
	err := store.WriteJSON(ctx, s, key, value, "")
	if errors.Is(err, store.ErrChanged) {
		value, _, err = store.ReadJSON[T](ctx, s, key)
	}
	return value, err
}

func (r *Runner) exists(ctx context.Context, key string) (bool, error) {
	_, err := r.Store.Head(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// start plans the run for that time, and queues the shards that have no result.
func (r *Runner) start(ctx context.Context, at time.Time, prefix string) (run string, _ error) {
	h, err := report.NewHeader(ctx, r.Store, at, prefix)
	if err != nil {
		return "", err
	}
	if published, err := r.exists(ctx, report.Key(h.Run, report.JSON)); err != nil {
		return h.Run, err
	} else if published {
		return h.Run, r.close(ctx, h.Run)
	}
	if _, err := settle(ctx, r.Store, openFolder+h.Run, opening{h, r.Now()}); err != nil {
		return h.Run, err
	}
	p, _, err := store.ReadJSON[plan](ctx, r.Store, fileKey(h.Run, "plan"))
	if errors.Is(err, store.ErrNotFound) {
		p, err = r.plan(ctx, h)
	}
	if err != nil {
		return h.Run, err
	}
	return h.Run, r.dispatch(ctx, h.Run, p)
}

func (r *Runner) plan(ctx context.Context, h report.Header) (plan, error) {
	whole, err := r.Plan(ctx, h.Prefix)
	if err != nil {
		return plan{}, err
	}
	shards := whole.Split(r.ShardSize, maxShards)
	p := plan{whole.Roster, make([]plannedShard, len(shards))}
	err = r.InParallel(ctx, len(shards), func(ctx context.Context, i int) error {
		text, err := json.Marshal(shards[i])
		if err != nil {
			return err
		}
		p.Shards[i].Hash = fmt.Sprintf("%x", sha256.Sum256(text))
		for _, task := range shards[i].Tasks {
			p.Shards[i].Columns = append(p.Shards[i].Columns, task.Column)
		}
		_, err = r.Store.Put(ctx, fileKey(h.Run, "shards/"+p.Shards[i].Hash), store.Write{Body: bytes.NewReader(text)})
		return err
	})
	if err != nil {
		return plan{}, err
	}
	return settle(ctx, r.Store, fileKey(h.Run, "plan"), p)
}

func (r *Runner) dispatch(ctx context.Context, run string, p plan) error {
	missing, err := r.missing(ctx, run, len(p.Shards))
	if err != nil {
		return err
	}
	if len(missing) == 0 {
		return r.close(ctx, run)
	}
	tasks := make([]Task, len(missing))
	for i, shard := range missing {
		tasks[i] = Task{Task: "shard", Run: run, Shard: shard, Shards: len(p.Shards), Hash: p.Shards[shard].Hash}
	}
	return r.Send(ctx, tasks)
}

// work grades one shard, and closes the run if it was the last.
func (r *Runner) work(ctx context.Context, t Task) error {
	if open, err := r.exists(ctx, openFolder+t.Run); !open {
		return err
	}
	done, err := r.exists(ctx, resultKey(t.Run, t.Shard))
	if err == nil && !done {
		err = r.gradeShard(ctx, t)
	}
	if err != nil {
		return err
	}
	if missing, err := r.missing(ctx, t.Run, t.Shards); err != nil || len(missing) > 0 {
		return err
	}
	return r.close(ctx, t.Run)
}

func (r *Runner) gradeShard(ctx context.Context, t Task) error {
	shard, _, err := store.ReadJSON[grade.Shard](ctx, r.Store, fileKey(t.Run, "shards/"+t.Hash))
	if err != nil {
		return err
	}
	result, err := r.Work(ctx, shard)
	if err == nil {
		_, err = settle(ctx, r.Store, resultKey(t.Run, t.Shard), result)
	}
	return err
}

// missing returns the shards that have no result.
func (r *Runner) missing(ctx context.Context, run string, shards int) (missing []int, _ error) {
	keys, err := r.Store.List(ctx, fileKey(run, "results/"))
	for shard := range shards {
		if _, found := slices.BinarySearch(keys, resultKey(run, shard)); !found {
			missing = append(missing, shard)
		}
	}
	return missing, err
}
