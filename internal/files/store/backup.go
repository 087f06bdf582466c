package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"example.com/tempter/internal/files/layout"
)

// maxBackups bounds the search for a free name.
const maxBackups = 1000

// BackUp copies an object that Tempter did not write to an unused key, so that
// it can be replaced. It returns a warning for the user that names the copy.
func BackUp(ctx context.Context, s Store, key string) (warning string, _ error) {
	for n := 1; n <= maxBackups; n++ {
		backup := layout.BackupName(key, n)
		err := copyIfAbsent(ctx, s, key, backup)
		if err == nil {
			return fmt.Sprintf("Tempter has no record of writing it, so it is kept as %s", layout.Printable(layout.Base(backup))), nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	return "", fmt.Errorf("there is no record that Tempter wrote %s, and every backup name is taken; move it", key)
}

// copyIfAbsent returns [fs.ErrExist] if there is an object at the key to.
func copyIfAbsent(ctx context.Context, s Store, from, to string) error {
	d, isLocal := s.(*Dir)
	if isLocal {
		// A hard link keeps the file's mode and times. Not every file system has them.
		err := os.Link(d.file(from), d.file(to))
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	object, err := s.Get(ctx, from)
	if err != nil {
		return err
	}
	defer object.Close()
	_, err = s.Put(ctx, to, PutInput{Body: object.Body, Conditional: true})
	if errors.Is(err, ErrChanged) {
		return fs.ErrExist
	}
	return err
}
