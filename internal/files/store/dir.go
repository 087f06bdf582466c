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

// A Dir is a [Store] in a local folder. A file's metadata is kept under .tempter/meta,
// and is ignored once someone else changes the file. Conditional writes are atomic
// only within one process. Symbolic links in a key's path are followed.
type Dir struct {
	path    string
	writing sync.Mutex
}

// NewDir returns the store in the folder at path, which need not exist yet.
func NewDir(path string) *Dir { return &Dir{path: path} }

// A sidecar is the file that holds the metadata of one object.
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
	err := ctx.Err()
	if err != nil {
		return nil, err
	}
	return OpenFile(d.file(key))
}

// Put implements [Store].
func (d *Dir) Put(ctx context.Context, key string, in PutInput) (string, error) {
	if in.Conditional {
		d.writing.Lock()
		defer d.writing.Unlock()
	}
	err := d.checkWrite(ctx, key, in.Conditional, in.IfMatch)
	if err != nil {
		return "", err
	}
	// Remove the old metadata first, since the new content may have the same ETag.
	_ = os.Remove(d.file(metaFolder + key))
	etag, err := replaceFile(d.file(key), in.Body)
	if err != nil || in.Meta == nil {
		return etag, err
	}
	text, err := json.Marshal(sidecar{Version: 1, ETag: etag, Meta: in.Meta})
	if err != nil {
		return "", err
	}
	_, err = replaceFile(d.file(metaFolder+key), bytes.NewReader(text))
	return etag, err
}

func replaceFile(path string, content io.Reader) (etag string, _ error) {
	root, err := CreateRoot(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	defer root.Close()
	temp, err := WriteTemp(root, filepath.Base(path), From(content))
	if err != nil {
		return "", err
	}
	defer temp.Discard()
	return temp.ETag, temp.Commit()
}

// Delete implements [Store].
func (d *Dir) Delete(ctx context.Context, key, etag string) error {
	d.writing.Lock()
	defer d.writing.Unlock()
	_, err := os.Lstat(d.file(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	err = d.checkWrite(ctx, key, etag != "", etag)
	if err != nil {
		return err
	}
	_ = os.Remove(d.file(metaFolder + key)) // there may be none
	return os.Remove(d.file(key))
}

// checkWrite refuses a change outside the folder, or one whose condition fails.
func (d *Dir) checkWrite(ctx context.Context, key string, conditional bool, etag string) error {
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
