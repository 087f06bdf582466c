package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A TempFile is the new content of a local file, written beside it under a hidden
// name, so that the file can be replaced atomically.
type TempFile struct {
	ETag string

	root         *os.Root
	name, target string // within root
}

// WriteTemp writes a TempFile for the file target within root. The caller must
// call [TempFile.Discard]. Errors name the target, which is the file that the user knows.
func WriteTemp(root *os.Root, target string, write func(io.Writer) error) (*TempFile, error) {
	err := root.MkdirAll(filepath.Dir(target), 0o777)
	if err != nil {
		return nil, err
	}
	t := &TempFile{root: root, name: filepath.Join(filepath.Dir(target), ".tempter-"+rand.Text()), target: target}
	file, err := root.OpenFile(t.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, t.nameTarget(err)
	}
	err = write(file)
	err = cmp.Or(err, file.Close())
	if err == nil {
		t.ETag, err = FileETag(filepath.Join(root.Name(), t.name))
	}
	if err != nil {
		t.Discard()
		return nil, t.nameTarget(err)
	}
	return t, nil
}

// nameTarget replaces an error about the temporary file by one about its target.
func (t *TempFile) nameTarget(err error) error {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	if !ok || filepath.Base(pathErr.Path) != filepath.Base(t.name) {
		return err
	}
	return &fs.PathError{Op: "write", Path: filepath.Join(t.root.Name(), t.target), Err: pathErr.Err}
}

// Commit renames the temporary file over its target.
func (t *TempFile) Commit() error { return t.root.Rename(t.name, t.target) }

// link gives the temporary file its target's name too. Unlike a rename, that fails
// if the target exists.
func (t *TempFile) link() error { return t.root.Link(t.name, t.target) }

// Discard removes the temporary file. After Commit it does nothing.
func (t *TempFile) Discard() { _ = t.root.Remove(t.name) }

// CreateRoot opens a folder, and creates it first if necessary.
func CreateRoot(path string) (*os.Root, error) {
	err := os.MkdirAll(path, 0o777)
	if err != nil {
		return nil, err
	}
	return os.OpenRoot(path)
}
