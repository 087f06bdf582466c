// Package submit is the user's side of the bucket: upload an input, and fetch
// the results of exactly that upload.
package submit

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/refresh"
	"example.com/tempter/internal/result"
	"example.com/tempter/internal/store"
)

// An Upload is one version of an input.
type Upload struct {
	Store     store.Store
	Key, ETag string
}

// Key returns the key for a local file, in a folder of inputs/ or in "".
func Key(folder, path string) (string, error) {
	name := folder + filepath.Base(path)
	if !layout.IsInput(name) {
		return "", fmt.Errorf("%s would never be solved: .ans and .out files, dotfiles and backups are not inputs", result.Printable(name))
	}
	return layout.Inputs + name, nil
}

// File uploads the file at path.
func File(ctx context.Context, s store.Store, key, path string) (Upload, error) {
	file, err := os.Open(path)
	if err != nil {
		return Upload{}, err
	}
	defer file.Close()
	if stat, err := file.Stat(); err != nil || !stat.Mode().IsRegular() {
		return Upload{}, fmt.Errorf("%s is not a plain file", result.Printable(path))
	}
	etag, err := s.Put(ctx, key, store.Write{Body: file})
	return Upload{s, key, etag}, err
}

// Results are an upload's answers and messages. Each is nil if there are none.
type Results struct {
	Out, Err io.Reader
	Refused  bool // the input, or a member of it
}

// Await waits until the upload has its results, and passes them to use.
func (u Upload) Await(ctx context.Context, use func(Results) error) error {
	for pause := 5 * time.Millisecond; ; pause = min(pause*3/2, time.Second) {
		stored, err := refresh.Finished(ctx, u.Store, u.Key, u.ETag)
		if err != nil {
			return err
		}
		if stored.Outcome != "" {
			return u.fetch(ctx, stored, use)
		}
		if now, err := u.Store.Head(ctx, u.Key); err != nil {
			return err
		} else if now.ETag != u.ETag {
			return u.replaced()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (u Upload) fetch(ctx context.Context, stored refresh.Stored, use func(Results) error) error {
	outKey, errKey := layout.Results(u.Key)
	r := Results{Refused: stored.Outcome == refresh.Refused || stored.Outcome == refresh.Partial}
	for _, f := range []struct {
		key, etag string
		into      *io.Reader
	}{{outKey, stored.OutETag, &r.Out}, {errKey, stored.ErrETag, &r.Err}} {
		if f.etag == "" {
			continue
		}
		object, err := u.Store.Get(ctx, f.key)
		if err != nil {
			return err
		}
		defer object.Close()
		if object.ETag != f.etag {
			return u.replaced()
		}
		*f.into = object.Body
	}
	return use(r)
}

func (u Upload) replaced() error {
	return fmt.Errorf("another upload replaced %s; submit it again, or under another name", result.Printable(u.Key))
}

// Print copies the answers to stdout and the messages to stderr.
func (r Results) Print(stdout, stderr io.Writer) (err error) {
	if r.Out != nil {
		_, err = io.Copy(stdout, r.Out)
	}
	if r.Err != nil && err == nil {
		_, err = io.Copy(stderr, r.Err)
	}
	return err
}
