package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/course"
	"example.com/tempter/internal/grade"
	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/report"
	"example.com/tempter/internal/store"
	"example.com/tempter/internal/tree"
)

type grading struct {
	aws                                awsFlags
	place, inputs, submissions, prefix string
	strict                             bool
}

func gradeCommand() *cobra.Command {
	var g grading
	cmd := &cobra.Command{
		Use:   "grade [DIR | s3://BUCKET]",
		Short: "Grade a course, and write its gradebook and report",
		Long: `Grade the output files in submissions/ against inputs/, in DIR (by default the
working folder) or in a bucket. Submissions are STUDENT/PATH.out, or a download
from Canvas, Moodle, Blackboard, Brightspace or Gradescope. Official answers,
inputs/PATH.ans, are checked against the solver first. It brings outputs/ up to
date, and writes grades.csv, report.json and report.html into reports/RUN/.

It exits with 0 once a complete report is written, whatever the grades, and with
2 if it could not read everything.`,
		Example: examples(
			"tempter grade examples/course",
			"tempter grade results --inputs problem/data --submissions moodle.zip",
			"tempter grade s3://my-course --prefix week1/"),
		Args: takes(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			g.place = firstOr(args, ".")
			return g.run(interruptible(cmd.Context()))
		},
	}
	cmd.Flags().StringVar(&g.inputs, "inputs", "", "take the inputs from this folder or archive `PATH`")
	cmd.Flags().StringVar(&g.submissions, "submissions", "", "take the students from this folder or archive `PATH`")
	cmd.Flags().StringVar(&g.prefix, "prefix", "", "grade only the inputs whose path starts with `TEXT`")
	cmd.Flags().BoolVar(&g.strict, "strict", false, "exit with 1 if anything needs attention")
	g.aws.addTo(cmd)
	return cmd
}

func (g *grading) open(ctx context.Context) (grader grade.Grader, err error) {
	grader = grade.Grader{Store: store.NewDir(g.place), Workers: runtime.GOMAXPROCS(0)}
	if isBucket(g.place) {
		if g.inputs != "" {
			return grader, errors.New("--inputs would replace the bucket's outputs with those of other files; give a local DIR")
		}
		grader.Workers = grade.RemoteWorkers
		grader.Store, err = g.aws.open(ctx, g.place)
		if err != nil {
			return grader, err
		}
	}
	inputs, err := mount(&grader, layout.Inputs, g.inputs)
	if err != nil {
		return grader, err
	}
	if inputs.IsArchive {
		grader.InputsArchive = inputs.Name
	}
	grader.Submissions, err = mount(&grader, layout.Submissions, g.submissions)
	return grader, err
}

// mount lets the local path, if one is given, stand for a folder of the course.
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
	isArchive := layout.IsArchive(path) || tree.FormatNamed(path).IsArchive() && folder == layout.Submissions
	return course.Root{Name: filepath.Base(absolute), IsArchive: isArchive && !stat.IsDir()}, err
}

func (g *grading) run(ctx context.Context) error {
	grader, err := g.open(ctx)
	if err != nil {
		return err
	}
	r, err := g.grade(ctx, grader)
	if err != nil {
		return err
	}
	if _, err := fmt.Print(summary(r, g.within)); err != nil {
		return err
	}
	switch {
	case !r.Complete:
		return errors.New("the run is incomplete, and has no scores; mend what it could not read, and run it again")
	case g.strict && len(r.Attention) > 0:
		return badInput
	}
	return nil
}

func (g *grading) grade(ctx context.Context, grader grade.Grader) (*report.Report, error) {
	now := time.Now()
	header, err := report.NewHeader(ctx, grader.Store, now, now, g.prefix)
	if err != nil {
		return nil, err
	}
	bar := startProgress("listing", 0)
	plan, err := grader.Plan(ctx, header.Prefix)
	bar.stop()
	if err != nil {
		return nil, err
	}
	if len(plan.Inputs) == 0 {
		return nil, fmt.Errorf("found no inputs under %q", cmp.Or(g.inputs, g.within(layout.Inputs))+header.Prefix)
	}
	bar = startProgress("grading", int64(plan.Files()))
	defer bar.stop()
	grader.Progress = func() { bar.advance(1) }
	return grader.Run(ctx, header, plan)
}

func (g *grading) within(key string) string { return strings.TrimSuffix(g.place, "/") + "/" + key }
