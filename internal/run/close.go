package run

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"example.com/tempter/internal/grade"
	"example.com/tempter/internal/metric"
	"example.com/tempter/internal/report"
	"example.com/tempter/internal/store"
)

// A closing is the one decision on what a run's report holds. Without it, a
// sweep and a late worker could each write a report of their own.
type closing struct {
	report.Header
	Planned bool  `json:"planned"`
	Missing []int `json:"missing"`
}

// sweep closes the open runs that are finished or overdue.
func (r *Runner) sweep(ctx context.Context) error {
	keys, err := r.Store.List(ctx, openFolder)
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
	} else if err != nil {
		return err
	}
	c := closing{Header: open.Header}
	p, _, err := store.ReadJSON[plan](ctx, r.Store, fileKey(run, "plan"))
	if c.Planned = err == nil; c.Planned {
		c.Missing, err = r.missing(ctx, run, len(p.Shards))
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if finished := c.Planned && len(c.Missing) == 0; !finished && r.Now().Sub(open.Opened) < overdue {
		return nil
	}
	if c, err = settle(ctx, r.Store, fileKey(run, "closing"), c); err != nil {
		return err
	}
	if err := r.publish(ctx, c); err != nil {
		return err
	}
	return r.Store.Delete(ctx, openFolder+run, "")
}

func (r *Runner) publish(ctx context.Context, c closing) error {
	assembled, err := r.assemble(ctx, c)
	if err == nil {
		err = assembled.Compare(ctx, r.Store)
	}
	if err == nil {
		err = assembled.Publish(ctx, r.Store)
	}
	if err != nil {
		return err
	}
	metric.Log(ctx, r.Log, "report", nil, []metric.Value{
		metric.Flag("incomplete", !assembled.Complete),
		metric.Count("attention", len(assembled.Attention)),
	}, slog.String("key", report.Key(c.Run, report.HTML)))
	return nil
}

func (r *Runner) assemble(ctx context.Context, c closing) (*report.Report, error) {
	const advice = "; see the grade function's log, and start a new run"
	if !c.Planned {
		return grade.Assemble(c.Header, grade.Roster{}, nil, []grade.Gap{{Message: "nothing was graded: the run was never planned" + advice}}), nil
	}
	p, _, err := store.ReadJSON[plan](ctx, r.Store, fileKey(c.Run, "plan"))
	if err != nil {
		return nil, err
	}
	var gaps []grade.Gap
	for _, shard := range c.Missing {
		gaps = append(gaps, grade.Gap{Message: fmt.Sprintf("shard %d did not finish in time%s", shard, advice), Columns: p.Shards[shard].Columns})
	}
	results := make([]grade.Result, len(p.Shards))
	err = r.InParallel(ctx, len(results), func(ctx context.Context, shard int) (err error) {
		if !slices.Contains(c.Missing, shard) {
			results[shard], _, err = store.ReadJSON[grade.Result](ctx, r.Store, resultKey(c.Run, shard))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return grade.Assemble(c.Header, p.Roster, results, gaps), nil
}
