package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/local"
	"example.com/tempter/internal/setter/icpc"
)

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

// stdoutUnless returns where a command prints: stdout, unless the path given to -o is a
// link to that. The saved file then has stdout to itself, and the rest goes to stderr.
func stdoutUnless(output string) *os.File {
	_, linkErr := os.Readlink(output)
	target, _ := os.Stat(output)
	stdout, _ := os.Stdout.Stat()
	if linkErr == nil && os.SameFile(target, stdout) {
		return os.Stderr
	}
	return os.Stdout
}
