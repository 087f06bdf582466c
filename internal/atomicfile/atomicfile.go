// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives root the file name, and its folders, with what fill writes.
// Through a root, no name and no link can lead elsewhere.
func Write(root *os.Root, name string, fill func(io.Writer) error) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(name), ".tempter-"+rand.Text())
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(file), file.Close()); err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary)
	}
	return err
}

// Replace is Write with the content of r. If r is nil, it removes the file.
func Replace(ctx context.Context, root *os.Root, name string, r io.Reader) error {
	if r == nil {
		if err := root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	return Write(root, name, func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return errors.Join(err, ctx.Err())
	})
}

// OpenRoot opens a folder, making it if need be.
func OpenRoot(path string) (*os.Root, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	return os.OpenRoot(path)
}
