// Package grade checks a course: it plans which file answers which input, grades
// a shard of that plan, and assembles the shards into a report.
package grade

import (
	"context"

	"example.com/tempter/internal/report"
	"example.com/tempter/internal/store"
)

// RemoteWorkers is how many objects to read at once from S3.
const RemoteWorkers = 16

// A Course is a bucket, or a folder with its layout.
type Course struct {
	Store   store.Store
	Workers int // objects read at once; at least 1
	// Flat lists the keys of zips that stand for the folder that they are in.
	Flat []string
	// Progress, if set, is called after each of a shard's [Shard.Files].
	Progress func()
}

// Grade plans, grades and publishes a whole run in this process. It shows the plan
// to planned first, and stops if that returns an error.
func (c *Course) Grade(ctx context.Context, h report.Header, planned func(Plan) error) (*report.Report, error) {
	plan, err := c.Plan(ctx, h.Prefix)
	if err == nil {
		err = planned(plan)
	}
	if err != nil {
		return nil, err
	}
	result, err := c.Work(ctx, plan.Shard)
	if err != nil {
		return nil, err
	}
	r := Assemble(h, plan.Roster, []Result{result}, nil)
	if err := r.Compare(ctx, c.Store); err != nil {
		return nil, err
	}
	return r, r.Publish(ctx, c.Store)
}
