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

// saveFiles writes files into a folder, or into a zip if path names one. keepExisting is as
// for a [local.Saver].
func saveFiles(ctx context.Context, path string, files []icpc.File, keepExisting bool) error {
	if layout.HasExt(path, ".zip") {
		var zipped bytes.Buffer
		if err := icpc.WriteZip(&zipped, files); err != nil {
			return err
		}
		path, files = filepath.Dir(path), []icpc.File{{Path: filepath.Base(path), Content: zipped.Bytes()}}
	}
	saver, err := local.NewSaver(path, warnOnStderr)
	if err != nil {
		return err
	}
	defer saver.Close()
	saver.KeepExisting = keepExisting
	for _, f := range files {
		if err := saver.Stage(ctx, f.Path, store.From(bytes.NewReader(f.Content))); err != nil {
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
