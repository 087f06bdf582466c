package main

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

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
			if err := spec.Check(); err != nil {
				return misuse(cmd, err)
			}
			ctx := interruptible(cmd.Context())
			members, err := icpc.Make(ctx, spec)
			if err != nil {
				return err
			}
			if err := savePackage(ctx, output, members); err != nil {
				return err
			}
			_, err = fmt.Printf("Wrote %s, with %d files.\n", layout.Printable(output), len(members))
			return err
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the package to this folder or zip `PATH`")
	addSuiteFlags(cmd, &spec)
	return cmd
}

// savePackage is saveMembers for a judge, which takes every file in the folder as
// part of the problem. So it leaves no record there, and mixes nothing with what is.
func savePackage(ctx context.Context, path string, members []icpc.Member) error {
	if layout.HasExt(path, ".zip") {
		return saveMembers(ctx, path, members)
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return err
	}
	if err := holdsNoOther(path, members); err != nil {
		return err
	}
	for _, m := range members {
		file := filepath.Join(path, m.Path)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, m.Content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// holdsNoOther fails if the folder has a file that is not one of the members.
func holdsNoOther(path string, members []icpc.Member) error {
	contents := map[string][]byte{}
	for _, m := range members {
		contents[m.Path] = m.Content
	}
	folder := os.DirFS(path)
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if want, ok := contents[name]; ok && entry.Type().IsRegular() {
			have, err := fs.ReadFile(folder, name)
			if err != nil || bytes.Equal(have, want) {
				return err
			}
		}
		return fmt.Errorf("%s is no part of this package; choose a new or empty folder", filepath.Join(path, name))
	})
}

// saveMembers writes files into a folder, or into a zip if path names one.
func saveMembers(ctx context.Context, path string, members []icpc.Member) error {
	if layout.HasExt(path, ".zip") {
		return saveFile(ctx, path, warnOnStderr, func(w io.Writer) error { return writeZip(w, members) })
	}
	saver, err := local.NewSaver(path, warnOnStderr)
	if err != nil {
		return err
	}
	defer saver.Close()
	for _, m := range members {
		err = saver.Stage(ctx, m.Path, store.From(bytes.NewReader(m.Content)))
		if err != nil {
			return err
		}
	}
	return saver.Commit(ctx)
}

// saveFile writes one file, and keeps any in its place that Tempter did not write.
func saveFile(ctx context.Context, path string, warn func(string), fill func(io.Writer) error) error {
	saver, err := local.NewSaver(filepath.Dir(path), warn)
	if err != nil {
		return err
	}
	defer saver.Close()
	return saver.Save(ctx, filepath.Base(path), fill)
}

func writeZip(w io.Writer, members []icpc.Member) error {
	z := zip.NewWriter(w)
	for _, m := range members {
		// A fixed time, so that the same flags give the same bytes.
		header := &zip.FileHeader{Name: m.Path, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		member, err := z.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := member.Write(m.Content); err != nil {
			return err
		}
	}
	return z.Close()
}
