package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/report"
)

type gradeOptions struct {
	grade.Options
	aws         awsFlags
	location    courseLocation
	inputs      string
	submissions string
	roster      string
	strict      bool
}

func gradeCommand() *cobra.Command {
	var g gradeOptions
	var partial bool
	cmd := &cobra.Command{
		Use:   "grade [DIR | s3://BUCKET[/BASE]]",
		Short: "Grade a course, and write its gradebook and report",
		Long: `Grade the students' answer files in submissions/ against the mazes in inputs/.
The course is a bucket or a folder, by default the working folder. A student's
answers to inputs/PATH.in are submissions/STUDENT/PATH.out. You can also put a
download from Canvas, Moodle, Blackboard, Brightspace or Gradescope there.

Each folder of inputs/ is an assignment, and a download must be named after it, as
submissions/week1.zip is. A run checks any official answers, inputs/PATH.ans, and
brings outputs/ up to date. It writes report.html and grades.csv into a new folder,
reports/RUN/, and each assignment's feedback.zip into reports/RUN/FOLDER/.

With a class list, roster.csv or roster.xlsx, each assignment also gets its marks:

  import.csv   those that are proved, for cells that are empty
  regrade.csv  those that are higher than the gradebook's
  check.csv    those that lose points on an input that few got right
  missing.csv  a 0 for those who handed in nothing

An assignment's own export may lie beside its download, as submissions/week1.csv.
Moodle needs that. Write your decisions, such as a column's title, in course.yaml.

It exits with 0 once a complete report is written, whatever the grades, and with
2 if it could not read everything.`,
		Example: examples(
			"tempter grade examples/course",
			"tempter grade results --inputs problem/data --submissions moodle.zip",
			"tempter grade s3://my-course --prefix week1/"),
		Args: withUsageError(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			g.location = courseLocation(firstOr(args, "."))
			if cmd.Flags().Changed("partial") {
				g.Partial = &partial
			}
			return g.run(interruptible(cmd.Context()))
		},
	}
	cmd.Flags().StringVar(&g.inputs, "inputs", "", "take the inputs from this folder or archive `PATH`")
	cmd.Flags().StringVar(&g.submissions, "submissions", "", "take the students from this folder or archive `PATH`")
	cmd.Flags().StringVar(&g.Prefix, "prefix", "", "grade only the inputs whose path starts with `TEXT`")
	addRosterFlag(cmd, &g.roster)
	cmd.Flags().StringVar(&g.Assignment, "assignment", "", "take the whole run as one assignment, whose column has this `TITLE`")
	cmd.Flags().BoolVar(&partial, "partial", false, "give partial credit for each right case, whatever course.yaml says")
	cmd.Flags().BoolVar(&g.strict, "strict", false, "exit with 1 if anything needs attention")
	g.aws.addTo(cmd)
	return cmd
}

// newGrader returns the grader of a course, with any local inputs and submissions in place.
func (g *gradeOptions) newGrader(s store.Store, workers int) (grader grade.Grader, err error) {
	grader = grade.Grader{Store: s, Workers: workers, RosterFile: g.roster}
	if !g.location.isBucket() {
		grader.Warnings = unreadFiles(string(g.location), g.roster != "")
	}
	if grader.Inputs, err = mount(&grader, layout.Inputs, g.inputs); err != nil {
		return grader, err
	}
	grader.Submissions, err = mount(&grader, layout.Submissions, g.submissions)
	return grader, err
}

// unreadFiles names what lies at the top of a local course, and looks as if it should be read.
func unreadFiles(dir string, hasRosterFlag bool) (notes []gradebook.Note) {
	entries, _ := os.ReadDir(dir) // the run reports a folder that cannot be read
	for _, e := range entries {
		name, wanted := e.Name(), ""
		switch {
		case name == layout.Roster || name == layout.RosterWorkbook || name == layout.Settings || layout.IsJunk(name):
		case strings.HasPrefix(strings.ToLower(name), "course.y"):
			wanted = layout.Settings
		case !hasRosterFlag && layout.HasExt(name, ".csv", ".xlsx", ".xls", ".tsv", ".txt"):
			if _, err := lms.Load(context.Background(), nil, filepath.Join(dir, name)); err == nil {
				wanted = layout.Roster
			}
		}
		if wanted != "" {
			notes = append(notes, gradebook.Note{Kind: gradebook.Warning, Path: name, Message: "it was not read; save it as " + wanted + " if it should count, or move it out of the course"})
		}
	}
	return notes
}

// mount replaces a folder of the course by a local path, if one is given.
func mount(grader *grade.Grader, folder, path string) (course.Root, error) {
	if path == "" {
		return course.Root{}, nil
	}
	stat, err := os.Stat(path)
	if err != nil {
		return course.Root{}, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return course.Root{}, err
	}
	grader.Store, err = tree.Mount(grader.Store, folder, path)
	isArchive := layout.IsArchive(path) || tree.IsAnyArchive(path) && folder == layout.Submissions
	return course.Root{Name: filepath.Base(absolute), IsArchive: isArchive && !stat.IsDir()}, err
}

func (g *gradeOptions) run(ctx context.Context) error {
	if g.location.isBucket() && g.inputs != "" {
		return errors.New("--inputs would replace the bucket's outputs with those of other files; give a local DIR")
	}
	r, err := g.grade(ctx)
	if err != nil {
		return err
	}
	_, err = fmt.Print(r.Summary(g.location.locate))
	if ignoreClosedPipe(err) != nil {
		return err
	}
	switch {
	case !r.Complete:
		return errors.New("the run is incomplete, and has no total scores; fix what it could not read, and run it again")
	case g.strict && len(r.Attention) > 0:
		return badInput
	}
	return nil
}

func (g *gradeOptions) grade(ctx context.Context) (*report.Report, error) {
	s, workers, err := g.location.open(ctx, &g.aws)
	if err != nil {
		return nil, err
	}
	grader, err := g.newGrader(s, workers)
	if err != nil {
		return nil, err
	}
	bar := startProgress("listing", 0)
	defer func() { bar.stop() }()
	grader.Progress = func(files int) func() {
		bar.stop()
		bar = startProgress("grading", int64(files))
		return func() { bar.advance(1) }
	}
	g.Time = time.Now()
	r, err := grader.Run(ctx, g.Options)
	if err != nil {
		return nil, err
	}
	if len(r.Inputs) == 0 {
		return nil, fmt.Errorf("found no inputs under %q", cmp.Or(g.inputs, g.location.locate(layout.Inputs))+r.Prefix)
	}
	return r, r.Bundle().Save(ctx, s)
}
