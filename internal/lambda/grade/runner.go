// Package grade is the grade function. It spreads a run over many invocations,
// with the bucket as its only state. Every step may be repeated, and may die at
// any point.
//
//	runs/open/RUN           there from the run's start until its report is out
//	runs/RUN/shards/HASH    work, named by its content, so rival planners cannot mix theirs
//	runs/RUN/plan           the shards that count; the first plan written wins
//	runs/RUN/results/N      the first result written wins
//	runs/RUN/closing        which results the report is made of; the first wins
//	runs/RUN/announcement   who is sending the run's message, and whether it has gone
//
// Each worker writes its result and then looks for a full set, so at least one
// sees them all. The report follows from what has won, whoever writes it.
package grade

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

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course/roster"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
)

const (
	// ShardSize is the number of files in a shard, as a rule.
	ShardSize = 2000
	// maxShards keeps the results to one page of a listing, so that looking for a
	// full set costs a request a shard.
	maxShards = 1000
	// overdue leaves time for a shard to be tried three times.
	overdue = 4 * time.Hour
	// planVersion is that of the working files. A run that another release planned
	// is closed as incomplete, and never misread.
	planVersion = 2

	openFolder = layout.Runs + "open/"
)

// A Runner takes the steps of runs.
type Runner struct {
	grade.Grader
	Base      string // what precedes the store's keys in the bucket
	ShardSize int
	Send      func(context.Context, []Order) error        // to the queue
	Announce  func(context.Context, *report.Report) error // if set, it tells staff of a run
	Now       func() time.Time
	Log       *slog.Logger
}

type opening struct {
	gradebook.Header
	Opened time.Time `json:"opened"`
}

type plan struct {
	Version int `json:"version"`
	grade.Frame
	Shards []plannedShard `json:"shards"`
}

type plannedShard struct {
	Hash    string `json:"hash"`
	Columns []int  `json:"columns"`
}

type storedShard struct {
	Version int         `json:"version"`
	Shard   grade.Shard `json:"shard"`
}

func fileKey(run, name string) string        { return layout.Runs + run + "/" + name }
func resultKey(run string, shard int) string { return fileKey(run, "results/"+strconv.Itoa(shard)) }

// settle writes value unless another has been, and returns the one that stands.
func settle[T any](ctx context.Context, s store.Store, key string, value T) (T, error) {
	_, err := store.WriteJSON(ctx, s, key, value, "")
	if errors.Is(err, store.ErrChanged) {
		value, _, err = store.ReadJSON[T](ctx, s, key)
	}
	return value, err
}

func (r *Runner) inParallel(ctx context.Context, n int, work func(context.Context, int) error) error {
	return tree.New(r.Store, r.Workers).InParallel(ctx, n, work)
}

// start plans the run that an order asks for, and queues the shards that have no result.
func (r *Runner) start(ctx context.Context, o Order) (run string, _ error) {
	h, err := report.NewHeader(ctx, r.Store, o.Time, r.Now(), o.Prefix)
	if err != nil {
		return "", err
	}
	h.Assignment = o.Assignment
	published, err := store.Exists(ctx, r.Store, report.Key(h.Run, report.JSON))
	if err != nil {
		return h.Run, err
	}
	if published {
		return h.Run, r.close(ctx, h.Run)
	}
	if _, err := settle(ctx, r.Store, openFolder+h.Run, opening{Header: h, Opened: r.Now()}); err != nil {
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

func (r *Runner) plan(ctx context.Context, h gradebook.Header) (plan, error) {
	whole, err := r.Plan(ctx, h.Prefix)
	if errors.As(err, new(*roster.Error)) { // no retry will mend it, so the report says it at once
		whole.Notes = []gradebook.Note{{Kind: gradebook.Incomplete, Path: layout.Roster, Message: "nothing was graded: " + err.Error()}}
	} else if err != nil {
		return plan{}, err
	}
	shards := whole.Split(r.ShardSize, maxShards)
	p := plan{Version: planVersion, Frame: whole.Frame, Shards: make([]plannedShard, len(shards))}
	err = r.inParallel(ctx, len(shards), func(ctx context.Context, i int) error {
		text, err := json.Marshal(storedShard{Version: planVersion, Shard: shards[i]})
		if err != nil {
			return err
		}
		p.Shards[i].Hash = fmt.Sprintf("%x", sha256.Sum256(text))
		for _, task := range shards[i].Tasks {
			p.Shards[i].Columns = append(p.Shards[i].Columns, task.Column)
		}
		p.Shards[i].Columns = slices.Compact(p.Shards[i].Columns)
		_, err = r.Store.Put(ctx, fileKey(h.Run, "shards/"+p.Shards[i].Hash), store.PutInput{Body: bytes.NewReader(text)})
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
	orders := make([]Order, len(missing))
	for i, shard := range missing {
		orders[i] = Order{Task: "shard", Run: run, Shard: shard, Shards: len(p.Shards), Hash: p.Shards[shard].Hash}
	}
	return r.Send(ctx, orders)
}

// work grades one shard, and closes the run if it was the last.
func (r *Runner) work(ctx context.Context, o Order) error {
	open, err := store.Exists(ctx, r.Store, openFolder+o.Run)
	if err != nil || !open {
		return err
	}
	done, err := store.Exists(ctx, r.Store, resultKey(o.Run, o.Shard))
	if err == nil && !done {
		err = r.gradeShard(ctx, o)
	}
	if err != nil {
		return err
	}
	missing, err := r.missing(ctx, o.Run, o.Shards)
	if err != nil || len(missing) > 0 {
		return err
	}
	return r.close(ctx, o.Run)
}

func (r *Runner) gradeShard(ctx context.Context, o Order) error {
	stored, _, err := store.ReadJSON[storedShard](ctx, r.Store, fileKey(o.Run, "shards/"+o.Hash))
	if err != nil {
		return err
	}
	var graded grade.Graded
	if stored.Version == planVersion { // or else an empty result lets the run close at once
		graded, err = r.Work(ctx, stored.Shard)
	}
	if err != nil {
		return err
	}
	_, err = settle(ctx, r.Store, resultKey(o.Run, o.Shard), graded)
	return err
}

// missing returns the shards that have no result.
func (r *Runner) missing(ctx context.Context, run string, shards int) (missing []int, _ error) {
	keys, err := store.Keys(ctx, r.Store, fileKey(run, "results/"))
	for shard := range shards {
		if _, found := slices.BinarySearch(keys, resultKey(run, shard)); !found {
			missing = append(missing, shard)
		}
	}
	return missing, err
}
