// Package grade gives verdicts. It plans a run from what the course holds, grades
// a shard of that plan, and assembles the shards into a report.
//
// Our own trouble is never a grade: a file that we are not let at, or that has
// gone since the plan was made, leaves its cell ungraded and the run incomplete.
package grade

import (
	"context"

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
	// InputsArchive, if set, names the one archive in inputs/, which stands for that folder.
	InputsArchive string
	Submissions   course.Root
	RosterFile    string // a local one, in place of the course's own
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
