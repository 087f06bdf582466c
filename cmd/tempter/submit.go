package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/client"
	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/store"
)

type submission struct {
	aws                    awsFlags
	bucket, prefix, output string
	timeout                time.Duration
}

func submitCommand() *cobra.Command {
	var s submission
	cmd := &cobra.Command{
		Use:   "submit FILE... --bucket NAME",
		Short: "Upload files to the bucket, and wait for their answers",
		Long: `Upload each FILE to inputs/, wait for the result of exactly that upload, and
print it or, with -o, save it. The exit code is the one that solve would give.`,
		Example: examples(
			"tempter submit sample.in --bucket tempter --endpoint-url http://127.0.0.1:4566",
			"tempter submit a.in b.zip --bucket my-course --prefix week1 -o outputs"),
		Args: takes(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if s.bucket == "" {
				return misuse(cmd, errors.New("--bucket is required"))
			}
			if s.output == "" && (len(paths) > 1 || layout.IsArchive(paths[0])) {
				return misuse(cmd, errors.New("several files, or a zip, need -o DIR"))
			}
			return s.run(interruptible(cmd.Context()), paths)
		},
	}
	cmd.Flags().StringVar(&s.bucket, "bucket", "", "the bucket's `NAME`")
	cmd.Flags().StringVar(&s.prefix, "prefix", "", "upload into this `FOLDER` of inputs/")
	cmd.Flags().StringVarP(&s.output, "output", "o", "", "save the results in `DIR`")
	cmd.Flags().DurationVar(&s.timeout, "timeout", 5*time.Minute, "how long to wait for each result, or for an upload that has stalled")
	s.aws.addTo(cmd)
	return cmd
}

// keys checks every file before any is uploaded.
func (s *submission) keys(paths []string) (keys []string, _ error) {
	folder := strings.Trim(s.prefix, "/")
	if folder != "" {
		folder = strings.TrimPrefix(folder+"/", layout.Inputs)
	}
	for _, path := range paths {
		key, err := client.Key(folder, path)
		if err != nil {
			return nil, err
		}
		if err := s.checkPlace(path); err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	clashes := layout.Clashes(keys)
	for i, path := range paths {
		if group := clashes[i]; group != nil {
			return nil, fmt.Errorf("%s: %s", path, layout.ClashProblem(paths[group[1]]))
		}
	}
	return keys, nil
}

// checkPlace refuses a file that lies just where its own results would be saved.
func (s *submission) checkPlace(path string) error {
	input, err := os.Stat(path)
	if err != nil || s.output == "" {
		return err
	}
	out, _ := layout.ResultPaths(filepath.Base(path))
	if result, err := os.Stat(filepath.Join(s.output, out)); err == nil && os.SameFile(input, result) {
		return fmt.Errorf("the results of %s would take its own place; give -o another folder", path)
	}
	return nil
}

func (s *submission) run(ctx context.Context, paths []string) error {
	keys, err := s.keys(paths)
	if err != nil {
		return err
	}
	bucket, err := s.aws.open(ctx, s.bucket)
	if err != nil {
		return err
	}
	bar := startProgress("submitting", 2*int64(len(paths)))
	defer bar.stop()
	receipts := make([]client.Receipt, len(paths))
	for i, path := range paths {
		receipts[i], err = client.Upload(ctx, bucket, keys[i], path, s.timeout)
		if err != nil {
			return err
		}
		bar.advance(1)
	}
	var worst exitCode
	for _, receipt := range receipts {
		refused, err := s.collect(ctx, receipt, bar)
		if ctx.Err() != nil || err != nil && len(receipts) == 1 {
			return errors.Join(ctx.Err(), err)
		}
		worst.note(bar, refused, err)
		bar.advance(1)
	}
	return worst
}

func (s *submission) collect(ctx context.Context, receipt client.Receipt, bar *progress) (refused bool, err error) {
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	timer := time.AfterFunc(s.timeout, stop)
	err = receipt.Await(waiting, func(r client.Results) error {
		timer.Stop() // a large result may take its time
		refused = r.Refused
		if s.output != "" {
			return s.save(ctx, layout.Base(receipt.Key), r, bar)
		}
		bar.stop()
		return r.Print(os.Stdout, os.Stderr)
	})
	if err != nil && waiting.Err() != nil && ctx.Err() == nil {
		outKey, errKey := layout.Results(receipt.Key)
		err = fmt.Errorf("no result for %q after %v; the upload is safe: look for %q or %q later, "+
			"or in the solve function's log and its dead-letter queue (the stack's Outputs name them)", receipt.Key, s.timeout, outKey, errKey)
	}
	return refused, err
}

func (s *submission) save(ctx context.Context, name string, r client.Results, bar *progress) error {
	saver, err := store.NewSaver(s.output, bar.println)
	if err != nil {
		return err
	}
	defer saver.Close()
	if r.Err != nil {
		if _, err := io.Copy(bar, r.Err); err != nil {
			return err
		}
		if _, err := r.Err.Seek(0, io.SeekStart); err != nil {
			return err
		}
	}
	return r.Save(ctx, saver, name)
}
