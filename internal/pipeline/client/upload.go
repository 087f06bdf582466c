// Package client is a user's side of the bucket: upload inputs, fetch the results
// of exactly those uploads, and see where every input stands.
//
// It never reads an input, so that an uploader need not be let at the official
// answers beside it.
package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// Workers is how many requests are under way at once.
const Workers = 32

// A Receipt names one version of an input.
type Receipt struct {
	Store     store.Store
	Key, ETag string
}

// Key returns the key for a local file, in a folder of inputs/ or in "".
func Key(folder, path string) (string, error) {
	name := folder + filepath.Base(path)
	if !layout.IsInput(name) {
		return "", fmt.Errorf("%s would never be solved: %s", layout.Printable(name), layout.NotInputsHint)
	}
	return layout.Inputs + name, nil
}

var errStalled = errors.New("stalled")

// Upload stores the file at path. It gives up once no byte has gone for patience.
func Upload(ctx context.Context, s store.Store, key, path string, patience time.Duration) (Receipt, error) {
	return upload(ctx, s, Parcel{Path: path, Key: key}, patience, func(int64) {})
}

func upload(ctx context.Context, s store.Store, p Parcel, patience time.Duration, progress func(bytes int64)) (Receipt, error) {
	size, err := sizeOf(p.Path)
	if err != nil {
		return Receipt{}, err
	}
	file, err := os.Open(p.Path)
	if err != nil {
		return Receipt{}, err
	}
	defer file.Close()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(patience, func() { cancel(errStalled) })
	defer timer.Stop()
	body := &watched{file: file, size: size, seen: map[int64]bool{}, onRead: func(fresh int64) {
		timer.Reset(patience)
		progress(fresh)
	}}
	etag, err := s.Put(ctx, p.Key, store.PutInput{Body: io.NewSectionReader(body, 0, size)})
	if err != nil && errors.Is(context.Cause(ctx), errStalled) {
		err = fmt.Errorf("the upload of %s made no progress for %v; check the connection, and submit it again", layout.Printable(p.Path), patience)
	}
	return Receipt{Store: s, Key: p.Key, ETag: etag}, err
}

func sizeOf(path string) (int64, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	if !stat.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is %w", layout.Printable(path), store.ErrNotFile)
	}
	return stat.Size(), nil
}

const block = 256 << 10

// A watched tells onRead of each read, and how many bytes are new. A retry or a
// checksum reads the same ones again, and parts are read side by side.
type watched struct {
	file   io.ReaderAt
	size   int64
	onRead func(fresh int64)

	mu   sync.Mutex
	seen map[int64]bool // by block
}

func (w *watched) ReadAt(p []byte, offset int64) (int, error) {
	n, err := w.file.ReadAt(p, offset)
	w.mu.Lock()
	defer w.mu.Unlock()
	var fresh int64
	for i := offset / block; i*block < offset+int64(n); i++ {
		if !w.seen[i] {
			w.seen[i] = true
			fresh += min(block, w.size-i*block)
		}
	}
	w.onRead(fresh)
	return n, err
}
