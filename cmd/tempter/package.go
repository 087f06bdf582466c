package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/local"
	"example.com/tempter/internal/setter/icpc"
	"example.com/tempter/internal/setter/suite"
)

func packageCommand() *cobra.Command {
	var output string
	var spec suite.Spec
	cmd := &cobra.Command{
		Use:   "package -o (DIR | NAME.zip)",
		Short: "Write a problem package that DOMjudge and Kattis import",
		Long: `Write an ICPC problem package: the settings, a statement, the sample and the
suite, an input validator, and accepted, wrong and too-slow submissions in C++.
DIR must be new or empty. Kattis wants its name to have only lower-case letters and digits.`,
		Example: examples("tempter package -o tempter", "tempter package -o tempter.zip --seed 7 --max-side 10 --max-t 50", "tempter package -o harder --max-side 12 --max-t 143 --hard"),
		Args:    takes(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if output == "" {
				return misuse(cmd, errors.New("-o is required"))
			}
			err := spec.Check()
			if err != nil {
				return misuse(cmd, err)
			}
			ctx := interruptible(cmd.Context())
			files, err := icpc.Make(ctx, spec)
			if err != nil {
				return err
			}
			if layout.HasExt(output, ".zip") {
				err = saveFiles(ctx, output, files)
			} else {
				err = icpc.WriteDir(output, files)
			}
			if err != nil {
				return err
			}
			_, err = fmt.Printf("Wrote %s, with %d files.\n", layout.Printable(output), len(files))
			return err
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the package to this folder or zip `PATH`")
	addSuiteFlags(cmd, &spec)
	return cmd
}

// saveFiles writes files into a folder, or into a zip if path names one.
func saveFiles(ctx context.Context, path string, files []icpc.File) error {
	if layout.HasExt(path, ".zip") {
		return saveFile(ctx, path, warnOnStderr, func(w io.Writer) error { return icpc.WriteZip(w, files) })
	}
	saver, err := local.NewSaver(path, warnOnStderr)
	if err != nil {
		return err
	}
	defer saver.Close()
	for _, f := range files {
		err = saver.Stage(ctx, f.Path, store.From(bytes.NewReader(f.Content)))
		if err != nil {
			return err
		}
	}
	return saver.Commit(ctx)
}

// saveFile writes one file, and backs up any in its place that Tempter did not write.
func saveFile(ctx context.Context, path string, warn func(string), write func(io.Writer) error) error {
	saver, err := local.NewSaver(filepath.Dir(path), warn)
	if err != nil {
		return err
	}
	defer saver.Close()
	return saver.Save(ctx, filepath.Base(path), write)
}
