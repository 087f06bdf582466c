package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

const (
	maxInMemory = 1 << 20   // a smaller file is read once, into memory
	maxHashed   = 256 << 20 // the ETag of a larger file is its size and time
)

// OpenFile opens a local file as an object. It refuses a pipe or a device.
func OpenFile(path string) (*Object, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, wrapFileError(path, err)
	}
	object, err := newFileObject(file)
	if err != nil || object.Closer != file {
		_ = file.Close() // it was only read
	}
	return object, err
}

// wrapFileError turns the operating system's errors into this package's.
func wrapFileError(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
		return fmt.Errorf("%s: %w", path, ErrNotFound)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w: %w", ErrAccessDenied, err)
	}
	return err
}

func newFileObject(file *os.File) (*Object, error) {
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !stat.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is %w", file.Name(), ErrNotFile)
	}
	if stat.Size() <= maxInMemory {
		content := make([]byte, stat.Size())
		_, err = io.ReadFull(file, content)
		if err != nil {
			return nil, err
		}
		sum := sha256.Sum256(content)
		object := InMemory(Info{ETag: hex.EncodeToString(sum[:16])}, content)
		object.Modified = stat.ModTime()
		return object, nil
	}
	etag := fmt.Sprintf("%x-%x", stat.Size(), stat.ModTime().UnixNano())
	if stat.Size() <= maxHashed {
		sum, err := Digest(file)
		if err != nil {
			return nil, err
		}
		etag = sum[:32]
	}
	return &Object{Info: Info{ETag: etag}, Modified: stat.ModTime(), Body: io.NewSectionReader(file, 0, stat.Size()), Closer: file}, nil
}

// Digest returns the SHA-256 of all of content, in hexadecimal, or "" for nil.
func Digest(content io.ReadSeeker) (string, error) {
	if content == nil {
		return "", nil
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	sum := sha256.New()
	_, err := io.CopyBuffer(sum, content, make([]byte, 4<<10)) // most results are small
	return hex.EncodeToString(sum.Sum(nil)), err
}

// FileETag returns the ETag of a local file.
func FileETag(path string) (string, error) {
	object, err := OpenFile(path)
	if err != nil {
		return "", err
	}
	return object.ETag, object.Close()
}
