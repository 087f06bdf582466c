// Package grade gives each student a verdict for each input.
//
// Start with [Grader.Plan], which lists the work. [Grader.Run] then does all of it
// in one process. The grade function instead splits the plan with [Shard.Split],
// calls [Grader.Work] for each shard, and joins the results with [Assemble].
//
// An access error never becomes a grade. If access to a file is denied, or the file
// is deleted after planning, its cell is UNGRADED and the run is incomplete.
package grade

import (
	"context"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
)

// RemoteWorkers is how many objects to read at once from S3.
const RemoteWorkers = 16

// A Grader grades a bucket, or a folder with its layout.
type Grader struct {
	Store   store.Store
	Workers int // objects read at once
	// Inputs and Submissions describe any local folder or archive that replaces the course's own.
	Inputs      course.Root
	Submissions course.Root
	RosterFile  string // a local file to use in place of the course's roster
	// SolveTimeout, if set, limits the solving of one input when the context has a deadline.
	// An input that takes longer is UNGRADED, and is passed to QueueSlowInput if that is set.
	SolveTimeout   time.Duration
	QueueSlowInput func(ctx context.Context, key, etag string) error
	// Progress, if set, is called after each of a shard's [Shard.Files].
	Progress func()
}

// Run grades a whole plan in this process, and publishes the report.
func (g *Grader) Run(ctx context.Context, h gradebook.Header, plan Plan) (*report.Report, error) {
	graded, err := g.Work(ctx, plan.Shard)
	if err != nil {
		return nil, err
	}
	r := Assemble(h, plan.Frame, []Graded{graded}, nil)
	return r, r.Publish(ctx, g.Store)
}
