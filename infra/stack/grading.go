package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/report"
	disk "example.com/tempter/internal/pipeline/local"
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
	if err := seedAndSolve(ctx, s, exampleCourse); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Starting a run with the Input of the template's schedule…")
	run, err := gradeAndShow(ctx, s)
	if err != nil {
		return fmt.Errorf("%w\n%s", err, logs.String())
	}
	for _, message := range s.Published() {
		fmt.Fprintf(os.Stderr, "The report topic got this message:\n%s\n", message)
	}
	fmt.Fprintf(os.Stderr, "That is %s. Open its copy of the report: %s/%s\n", report.Key(run, report.CSV), savedReport, report.HTML)
	return nil
}

// gradeAndShow runs the grader, saves its report, and prints the gradebook.
func gradeAndShow(ctx context.Context, s *local.Stack) (run string, _ error) {
	run, err := s.Grade(ctx, time.Now())
	if err != nil {
		return "", err
	}
	if err := save(ctx, s, run); err != nil {
		return "", err
	}
	return run, printObject(ctx, s, report.Key(run, report.CSV), os.Stdout)
}

func save(ctx context.Context, s *local.Stack, run string) error {
	saver, err := disk.NewSaver(savedReport, func(warning string) { fmt.Fprintln(os.Stderr, warning) })
	if err != nil {
		return err
	}
	defer saver.Close()
	keys, err := store.Keys(ctx, s.Bucket, report.Key(run, ""))
	if err != nil {
		return err
	}
	for _, key := range keys {
		download := func(w io.Writer) error { return printObject(ctx, s, key, w) }
		if err := saver.Save(ctx, layout.Base(key), download); err != nil {
			return err
		}
	}
	return nil
}
