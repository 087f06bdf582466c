package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/pipeline/client"
	"example.com/tempter/internal/pipeline/local"
)

type submitting struct {
	client.Submission
	aws                    awsFlags
	bucket, prefix, output string
	hasFolder              bool

	bar    *progress
	saver  *local.Saver      // with -o
	locals map[string]string // each input's path for the saver, by key
	worst  exitCode
}

func submitCommand() *cobra.Command {
	var s submitting
	cmd := &cobra.Command{
		Use:   "submit PATH... --bucket NAME[/BASE]",
		Short: "Upload files and folders to the bucket, and wait for their answers",
		Long: `Upload each file or folder to inputs/, and wait for the results of exactly those
uploads. One file's answers are printed; with -o, all are saved as by solve -o.
The exit code is the one that solve would give.

A folder keeps its structure, and its official answers go with it. It keeps its
name too, unless it is "." or "inputs", or is the only PATH and has a --prefix.`,
		Example: examples(
			"tempter submit sample.in --bucket tempter --endpoint-url http://127.0.0.1:4566",
			"tempter submit week1 --bucket s3://company/tempter",
			"tempter submit a.in b.zip --bucket my-course --prefix week1 -o outputs"),
		Args: takes(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, paths []string) error {
			s.hasFolder = slices.ContainsFunc(paths, isFolder)
			switch {
			case s.bucket == "":
				return misuse(cmd, errors.New("--bucket is required"))
			case s.output == "" && !s.hasFolder && (len(paths) > 1 || layout.IsArchive(paths[0])):
				return misuse(cmd, errors.New("several files, or a zip, need -o DIR"))
			}
			return s.run(interruptible(cmd.Context()), paths)
		},
	}
	cmd.Flags().StringVar(&s.bucket, "bucket", "", "the bucket's `NAME`, or s3://BUCKET/BASE")
	cmd.Flags().StringVar(&s.prefix, "prefix", "", "upload into this `FOLDER` of inputs/")
	cmd.Flags().StringVarP(&s.output, "output", "o", "", "save the results in `DIR`")
	cmd.Flags().DurationVar(&s.Patience, "timeout", 5*time.Minute, "how long to wait for the next result, or for an upload that has stalled")
	s.aws.addTo(cmd)
	return cmd
}

func isFolder(path string) bool {
	stat, err := os.Stat(path)
	return err == nil && stat.IsDir()
}

func (s *submitting) run(ctx context.Context, paths []string) (err error) {
	s.Parcels, err = client.Gather(ctx, paths, s.prefix)
	if err != nil {
		return err
	}
	s.locals = map[string]string{}
	for _, p := range s.Parcels {
		s.locals[p.Key] = p.Local
		if s.wouldReplaceItself(p) {
			return fmt.Errorf("the results of %s would take its own place; give -o another folder", p.Path)
		}
	}
	s.Store, err = s.aws.open(ctx, s.bucket)
	if err != nil {
		return err
	}
	receipts, err := s.upload(ctx)
	if err != nil {
		return err
	}
	if err := s.collect(ctx, receipts); err != nil {
		return err
	}
	if s.hasFolder {
		if _, err := fmt.Printf("Inputs uploaded: %d.\n", len(receipts)); err != nil {
			return err
		}
	}
	return s.worst
}

func (s *submitting) wouldReplaceItself(p client.Parcel) bool {
	if s.output == "" || !layout.IsArchive(p.Local) {
		return false
	}
	out, _ := layout.ResultPaths(p.Local)
	input, _ := os.Stat(p.Path) // Gather has seen it
	result, err := os.Stat(filepath.Join(s.output, out))
	return err == nil && os.SameFile(input, result)
}

func (s *submitting) upload(ctx context.Context) ([]client.Receipt, error) {
	var bytes int64
	for _, p := range s.Parcels {
		bytes += p.Size
	}
	bar := startProgress("uploading", bytes)
	bar.countBytes()
	defer bar.stop()
	receipts, clashes, err := s.Upload(ctx, bar.advance)
	for _, clash := range clashes {
		bar.println(clash.Error() + ". It was not uploaded")
		s.worst = badInput
	}
	return receipts, err
}

func (s *submitting) collect(ctx context.Context, receipts []client.Receipt) (err error) {
	s.bar = startProgress("waiting", int64(len(receipts)))
	defer s.bar.stop()
	if s.output != "" {
		s.saver, err = local.NewSaver(s.output, s.bar.println)
		if err != nil {
			return err
		}
		defer s.saver.Close()
	}
	waiter := client.Waiter{Patience: max(s.Patience, time.Nanosecond), SkipAnswers: s.hasFolder && s.saver == nil}
	waiter.Done = func(receipt client.Receipt, r client.Results, problem error) error {
		return s.take(ctx, receipt, r, problem)
	}
	left, err := waiter.Await(ctx, receipts)
	if err != nil || len(left) == 0 {
		return err
	}
	others := ""
	if len(left) > 1 {
		others = fmt.Sprintf(" and %d more", len(left)-1)
	}
	return fmt.Errorf("no result for %q%s after %v; the upload is safe: see `tempter status` later, "+
		"or the solve function's log and its dead-letter queue (the stack's Outputs name them)", left[0].Key, others, s.Patience)
}

// take prints or saves one upload's results. One that cannot be saved stops no other.
func (s *submitting) take(ctx context.Context, receipt client.Receipt, r client.Results, problem error) error {
	s.bar.advance(1)
	switch {
	case errors.As(problem, new(client.ClashError)):
		s.bar.println(problem.Error())
		s.worst.note(s.bar, true, nil)
	case problem != nil:
		s.worst.note(s.bar, false, problem)
	case s.saver != nil:
		s.worst.note(s.bar, r.Refused, s.save(ctx, s.locals[receipt.Key], r))
	default:
		if !s.hasFolder { // its answers would tear the bar
			s.bar.stop()
		}
		s.worst.note(s.bar, r.Refused, nil)
		return r.Print(os.Stdout, s.bar)
	}
	return ctx.Err()
}

func (s *submitting) save(ctx context.Context, path string, r client.Results) error {
	if r.Err != nil {
		if _, err := io.Copy(s.bar, r.Err); err != nil {
			return err
		}
		if _, err := r.Err.Seek(0, io.SeekStart); err != nil {
			return err
		}
	}
	return s.saver.SaveResults(ctx, path, r.Files)
}
