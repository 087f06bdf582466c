package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/atomicfile"
	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/submit"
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
			if s.output == "" && (len(paths) > 1 || layout.IsZip(paths[0])) {
				return misuse(cmd, errors.New("several files, or a zip, need -o DIR"))
			}
			return s.run(interruptible(cmd.Context()), paths)
		},
	}
	cmd.Flags().StringVar(&s.bucket, "bucket", "", "the bucket's `NAME`")
	cmd.Flags().StringVar(&s.prefix, "prefix", "", "upload into this `FOLDER` of inputs/")
	cmd.Flags().StringVarP(&s.output, "output", "o", "", "save the results in `DIR`")
	cmd.Flags().DurationVar(&s.timeout, "timeout", 5*time.Minute, "how long to wait for each result")
	s.aws.addTo(cmd)
	return cmd
}

// keys checks every file before any is uploaded.
func (s *submission) keys(paths []string) (keys []string, _ error) {
	if s.prefix = strings.Trim(s.prefix, "/"); s.prefix != "" {
		s.prefix = strings.TrimPrefix(s.prefix+"/", layout.Inputs)
	}
	owners := map[string]string{}
	for _, path := range paths {
		key, err := submit.Key(s.prefix, path)
		if err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return nil, err
		}
		out, _ := layout.Results(key)
		if owner, taken := owners[out]; taken {
			return nil, fmt.Errorf("%q and %q would have the same output; rename one", owner, path)
		}
		owners[out], keys = path, append(keys, key)
	}
	return keys, nil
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
	uploads := make([]submit.Upload, len(paths))
	for i, path := range paths {
		if uploads[i], err = submit.File(ctx, bucket, keys[i], path); err != nil {
			return err
		}
		bar.advance(1)
	}
	var worst exitCode
	for _, u := range uploads {
		refused, err := s.collect(ctx, u, bar)
		if ctx.Err() != nil || err != nil && len(uploads) == 1 {
			return errors.Join(ctx.Err(), err)
		}
		worst.note(bar, refused, err)
		bar.advance(1)
	}
	return worst
}

func (s *submission) collect(ctx context.Context, u submit.Upload, bar *progress) (refused bool, err error) {
	outKey, errKey := layout.Results(u.Key)
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	timer := time.AfterFunc(s.timeout, stop)
	err = u.Await(waiting, func(r submit.Results) error {
		timer.Stop() // a large result may take its time
		if refused = r.Refused; s.output == "" {
			bar.stop()
			return r.Print(os.Stdout, os.Stderr)
		}
		root, err := atomicfile.OpenRoot(s.output)
		if err != nil {
			return err
		}
		defer root.Close()
		if r.Err != nil {
			r.Err = io.TeeReader(r.Err, bar)
		}
		return errors.Join(atomicfile.Replace(ctx, root, layout.Base(outKey), r.Out), atomicfile.Replace(ctx, root, layout.Base(errKey), r.Err))
	})
	if err != nil && waiting.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("no result for %q after %v; the upload is safe: look for %q or %q later, "+
			"or in the solve function's log and its dead-letter queue (the stack's Outputs name them)", u.Key, s.timeout, outKey, errKey)
	}
	return refused, err
}
