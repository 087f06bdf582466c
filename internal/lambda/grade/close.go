package grade

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/internal/lambda/metric"
)

// A closing is the one decision on what a run's report holds. Without it, a
// sweep and a late worker could each write a report of their own.
type closing struct {
	gradebook.Header
	Planned bool  `json:"planned"`
	Missing []int `json:"missing"`
}

// sweep closes the open runs that are finished or overdue.
func (r *Runner) sweep(ctx context.Context) error {
	keys, err := store.Keys(ctx, r.Store, openFolder)
	for _, key := range keys {
		err = errors.Join(err, r.close(ctx, key[len(openFolder):]))
	}
	return err
}

// close publishes a run's report, if the run is open and finished or overdue.
func (r *Runner) close(ctx context.Context, run string) error {
	open, _, err := store.ReadJSON[opening](ctx, r.Store, openFolder+run)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	c := closing{Header: open.Header}
	p, _, err := store.ReadJSON[plan](ctx, r.Store, fileKey(run, "plan"))
	c.Planned = err == nil
	if c.Planned {
		c.Missing, err = r.missing(ctx, run, len(p.Shards))
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	finished := c.Planned && len(c.Missing) == 0
	if !finished && r.Now().Sub(open.Opened) < overdue {
		return nil
	}
	c, err = settle(ctx, r.Store, fileKey(run, "closing"), c)
	if err != nil {
		return err
	}
	isOver, err := r.publish(ctx, c)
	if !isOver {
		return err
	}
	return r.Store.Delete(ctx, openFolder+run, "")
}

// publish writes the report and announces it. It reports whether both are done.
func (r *Runner) publish(ctx context.Context, c closing) (isOver bool, _ error) {
	assembled, err := r.assemble(ctx, c)
	if errors.Is(err, errOtherRelease) {
		var published bool
		published, err = store.Exists(ctx, r.Store, report.Key(c.Run, report.JSON))
		if published { // by that release, whose report stands
			return true, nil
		}
		assembled = nothingGraded(c, errOtherRelease.Error())
	}
	if err != nil {
		return false, err
	}
	if err := assembled.Publish(ctx, r.Store); err != nil {
		return false, err
	}
	metric.Log(ctx, r.Log, "report", nil, []metric.Value{
		metric.Flag("incomplete", !assembled.Complete),
		metric.Count("attention", assembled.Totals.Attention),
	}, slog.String("key", report.Key(c.Run, report.HTML)))
	return r.announce(ctx, assembled)
}

const advice = "; see the grade function's log, and start a new run"

var errOtherRelease = errors.New("another release of Tempter planned the run")

func nothingGraded(c closing, why string) *report.Report {
	return grade.Assemble(c.Header, grade.Frame{}, nil, []grade.Gap{{Message: "nothing was graded: " + why + advice}})
}

func (r *Runner) assemble(ctx context.Context, c closing) (*report.Report, error) {
	if !c.Planned {
		return nothingGraded(c, "the run was never planned"), nil
	}
	p, _, err := store.ReadJSON[plan](ctx, r.Store, fileKey(c.Run, "plan"))
	if err != nil {
		return nil, err
	}
	if p.Version != planVersion {
		return nil, errOtherRelease
	}
	var gaps []grade.Gap
	for _, shard := range c.Missing {
		gaps = append(gaps, grade.Gap{Message: fmt.Sprintf("shard %d did not finish in time%s", shard, advice), Columns: p.Shards[shard].Columns})
	}
	results := make([]grade.Graded, len(p.Shards))
	err = r.inParallel(ctx, len(results), func(ctx context.Context, shard int) (err error) {
		if !slices.Contains(c.Missing, shard) {
			results[shard], _, err = store.ReadJSON[grade.Graded](ctx, r.Store, resultKey(c.Run, shard))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return grade.Assemble(c.Header, p.Frame, results, gaps), nil
}
