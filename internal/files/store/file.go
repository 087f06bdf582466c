package store

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const (
	maxHeld   = 1 << 20   // a smaller file is read once, into memory
	maxHashed = 256 << 20 // a larger one is known by its size and time
)

// OpenFile opens a local file as an object.
func OpenFile(path string) (*Object, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, classify(path, err)
	}
	object, err := load(file)
	if err != nil || object.Closer != file {
		_ = file.Close() // it was only read
	}
	return object, err
}

// classify turns the system's errors into this package's.
func classify(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
		return fmt.Errorf("%s: %w", path, ErrNotFound)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w: %w", ErrAccessDenied, err)
	}
	return err
}

func load(file *os.File) (*Object, error) {
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !stat.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is %w", file.Name(), ErrNotFile)
	}
	if stat.Size() <= maxHeld {
		content := make([]byte, stat.Size())
		if _, err := io.ReadFull(file, content); err != nil {
			return nil, err
		}
		sum := sha256.Sum256(content)
		return InMemory(Info{ETag: hex.EncodeToString(sum[:16])}, content), nil
	}
	etag := fmt.Sprintf("%x-%x", stat.Size(), stat.ModTime().UnixNano())
	if stat.Size() <= maxHashed {
		sum, err := digest(file)
		if err != nil {
			return nil, err
		}
		etag = hex.EncodeToString(sum[:16])
	}
	return &Object{Info: Info{ETag: etag}, Body: io.NewSectionReader(file, 0, stat.Size()), Closer: file}, nil
}

func digest(r io.Reader) ([]byte, error) {
	sum := sha256.New()
	_, err := io.Copy(sum, r)
	return sum.Sum(nil), err
}

// SameContent reports whether two readers hold the same bytes, in flat memory.
func SameContent(one, other io.Reader) (bool, error) {
	first, err := digest(one)
	if err != nil {
		return false, err
	}
	second, err := digest(other)
	return bytes.Equal(first, second), err
}

// etagOf returns a local file's version.
func etagOf(path string) (string, error) {
	object, err := OpenFile(path)
	if err != nil {
		return "", err
	}
	return object.ETag, object.Close()
}

// A draft is a file written under a hidden name beside its place, so that it
// appears there whole or not at all.
type draft struct {
	root *os.Root
	name string // the hidden one, within root
	etag string
}

// newDraft writes a draft for the file name within root. It must be discarded.
func newDraft(root *os.Root, name string, fill func(io.Writer) error) (*draft, error) {
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return nil, err
	}
	d := &draft{root: root, name: filepath.Join(filepath.Dir(name), ".tempter-"+rand.Text())}
	file, err := root.OpenFile(d.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	err = fill(file)
	err = errors.Join(err, file.Close())
	if err == nil {
		d.etag, err = etagOf(d.path())
	}
	if err != nil {
		d.discard()
		return nil, err
	}
	return d, nil
}

func (d *draft) path() string { return filepath.Join(d.root.Name(), d.name) }

func (d *draft) commit(name string) error { return d.root.Rename(d.name, name) }

// discard does nothing to a draft that has been committed.
func (d *draft) discard() { _ = d.root.Remove(d.name) }

// From returns the fill that copies r.
func From(r io.Reader) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	}
}

// openRoot opens a folder, making it if need be.
func openRoot(path string) (*os.Root, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	return os.OpenRoot(path)
}
