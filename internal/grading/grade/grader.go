// Package grade gives each student a verdict for each input. Start with [Grader.Run],
// which the command line and the grade function both call.
//
// An access error never becomes a grade. If the store will not give a file, or the file
// is deleted after it was listed, its cell is UNGRADED and the run is incomplete.
package grade

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/report"
)

// RemoteWorkers is how many objects to read at once from S3.
const RemoteWorkers = 256

// ErrTooLarge means that a run has more grades than [Grader.MaxGrades].
var ErrTooLarge = errors.New("the course is too large for the memory")

// A Grader grades a bucket, or a folder with its layout.
type Grader struct {
	Store   store.Store
	Workers int // objects read at once
	// Inputs and Submissions describe any local folder or archive that replaces the course's own.
	Inputs      course.Root
	Submissions course.Root
	RosterFile  string // a local file to use in place of the course's roster
	// Warnings are added to what needs attention.
	Warnings  []gradebook.Note
	MaxGrades int // if set, the most students times inputs that fit into memory
	// QueueInputs, if set, gets the keys of the inputs that have no result and are not solved
	// quickly. Without it, a run solves each however long that takes.
	QueueInputs func(ctx context.Context, keys []string) error
	// Progress, if set, is called with the number of files once all are listed. What it
	// returns is called after each file.
	Progress func(files int) (advance func())
}

// Options say which run to make. Their JSON is part of the grade function's task.
type Options struct {
	Time       time.Time `json:"time"` // which names the run
	Prefix     string    `json:"prefix"`
	Assignment string    `json:"assignment"` // the title of the scores in import.csv
	Partial    *bool     `json:"partial"`    // if set, whether to give partial credit
}

func (o Options) prefix() string { return strings.TrimPrefix(o.Prefix, layout.Inputs) }

// RunID returns the name of the run.
func (o Options) RunID() string { return report.RunID(o.Time, o.prefix()) }

// A run is the state of one call to [Grader.Run].
type run struct {
	*Grader
	report    *report.Report
	snapshot  *snapshot
	tree      *tree.Tree
	solutions *solutions
	partial   *bool
	class     course.Class
	roster    *lms.Roster // the course's own; nil if there is none
	parts     []*part
	tasks     []*task
	checks    []*check // of the students' files
	updates   []string // the keys of the inputs whose outputs may be out of date
	advance   func()
	mu        sync.Mutex // guards the report's notes
}

// Run grades the course, and brings outputs/ up to date. It returns the report, for the
// caller to save. A roster or a course.yaml that cannot be understood gives an [*lms.Error].
func (g *Grader) Run(ctx context.Context, o Options) (*report.Report, error) {
	r, err := report.New(ctx, g.Store, o.Time, o.prefix())
	if err != nil {
		return nil, err
	}
	r.Assignment = o.Assignment
	r.Attention = append(r.Attention, g.Warnings...)
	w := &run{Grader: g, report: r, partial: o.Partial, solutions: newSolutions(ctx, g), advance: func() {}}
	for _, step := range []func(context.Context) error{w.plan, w.solve, w.checkOfficial, w.gradeSubmissions, w.explainMistakes, w.updateOutputs} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	w.addInputs()
	w.addMarks()
	return r, r.Finish(ctx, g.Store, w.roster)
}

// NothingGraded returns the incomplete report of a run that could not be made.
func (g *Grader) NothingGraded(ctx context.Context, o Options, why string) (*report.Report, error) {
	r, err := report.New(ctx, g.Store, o.Time, o.prefix())
	if err != nil {
		return nil, err
	}
	r.Attention = append(r.Attention, gradebook.Note{Kind: gradebook.Incomplete, Message: "nothing was graded: " + why})
	return r, r.Finish(ctx, g.Store, nil)
}

func (g *Grader) checkSize(grades int) error {
	if g.MaxGrades > 0 && grades > g.MaxGrades {
		return ErrTooLarge
	}
	return nil
}

func (w *run) note(n gradebook.Note) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.report.Attention = append(w.report.Attention, n)
}
