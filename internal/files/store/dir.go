package store

import (
	"context"
	"crypto/rand"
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
// and is ignored once someone else changes the file. Symbolic links in a key's path are
// followed.
//
// Creating an object if it is absent is atomic across processes, on a file system
// that has hard links. Other conditional writes are atomic only within one process.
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

// Put implements [Store]. It writes the content and its metadata before it renames
// either, so a full disk cannot leave an object without its metadata.
func (d *Dir) Put(ctx context.Context, key string, in PutInput) (string, error) {
	// Checking early too keeps a refused write from creating folders.
	err := d.checkWrite(ctx, key, in.Conditional, in.IfMatch)
	if err != nil {
		return "", err
	}
	temp, discard, err := d.writeTemp(key, From(in.Body))
	if err != nil {
		return "", err
	}
	defer discard()
	var side *TempFile
	if in.Meta != nil {
		side, discard, err = d.writeTemp(metaFolder+key, func(w io.Writer) error {
			return json.NewEncoder(w).Encode(sidecar{Version: 1, ETag: temp.ETag, Meta: in.Meta})
		})
		if err != nil {
			return "", err
		}
		defer discard()
	}
	if in.Conditional {
		d.writing.Lock()
		defer d.writing.Unlock()
	}
	err = d.commit(ctx, key, temp, in)
	if err != nil {
		return "", err
	}
	if side == nil {
		return temp.ETag, nil
	}
	return temp.ETag, side.Commit()
}

// writeTemp is [WriteTemp] for a key. The caller must call discard.
func (d *Dir) writeTemp(key string, write func(io.Writer) error) (_ *TempFile, discard func(), _ error) {
	root, err := CreateRoot(filepath.Dir(d.file(key)))
	if err != nil {
		return nil, nil, err
	}
	temp, err := WriteTemp(root, filepath.Base(d.file(key)), write)
	if err != nil {
		_ = root.Close()
		return nil, nil, err
	}
	return temp, func() {
		temp.Discard()
		_ = root.Close()
	}, nil
}

// commit puts temp in place if the write's condition holds. It removes the old
// metadata, since the new content may have the same ETag.
func (d *Dir) commit(ctx context.Context, key string, temp *TempFile, in PutInput) error {
	if in.Conditional && in.IfMatch == "" {
		err := temp.link()
		if err == nil {
			d.removeSidecar(key)
			return nil
		}
		// Either the name is taken, which checkWrite reports, or there are no hard links.
	}
	err := d.checkWrite(ctx, key, in.Conditional, in.IfMatch)
	if err != nil {
		return err
	}
	d.removeSidecar(key)
	return temp.Commit()
}

func (d *Dir) removeSidecar(key string) {
	_ = os.Remove(d.file(metaFolder + key)) // there may be none
}

// CreateFolder creates a folder with all that fill puts into it, or else not at all. Until
// then the files are in a hidden folder. It fails if the folder exists and is not empty.
func (d *Dir) CreateFolder(folder string, fill func(Store) error) error {
	temp := filepath.Join(filepath.Dir(d.file(folder)), ".tempter-"+rand.Text())
	defer os.RemoveAll(temp)
	if err := fill(NewDir(temp)); err != nil {
		return err
	}
	return os.Rename(temp, d.file(folder))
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
	d.removeSidecar(key)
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
