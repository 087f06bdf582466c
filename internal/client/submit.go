// Package client is a user's side of the bucket: upload an input, and fetch the
// results of exactly that upload.
package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/outputs"
	"example.com/tempter/internal/store"
)

// A Receipt names one version of an input.
type Receipt struct {
	Store     store.Store
	Key, ETag string
}

// Key returns the key for a local file, in a folder of inputs/ or in "".
func Key(folder, path string) (string, error) {
	name := folder + filepath.Base(path)
	if !layout.IsInput(name) {
		return "", fmt.Errorf("%s would never be solved: %s", layout.Printable(name), layout.NotInputs)
	}
	return layout.Inputs + name, nil
}

var errStalled = errors.New("stalled")

// Upload stores the file at path. It gives up once no byte has gone for patience.
func Upload(ctx context.Context, s store.Store, key, path string, patience time.Duration) (Receipt, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return Receipt{}, err
	}
	if !stat.Mode().IsRegular() {
		return Receipt{}, fmt.Errorf("%s is %w", layout.Printable(path), store.ErrNotFile)
	}
	file, err := os.Open(path)
	if err != nil {
		return Receipt{}, err
	}
	defer file.Close()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(patience, func() { cancel(errStalled) })
	defer timer.Stop()
	etag, err := s.Put(ctx, key, store.Write{Body: watched{ReadSeeker: file, onRead: func() { timer.Reset(patience) }}})
	if err != nil && errors.Is(context.Cause(ctx), errStalled) {
		err = fmt.Errorf("the upload of %s made no progress for %v; check the connection, and submit it again", layout.Printable(path), patience)
	}
	return Receipt{Store: s, Key: key, ETag: etag}, err
}

type watched struct {
	io.ReadSeeker
	onRead func()
}

func (w watched) Read(p []byte) (int, error) {
	w.onRead()
	return w.ReadSeeker.Read(p)
}

// Results are an upload's answers and messages.
type Results struct {
	outputs.Files
	Refused bool // the input, or a member of it
}

// Await waits until the upload has its results, and passes them to use.
func (r Receipt) Await(ctx context.Context, use func(Results) error) error {
	for pause := 5 * time.Millisecond; ; pause = min(pause*3/2, time.Second) {
		stored, err := outputs.Finished(ctx, r.Store, r.Key, r.ETag)
		if err != nil {
			return err
		}
		if stored.Outcome != "" {
			return r.fetch(ctx, stored, use)
		}
		now, err := r.Store.Head(ctx, r.Key)
		if err != nil {
			return err
		}
		if now.ETag != r.ETag {
			return r.replaced()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (r Receipt) fetch(ctx context.Context, stored outputs.Stored, use func(Results) error) error {
	outKey, errKey := layout.Results(r.Key)
	results := Results{Refused: stored.Outcome.IsRefusal()}
	if stored.OutETag != "" {
		out, err := r.open(ctx, outKey, stored.OutETag)
		if err != nil {
			return err
		}
		defer out.Close()
		results.Out = out.Body
	}
	if stored.ErrETag != "" {
		messages, err := r.open(ctx, errKey, stored.ErrETag)
		if err != nil {
			return err
		}
		defer messages.Close()
		results.Err = messages.Body
	}
	return use(results)
}

func (r Receipt) open(ctx context.Context, key, etag string) (*store.Object, error) {
	object, err := r.Store.Get(ctx, key)
	if err == nil && object.ETag != etag {
		_ = object.Close()
		return nil, r.replaced()
	}
	return object, err
}

func (r Receipt) replaced() error {
	return fmt.Errorf("another upload replaced %s; submit it again, or under another name", layout.Printable(r.Key))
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
