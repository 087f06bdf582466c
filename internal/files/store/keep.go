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

// BackUp copies an object that Tempter did not write to a free key, so that its
// place can be taken, and returns a warning that says so.
func BackUp(ctx context.Context, s Store, key string) (warning string, _ error) {
	for n := 1; n <= maxBackups; n++ {
		backup := layout.BackupName(key, n)
		err := copyToFreeKey(ctx, s, key, backup)
		if err == nil {
			return fmt.Sprintf("Tempter has no record of writing it, so it is kept as %s", layout.Printable(layout.Base(backup))), nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	return "", fmt.Errorf("there is no record that Tempter wrote %s, and no name is free to keep it under; move it", key)
}

// copyToFreeKey returns [fs.ErrExist] if the key is taken.
func copyToFreeKey(ctx context.Context, s Store, from, to string) error {
	if d, ok := s.(*Dir); ok {
		// A hard link keeps the file's mode and times. Not every disk has them.
		err := os.Link(d.file(from), d.file(to))
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	taken, err := Exists(ctx, s, to)
	if err != nil {
		return err
	}
	if taken {
		return fs.ErrExist
	}
	object, err := s.Get(ctx, from)
	if err != nil {
		return err
	}
	defer object.Close()
	_, err = s.Put(ctx, to, PutInput{Body: object.Body, Conditional: true})
	return err
}
