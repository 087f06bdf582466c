package grade

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/internal/lambda/metric"
	"example.com/tempter/internal/pipeline/fanout"
)

// runTimeout is when a sweep stops waiting for shards. It leaves time for three tries.
const runTimeout = 4 * time.Hour

// A closing records, once, which results a run's report is made of. Without it, a
// sweep and a late worker could each write a report of their own.
type closing struct {
	gradebook.Header
	Planned bool  `json:"planned"`
	Missing []int `json:"missing"`
}

// sweep finishes the open runs that have every result or have timed out.
func (h *Handler) sweep(ctx context.Context) error {
	ids, err := fanout.ListOpen(ctx, h.Store)
	for _, id := range ids {
		err = errors.Join(err, h.finish(ctx, h.runOf(id)))
	}
	return err
}

// finish publishes an open run's report and closes the run, if it has every result
// or has timed out.
func (h *Handler) finish(ctx context.Context, r run) error {
	open, _, err := store.ReadJSON[marker](ctx, h.Store, r.MarkerKey())
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	c := closing{Header: open.Header}
	p, _, err := store.ReadJSON[plan](ctx, h.Store, r.Key("plan"))
	c.Planned = err == nil
	if c.Planned {
		c.Missing, err = r.MissingShards(ctx, len(p.Shards))
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	hasEveryResult := c.Planned && len(c.Missing) == 0
	if !hasEveryResult && time.Since(open.Opened) < runTimeout {
		return nil
	}
	c, err = fanout.WriteOnce(ctx, h.Store, r.Key("closing"), c)
	if err != nil {
		return err
	}
	isDone, err := h.publish(ctx, r, c)
	if !isDone {
		return err
	}
	return r.Close(ctx)
}

// publish writes the report and announces it. It reports whether both are done.
func (h *Handler) publish(ctx context.Context, r run, c closing) (isDone bool, _ error) {
	assembled, err := h.assemble(ctx, r, c)
	if errors.Is(err, errOtherRelease) {
		var published bool
		published, err = store.Exists(ctx, h.Store, report.Key(c.Run, report.JSON))
		if published { // by that release, whose report is kept
			return true, nil
		}
		assembled = nothingGraded(c, errOtherRelease.Error())
	}
	if err != nil {
		return false, err
	}
	err = assembled.Publish(ctx, h.Store)
	if err != nil {
		return false, err
	}
	metric.Log(ctx, h.Log, "report", nil, []metric.Value{
		metric.Flag("incomplete", !assembled.Complete),
		metric.Count("attention", assembled.Totals.Attention),
	}, slog.String("key", report.Key(c.Run, report.HTML)))
	return h.announce(ctx, r, assembled)
}

const retryAdvice = "; see the grade function's log, and start a new run"

var errOtherRelease = errors.New("another release of Tempter planned the run")

func nothingGraded(c closing, why string) *report.Report {
	return grade.Assemble(c.Header, grade.Frame{}, nil, []grade.Gap{{Message: "nothing was graded: " + why + retryAdvice}})
}

// assemble builds the report from the results that the closing allows.
func (h *Handler) assemble(ctx context.Context, r run, c closing) (*report.Report, error) {
	if !c.Planned {
		return nothingGraded(c, "the run was never planned"), nil
	}
	p, _, err := store.ReadJSON[plan](ctx, h.Store, r.Key("plan"))
	if err != nil {
		return nil, err
	}
	if p.Version != planVersion {
		return nil, errOtherRelease
	}
	var gaps []grade.Gap
	for _, shard := range c.Missing {
		gaps = append(gaps, grade.Gap{Message: fmt.Sprintf("shard %d did not finish in time%s", shard, retryAdvice), Columns: p.Shards[shard].Columns})
	}
	results, err := r.ReadShards(ctx, len(p.Shards), c.Missing)
	if err != nil {
		return nil, err
	}
	return grade.Assemble(c.Header, p.Frame, results, gaps), nil
}
