package icpc

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// WriteZip writes files as a zip. The same files always give the same bytes.
func WriteZip(w io.Writer, files []File) error {
	z := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.Path, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		member, err := z.CreateHeader(header)
		if err != nil {
			return err
		}
		_, err = member.Write(f.Content)
		if err != nil {
			return err
		}
	}
	return z.Close()
}

// WriteDir writes a package into a folder, each file atomically. A judge takes every
// file there as part of the problem, so the folder must be empty, or hold only what
// an earlier run wrote of the same package.
func WriteDir(ctx context.Context, path string, files []File) error {
	err := os.MkdirAll(path, 0o777)
	if err != nil {
		return err
	}
	missing, err := missingFiles(path, files)
	if err != nil {
		return err
	}
	dir := store.NewDir(path)
	for _, f := range missing {
		_, err = dir.Put(ctx, f.Path, store.PutInput{Body: bytes.NewReader(f.Content)})
		if err != nil {
			return err
		}
	}
	return nil
}

// missingFiles returns the files that a folder lacks. It fails if the
// folder has a file that Tempter did not write.
func missingFiles(path string, files []File) (missing []File, _ error) {
	existing := map[string][]byte{}
	foreign := func(name string) error {
		return fmt.Errorf("%s is not what this command would write; choose a new or empty folder", layout.Printable(filepath.Join(path, name)))
	}
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if !entry.Type().IsRegular() || !slices.ContainsFunc(files, func(f File) bool { return f.Path == name }) {
			return foreign(name)
		}
		existing[name], err = os.ReadFile(filepath.Join(path, name))
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		have, exists := existing[f.Path]
		switch {
		case !exists:
			missing = append(missing, f)
		case !bytes.Equal(have, f.Content):
			return nil, foreign(f.Path)
		}
	}
	return missing, nil
}
