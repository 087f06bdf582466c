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

	"example.com/tempter/internal/grade"
	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/report"
	"example.com/tempter/internal/result"
	"example.com/tempter/internal/store"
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
		Long: `Grade submissions/STUDENT/PATH.out against inputs/PATH.in, in DIR (by default
the working folder) or in a bucket. Official answers, inputs/PATH.ans, are
checked against the solver first. It brings outputs/ up to date, and writes
grades.csv, report.json and report.html into reports/RUN/.

It exits with 0 once the report is written, whatever the report says.`,
		Example: examples(
			"tempter grade examples/course",
			"tempter grade results --inputs problem/data --submissions moodle.zip",
			"tempter grade s3://my-course --prefix week1/"),
		Args: takes(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			g.place = append(args, ".")[0]
			return g.run(interruptible(cmd.Context()))
		},
	}
	cmd.Flags().StringVar(&g.inputs, "inputs", "", "take the inputs from this folder or zip `PATH`")
	cmd.Flags().StringVar(&g.submissions, "submissions", "", "take the students from this folder or zip `PATH`")
	cmd.Flags().StringVar(&g.prefix, "prefix", "", "grade only the inputs whose path starts with `TEXT`")
	cmd.Flags().BoolVar(&g.strict, "strict", false, "exit with 1 if anything needs attention")
	g.aws.addTo(cmd)
	return cmd
}

func (g *grading) inBucket() bool { return strings.HasPrefix(g.place, "s3://") }

func (g *grading) open(ctx context.Context) (c grade.Course, err error) {
	c.Store, c.Workers = store.NewDir(g.place), runtime.GOMAXPROCS(0)
	if g.inBucket() {
		if g.inputs != "" {
			return c, errors.New("--inputs would replace the bucket's outputs with those of other files; give a local DIR")
		}
		c.Workers = grade.RemoteWorkers
		if c.Store, err = g.aws.open(ctx, g.place); err != nil {
			return c, err
		}
	}
	for folder, path := range map[string]string{layout.Inputs: g.inputs, layout.Submissions: g.submissions} {
		if path == "" {
			continue
		}
		if c.Store, err = store.Mount(c.Store, folder, path); err != nil {
			return c, err
		}
		c.Flat = append(c.Flat, folder+filepath.Base(path))
	}
	return c, nil
}

func (g *grading) run(ctx context.Context) error {
	course, err := g.open(ctx)
	if err != nil {
		return err
	}
	header, err := report.NewHeader(ctx, course.Store, time.Now(), g.prefix)
	if err != nil {
		return err
	}
	bar := startProgress("listing", 0)
	defer func() { bar.stop() }()
	course.Progress = func() { bar.advance(1) }
	r, err := course.Grade(ctx, header, func(plan grade.Plan) error {
		if len(plan.Inputs) == 0 {
			return fmt.Errorf("found no inputs under %q", cmp.Or(g.inputs, g.within(layout.Inputs))+header.Prefix)
		}
		bar.stop()
		bar = startProgress("grading", int64(plan.Files()))
		if g.inBucket() {
			return nil
		}
		return os.MkdirAll(g.place, 0o777)
	})
	if bar.stop(); err != nil {
		return err
	}
	if g.summarize(r); g.strict && len(r.Attention) > 0 {
		return badInput
	}
	return nil
}

func (g *grading) within(key string) string { return strings.TrimSuffix(g.place, "/") + "/" + key }

func (g *grading) summarize(r *report.Report) {
	const shown = 10
	v := r.Totals.Verdicts
	fmt.Printf("Students: %d. Inputs: %d. AC %d, WA %d, MISSING %d, JE %d.\n",
		r.Totals.Students, r.Totals.Inputs, v[report.AC], v[report.WA], v[report.Missing], v[report.JE])
	byName := 0
	for _, student := range r.Students {
		for _, grade := range student.Grades {
			if grade.ByName {
				byName++
			}
		}
	}
	if byName > 0 {
		fmt.Printf("Files matched by their base name, not their path: %d.\n", byName)
	}
	if r.Previous != "" {
		fmt.Printf("Grades changed since run %s: %d.\n", r.Previous, len(r.Changes))
	}
	if len(r.Attention) > 0 {
		fmt.Printf("\nNeeds attention (%d):\n", len(r.Attention))
		for _, note := range r.Attention[:min(shown, len(r.Attention))] {
			fmt.Printf("  %-11s  %s: %s\n", note.Kind, result.Printable(cmp.Or(note.Path, note.Student)), result.Printable(note.Message))
		}
		if len(r.Attention) > shown {
			fmt.Println("  and more, in the report")
		}
	}
	fmt.Printf("\nReport:    %s\nGradebook: %s\n", g.within(report.Key(r.Run, report.HTML)), g.within(report.Key(r.Run, report.CSV)))
}
