package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/report"
	disk "example.com/tempter/internal/pipeline/local"
)

const (
	exampleCourse = "examples/course"
	reportDir     = "bin/report"
)

// gradeExample uploads the example course to a new stack, and grades it.
func gradeExample(ctx context.Context) error {
	var logs local.LogBuffer
	s, err := local.Start(ctx, local.Options{Logs: &logs})
	if err != nil {
		return err
	}
	defer s.Close()
	fmt.Fprintf(os.Stderr, "Uploading %s…\n", exampleCourse)
	err = seedAndSolve(ctx, s, exampleCourse)
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Starting a run, as the nightly schedule does…")
	run, err := gradeAndPrint(ctx, s)
	if err != nil {
		return fmt.Errorf("%w\n%s", err, logs.String())
	}
	for _, message := range s.Published() {
		fmt.Fprintf(os.Stderr, "This message was published to the report topic:\n%s\n", message)
	}
	fmt.Fprintf(os.Stderr, "The grades above are from %s. Open %s/%s to see the report.\n", report.Key(run, report.CSV), reportDir, report.HTML)
	return nil
}

// gradeAndPrint runs the grader, saves its report, and prints the gradebook.
func gradeAndPrint(ctx context.Context, s *local.Stack) (run string, _ error) {
	run, err := s.RunSchedule(ctx, time.Now())
	if err != nil {
		return "", err
	}
	err = downloadReport(ctx, s, run)
	if err != nil {
		return "", err
	}
	return run, printObject(ctx, s, report.Key(run, report.CSV), os.Stdout)
}

// downloadReport saves the files of a run's report in reportDir.
func downloadReport(ctx context.Context, s *local.Stack, run string) error {
	saver, err := disk.NewSaver(reportDir, func(warning string) { fmt.Fprintln(os.Stderr, warning) })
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
		path := strings.TrimPrefix(key, report.Key(run, ""))
		err := saver.Save(ctx, path, download)
		if err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "Saved %s/%s\n", reportDir, path)
	}
	return nil
}
