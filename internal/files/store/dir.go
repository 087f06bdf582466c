package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

const metaFolder = ".tempter/meta/"

// A Dir is a folder. Metadata lies under .tempter/meta, and counts only while
// the file is as it was written. Conditions hold within one process. Links on
// the way to a key are followed.
type Dir struct {
	path    string
	writing sync.Mutex
}

// NewDir returns the folder at path, without looking at it.
func NewDir(path string) *Dir { return &Dir{path: path} }

type sidecar struct {
	Version int               `json:"version"`
	ETag    string            `json:"etag"`
	Meta    map[string]string `json:"meta"`
}

func (d *Dir) file(key string) string { return filepath.Join(d.path, filepath.FromSlash(key)) }

// Head implements [Store].
func (d *Dir) Head(ctx context.Context, key string) (Info, error) {
	object, err := d.Get(ctx, key)
	if err != nil {
		return Info{}, err
	}
	defer object.Close()
	var side sidecar
	text, err := os.ReadFile(d.file(metaFolder + key))
	if err == nil {
		err = json.Unmarshal(text, &side)
	}
	if err == nil && side.ETag == object.ETag {
		object.Meta = side.Meta
	}
	return object.Info, nil
}

// Get implements [Store].
func (d *Dir) Get(ctx context.Context, key string) (*Object, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return OpenFile(d.file(key))
}

// Put implements [Store].
func (d *Dir) Put(ctx context.Context, key string, w PutInput) (string, error) {
	if w.Conditional {
		d.writing.Lock()
		defer d.writing.Unlock()
	}
	if err := d.check(ctx, key, w.Conditional, w.IfMatch); err != nil {
		return "", err
	}
	// The old metadata goes first: new content may well have the old ETag.
	_ = os.Remove(d.file(metaFolder + key))
	etag, err := replaceFile(d.file(key), w.Body)
	if err != nil || w.Meta == nil {
		return etag, err
	}
	text, err := json.Marshal(sidecar{Version: 1, ETag: etag, Meta: w.Meta})
	if err != nil {
		return "", err
	}
	_, err = replaceFile(d.file(metaFolder+key), bytes.NewReader(text))
	return etag, err
}

func replaceFile(path string, content io.Reader) (etag string, _ error) {
	root, err := openRoot(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	defer root.Close()
	written, err := newDraft(root, filepath.Base(path), From(content))
	if err != nil {
		return "", err
	}
	defer written.discard()
	return written.etag, written.commit(filepath.Base(path))
}

// Delete implements [Store].
func (d *Dir) Delete(ctx context.Context, key, etag string) error {
	d.writing.Lock()
	defer d.writing.Unlock()
	if _, err := os.Lstat(d.file(key)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := d.check(ctx, key, etag != "", etag); err != nil {
		return err
	}
	_ = os.Remove(d.file(metaFolder + key)) // there may be none
	return os.Remove(d.file(key))
}

// check refuses a change outside the folder, or one whose condition fails.
func (d *Dir) check(ctx context.Context, key string, conditional bool, etag string) error {
	if !filepath.IsLocal(key) {
		return fmt.Errorf("%s leads outside %s", key, d.path)
	}
	if !conditional {
		return ctx.Err()
	}
	info, err := d.Head(ctx, key)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	if info.ETag != etag {
		return fmt.Errorf("%s: %w", d.file(key), ErrChanged)
	}
	return nil
}
