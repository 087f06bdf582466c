package icpc

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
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
	dir := store.NewDir(path)
	listing, err := dir.List(ctx, "")
	if err != nil {
		return err
	}
	for _, e := range listing {
		if layout.IsFolder(e.Key) && e.Err == nil {
			continue
		}
		i := slices.IndexFunc(files, func(f File) bool { return f.Path == e.Key })
		if i < 0 || e.Link != nil || !hasContent(ctx, dir, files[i]) {
			return fmt.Errorf("%s is not what this command would write; choose a new or empty folder", layout.Printable(filepath.Join(path, e.Key)))
		}
	}
	for _, f := range files {
		if store.Find(listing, f.Path).Key != "" {
			continue
		}
		if _, err := dir.Put(ctx, f.Path, store.PutInput{Body: bytes.NewReader(f.Content)}); err != nil {
			return err
		}
	}
	return nil
}

func hasContent(ctx context.Context, dir *store.Dir, f File) bool {
	content, _, err := store.Read(ctx, dir, f.Path)
	return err == nil && bytes.Equal(content, f.Content)
}
