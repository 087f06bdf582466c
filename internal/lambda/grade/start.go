package grade

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/internal/lambda/metric"
	"example.com/tempter/internal/pipeline/fanout"
)

const (
	// ShardSize is the usual number of files in a shard.
	ShardSize = 2000
	// planVersion is the version of the working files. A run that another release
	// planned is closed as incomplete, and never misread.
	planVersion = 3
)

// A run is the fan-out of one grading run.
type run = fanout.ShardRun[storedShard, grade.Graded]

func (h *Handler) runOf(id string) run {
	return run{Run: fanout.Run[grade.Graded]{Store: h.Store, ID: id}}
}

// A marker is stored when a run starts, and deleted once its report is out.
type marker struct {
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

// start opens and plans the run that a task asks for, and queues its shards. If the
// task is repeated, it queues only those that have no result.
func (h *Handler) start(ctx context.Context, task Task) (runID string, _ error) {
	header, err := report.NewHeader(ctx, h.Store, task.Time, time.Now(), task.Prefix)
	if err != nil {
		return "", err
	}
	header.Assignment = task.Assignment
	header.Partial = task.Partial
	r := h.runOf(header.Run)
	isPublished, err := store.Exists(ctx, h.Store, report.Key(r.ID, report.JSON))
	if err != nil {
		return r.ID, err
	}
	if isPublished {
		return r.ID, h.finish(ctx, r)
	}
	_, err = fanout.WriteOnce(ctx, h.Store, r.MarkerKey(), marker{Header: header, Opened: time.Now()})
	if err != nil {
		return r.ID, err
	}
	p, _, err := store.ReadJSON[plan](ctx, h.Store, r.Key("plan"))
	if errors.Is(err, store.ErrNotFound) {
		p, err = h.writePlan(ctx, r, header)
	}
	if err != nil {
		return r.ID, err
	}
	return r.ID, h.queueShards(ctx, r, p)
}

// writePlan stores the shards and the plan, and returns the plan that won.
func (h *Handler) writePlan(ctx context.Context, r run, header gradebook.Header) (plan, error) {
	gradePlan, err := h.Plan(ctx, header)
	if errors.As(err, new(*lms.Error)) { // no retry will fix it, so report it now
		gradePlan.Notes = []gradebook.Note{{Kind: gradebook.Incomplete, Message: "nothing was graded: " + err.Error()}}
	} else if err != nil {
		return plan{}, err
	}
	var shards []storedShard
	for _, shard := range gradePlan.Split(ShardSize, fanout.MaxShards) {
		shards = append(shards, storedShard{Version: planVersion, Shard: shard})
	}
	hashes, err := r.PutShards(ctx, shards)
	if err != nil {
		return plan{}, err
	}
	p := plan{Version: planVersion, Frame: gradePlan.Frame, Shards: make([]plannedShard, len(shards))}
	for i, stored := range shards {
		var columns []int
		for _, task := range stored.Shard.Tasks {
			columns = append(columns, task.Column)
		}
		p.Shards[i] = plannedShard{Hash: hashes[i], Columns: slices.Compact(columns)}
	}
	return fanout.WriteOnce(ctx, h.Store, r.Key("plan"), p)
}

// queueShards sends a task for each shard without a result, or finishes the run if
// there is none.
func (h *Handler) queueShards(ctx context.Context, r run, p plan) error {
	var hashes []string
	for _, shard := range p.Shards {
		hashes = append(hashes, shard.Hash)
	}
	pending, err := r.PendingTasks(ctx, hashes)
	if err != nil {
		return err
	}
	if len(pending) == 0 {
		return h.finish(ctx, r)
	}
	var tasks []Task
	for _, shard := range pending {
		tasks = append(tasks, Task{Kind: "shard", ShardTask: shard})
	}
	return h.Send(ctx, tasks)
}

// work grades one shard, and finishes the run if it was the last.
func (h *Handler) work(ctx context.Context, task fanout.ShardTask) error {
	r := h.runOf(task.Run)
	isLast, err := r.WorkOnShard(ctx, task, func(ctx context.Context, stored storedShard) (grade.Graded, error) {
		if stored.Version != planVersion { // an empty result lets the run close without waiting
			return grade.Graded{}, nil
		}
		graded, err := h.Work(ctx, stored.Shard)
		h.logUngraded(ctx, task.Run, graded)
		return graded, err
	})
	if !isLast {
		return err
	}
	return h.finish(ctx, r)
}

func (h *Handler) logUngraded(ctx context.Context, runID string, graded grade.Graded) {
	for _, column := range graded.Columns {
		if column.Input.Verdict == gradebook.Ungraded {
			metric.Log(ctx, h.Log, "input ungraded", errors.New(column.Input.Problem), nil, slog.String("run", runID), slog.String("key", column.Input.File))
		}
	}
}
