package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/client"
	"example.com/tempter/internal/pipeline/local"
)

type submitOptions struct {
	aws                    awsFlags
	bucket, prefix, output string
	timeout                time.Duration
	hasFolder              bool // among the paths
}

func submitCommand() *cobra.Command {
	var s submitOptions
	cmd := &cobra.Command{
		Use:   "submit PATH... --bucket NAME[/BASE]",
		Short: "Upload files and folders to the bucket, and wait for their answers",
		Long: `Upload each file or folder to inputs/, and wait for the results of exactly those
uploads. For one file, print its answers. With -o, save all the results in DIR.
The exit code is the one that solve would give.

The folder week1 goes to inputs/week1/, with its subfolders and its official
answers. With --prefix hw1, it goes to inputs/hw1/ instead, or, with more than
one PATH, to inputs/hw1/week1/. A folder that you name as "." or "inputs"
goes to inputs/ itself.`,
		Example: examples(
			"tempter submit sample.in --bucket tempter --endpoint-url http://127.0.0.1:4566",
			"tempter submit week1 --bucket s3://company/tempter",
			"tempter submit a.in b.zip --bucket my-course --prefix week1 -o outputs"),
		Args: withUsageError(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, paths []string) error {
			s.hasFolder = slices.ContainsFunc(paths, isFolder)
			switch {
			case s.bucket == "":
				return usageError(cmd, errors.New("--bucket is required"))
			case s.output == "" && !s.hasFolder && (len(paths) > 1 || layout.IsArchive(paths[0])):
				return usageError(cmd, errors.New("several files, or a zip, need -o DIR"))
			}
			return s.run(interruptible(cmd.Context()), paths)
		},
	}
	cmd.Flags().StringVar(&s.bucket, "bucket", "", "the bucket's `NAME`, or s3://BUCKET/BASE")
	cmd.Flags().StringVar(&s.prefix, "prefix", "", "upload into this `FOLDER` of inputs/")
	cmd.Flags().StringVarP(&s.output, "output", "o", "", "save the results in `DIR`")
	cmd.Flags().DurationVar(&s.timeout, "timeout", 5*time.Minute, "how long to wait without any progress")
	s.aws.addTo(cmd)
	return cmd
}

func isFolder(path string) bool {
	stat, err := os.Stat(path)
	return err == nil && stat.IsDir()
}

func (s *submitOptions) run(ctx context.Context, paths []string) error {
	uploads, err := client.ListUploads(ctx, paths, s.prefix)
	if err != nil {
		return err
	}
	var totalBytes int64
	for _, u := range uploads {
		if s.wouldReplaceItself(u) {
			return fmt.Errorf("the results of %s would replace that file itself; give -o another folder", u.Path)
		}
		totalBytes += u.Size
	}
	bucket, err := s.aws.open(ctx, s.bucket)
	if err != nil {
		return err
	}

	bar := startProgress("uploading", totalBytes, progressbar.OptionShowBytes(true), progressbar.OptionShowCount())
	receipts, skipped, err := client.UploadAll(ctx, bucket, uploads, s.timeout, bar.advance)
	bar.stop()
	var worst exitCode
	for _, refusal := range skipped {
		warnOnStderr(refusal.Error() + ". It was not uploaded")
		worst = badInput
	}
	if err != nil {
		return err
	}

	worstResult, err := s.waitForResults(ctx, bucket, receipts)
	if err == nil && s.hasFolder {
		_, err = fmt.Printf("Inputs uploaded: %d.\n", len(receipts))
	}
	if ignoreClosedPipe(err) != nil {
		return err
	}
	return max(worst, worstResult)
}

// wouldReplaceItself reports whether an archive is where -o would put its zip of results.
func (s *submitOptions) wouldReplaceItself(u client.Upload) bool {
	if s.output == "" || !layout.IsArchive(u.OutputPath) {
		return false
	}
	out, _ := layout.ResultPaths(u.OutputPath)
	input, _ := os.Stat(u.Path) // ListUploads has checked it
	result, err := os.Stat(filepath.Join(s.output, out))
	return err == nil && os.SameFile(input, result)
}

// waitForResults prints or saves each upload's results. One that cannot be saved does
// not stop the others.
func (s *submitOptions) waitForResults(ctx context.Context, bucket store.Store, receipts []client.Receipt) (worst exitCode, err error) {
	bar := startProgress("waiting", int64(len(receipts)))
	defer bar.stop()
	var saver *local.Saver
	if s.output != "" {
		saver, err = local.NewSaver(s.output, bar.println)
		if err != nil {
			return 0, err
		}
		defer saver.Close()
	}
	waiter := client.Waiter{Store: bucket, IdleTimeout: s.timeout, SkipAnswers: s.hasFolder && saver == nil}
	shownTenths := map[string]int{}
	var firstFailure sync.Once
	waiter.Awaited = func(status client.InputStatus) {
		shown, wasShown := shownTenths[status.Key]
		if p := status.Progress; p != nil && p.Cases > 0 && (!wasShown || p.Percent()/10 > shown) {
			shownTenths[status.Key] = p.Percent() / 10
			bar.println(status.Message)
		} else if status.WillBeRetried {
			firstFailure.Do(func() { bar.println(status.Message) })
		}
	}
	waiter.Done = func(receipt client.Receipt, r client.Results, failure error) error {
		bar.advance(1)
		if len(receipts) == 1 { // the bar would garble its answers
			bar.stop()
		}
		switch {
		case errors.As(failure, new(client.RefusalError)):
			bar.println(failure.Error())
			worst.record(bar, true, nil)
		case failure != nil:
			worst.record(bar, false, failure)
		case saver != nil:
			fmt.Fprint(bar, r.Messages)
			err := saver.SaveResults(ctx, receipt.OutputPath, r.Files)
			worst.record(bar, r.Refused, err)
		default:
			worst.record(bar, r.Refused, nil)
			return r.Print(os.Stdout, bar)
		}
		return ctx.Err()
	}
	remaining, err := waiter.Wait(ctx, receipts)
	if err != nil || len(remaining) == 0 {
		return worst, err
	}
	others := ""
	if len(remaining) > 1 {
		others = fmt.Sprintf(" and %d more", len(remaining)-1)
	}
	return worst, fmt.Errorf("no result for %q%s after %v; the upload is safe: see `tempter status` later, "+
		"and if it stays pending, run `tempter retry`", remaining[0].Key, others, s.timeout)
}
