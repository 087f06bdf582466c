// Package client is a user's side of the bucket. It uploads inputs, fetches the
// results of exactly those uploads, and reports the state of every input.
//
// To submit, call [ListUploads], [UploadAll] and [Waiter.Wait] in turn. For the states,
// start with [Watcher]. [Retry] has the inputs without a result solved.
//
// It never reads an input, so an uploader needs no permission to read the official
// answers beside it.
package client

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// An Upload is a local file and the key to store it at.
type Upload struct {
	Path, Key string
	Size      int64
	// OutputPath is what its results are named after in an output folder, as by
	// solve -o. It is empty for official answers, which have no results.
	OutputPath string
}

// ListUploads lists the inputs and official answers at paths, for the folder prefix of
// inputs/. It checks them all, so that a mistake shows before anything is uploaded.
//
// A folder keeps its name, so that week2 cannot replace week1. The exceptions are a
// folder called "inputs" or ".", and the only path when there is a prefix.
func ListUploads(ctx context.Context, paths []string, prefix string) ([]Upload, error) {
	var uploads []Upload
	for _, path := range paths {
		folder, err := folderFor(path, prefix, len(paths) == 1)
		if err != nil {
			return nil, err
		}
		source, err := inputs.ListLocal(ctx, path, inputs.Options{KeepArchives: true, KeepName: len(paths) > 1})
		if err != nil {
			return nil, err
		}
		if len(source.Inputs) == 0 {
			return nil, inputs.NoneFound(path)
		}
		for i, e := range slices.Concat(source.Inputs, source.Official) {
			if e.Err != nil {
				return nil, source.Describe(e, e.Err)
			}
			u := Upload{Path: source.Name(e), Key: layout.Inputs + folder + e.Ref.Key}
			if i < len(source.Inputs) {
				u.OutputPath = e.Path
			}
			u.Size, err = sizeOf(u.Path)
			if err != nil {
				return nil, err
			}
			uploads = append(uploads, u)
		}
	}
	return uploads, checkConflicts(uploads)
}

// folderFor returns the folder of inputs/ for the files at a local path. It refuses a
// single file that the solve function would ignore.
func folderFor(path, prefix string, isOnlyPath bool) (string, error) {
	folder := strings.TrimPrefix(layout.AsFolder(prefix), layout.Inputs)
	stat, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !stat.IsDir() {
		_, err = Key(folder, path)
		return folder, err
	}
	name, err := inputs.FolderName(path)
	if name == layout.Inputs || filepath.Clean(path) == "." || isOnlyPath && prefix != "" {
		return folder, err
	}
	return folder + name, err
}

// Key returns the key for a local file, in a folder of inputs/ or in "".
func Key(folder, path string) (string, error) {
	name := folder + filepath.Base(path)
	reason := layout.WhyNotInput(name)
	if reason != "" {
		return "", fmt.Errorf("%s would never be solved, as %s", layout.Printable(name), reason)
	}
	return layout.Inputs + name, nil
}

func sizeOf(path string) (int64, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	if !stat.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is %w", layout.Printable(path), store.ErrNotFile)
	}
	return stat.Size(), nil
}

// inputsAmong returns the key and local path of each upload that is an input.
func inputsAmong(uploads []Upload) (keys, paths []string) {
	for _, u := range uploads {
		if u.OutputPath != "" {
			keys = append(keys, u.Key)
			paths = append(paths, u.Path)
		}
	}
	return keys, paths
}

// checkConflicts fails if two of the uploads would have the same results.
func checkConflicts(uploads []Upload) error {
	keys, paths := inputsAmong(uploads)
	conflicts := layout.Conflicts(keys)
	for i, path := range paths {
		if other, hasConflict := conflicts[i]; hasConflict {
			return fmt.Errorf("%s: %s", path, layout.ConflictMessage(paths[other]))
		}
	}
	return nil
}
