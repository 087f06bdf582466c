package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/atomicfile"
	"example.com/tempter/internal/report"
)

const (
	exampleCourse = "examples/course"
	savedReport   = "bin/report"
)

func grading(ctx context.Context) error {
	var logs local.Log
	s, err := local.Start(ctx, local.Options{Logs: &logs})
	if err != nil {
		return err
	}
	defer s.Close()
	fmt.Fprintf(os.Stderr, "Uploading %s…\n", exampleCourse)
	if err := errors.Join(s.Seed(ctx, exampleCourse), s.Drain(ctx, "SolveQueue")); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Starting a run with the Input of the template's schedule…")
	run, err := s.Grade(ctx, time.Now())
	if err == nil {
		err = errors.Join(save(ctx, s, run), printObject(ctx, s, report.Key(run, report.CSV), os.Stdout))
	}
	if err != nil {
		return fmt.Errorf("%w\n%s", err, logs.String())
	}
	fmt.Fprintf(os.Stderr, "That is %s. Open its copy of the report: %s/%s\n", report.Key(run, report.CSV), savedReport, report.HTML)
	return nil
}

func save(ctx context.Context, s *local.Stack, run string) error {
	root, err := atomicfile.OpenRoot(savedReport)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range []string{report.CSV, report.HTML, report.JSON} {
		err = errors.Join(err, atomicfile.Write(root, name, func(w io.Writer) error { return printObject(ctx, s, report.Key(run, name), w) }))
	}
	return err
}
