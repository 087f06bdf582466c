package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"example.com/tempter/internal/atomicfile"
)

const (
	metaFolder = ".tempter/meta/"
	maxHeld    = 1 << 20   // a smaller file is read once, into memory
	maxHashed  = 256 << 20 // a larger one is known by its size and time
)

// A Dir is a folder. Metadata lies under .tempter/meta, and counts only while
// the file is as it was written. Conditions hold within one process.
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
	if text, err := os.ReadFile(d.file(metaFolder + key)); err == nil && json.Unmarshal(text, &side) == nil && side.ETag == object.ETag {
		object.Meta = side.Meta
	}
	return object.Info, nil
}

// Get implements [Store].
func (d *Dir) Get(ctx context.Context, key string) (*Object, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	file, err := os.OpenFile(d.file(key), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", d.file(key), ErrNotFound)
	}
	var object *Object
	if err == nil {
		object, err = load(file)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return object, nil
}

// load takes over file.
func load(file *os.File) (object *Object, err error) {
	defer func() {
		if object == nil || object.Closer != file {
			_ = file.Close()
		}
	}()
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !stat.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", file.Name())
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
		sum := sha256.New()
		if _, err := io.Copy(sum, file); err != nil {
			return nil, err
		}
		etag = hex.EncodeToString(sum.Sum(nil)[:16])
	}
	return &Object{Info{ETag: etag}, io.NewSectionReader(file, 0, stat.Size()), file}, nil
}

// Put implements [Store].
func (d *Dir) Put(ctx context.Context, key string, w Write) (etag string, err error) {
	err = d.change(ctx, key, w.Conditional, w.Replaces, func(root *os.Root) error {
		// The old metadata goes first: new content may well have the old ETag.
		_ = root.Remove(metaFolder + key)
		if err := atomicfile.Replace(ctx, root, key, w.Body); err != nil {
			return err
		}
		info, err := d.Head(ctx, key)
		if etag = info.ETag; err != nil || w.Meta == nil {
			return err
		}
		text, err := json.Marshal(sidecar{1, info.ETag, w.Meta})
		if err != nil {
			return err
		}
		return atomicfile.Replace(ctx, root, metaFolder+key, bytes.NewReader(text))
	})
	return etag, err
}

// Delete implements [Store].
func (d *Dir) Delete(ctx context.Context, key, etag string) error {
	if _, err := os.Lstat(d.file(key)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return d.change(ctx, key, etag != "", etag, func(root *os.Root) error {
		_ = root.Remove(metaFolder + key)
		return root.Remove(key)
	})
}

func (d *Dir) change(ctx context.Context, key string, conditional bool, etag string, apply func(*os.Root) error) error {
	if conditional {
		d.writing.Lock()
		defer d.writing.Unlock()
		info, err := d.Head(ctx, key)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		if info.ETag != etag {
			return fmt.Errorf("%s: %w", d.file(key), ErrChanged)
		}
	}
	root, err := os.OpenRoot(d.path)
	if err != nil {
		return err
	}
	defer root.Close()
	return apply(root)
}

// List implements [Store]. An empty folder is listed as a marker, "name/".
func (d *Dir) List(ctx context.Context, folder string) ([]string, error) {
	if _, err := os.Stat(d.file(folder)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	keys, err := d.walk(ctx, nil, folder, nil)
	slices.Sort(keys)
	return keys, err
}

// walk follows links, except to a folder that it is already in. A folder that
// it cannot read or enter is listed as a file, for Get to refuse.
func (d *Dir) walk(ctx context.Context, keys []string, folder string, above []fs.FileInfo) ([]string, error) {
	self, err := os.Stat(d.file(folder))
	var entries []fs.DirEntry
	if err == nil {
		entries, err = os.ReadDir(d.file(folder))
	}
	switch {
	case ctx.Err() != nil || err != nil && above == nil:
		return nil, errors.Join(err, ctx.Err())
	case err != nil || slices.ContainsFunc(above, func(info fs.FileInfo) bool { return os.SameFile(info, self) }):
		return append(keys, strings.TrimSuffix(folder, "/")), nil
	case len(entries) == 0 && above != nil:
		return append(keys, folder), nil
	}
	for _, entry := range entries {
		key, isDir := folder+entry.Name(), entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			target, err := os.Stat(d.file(key))
			isDir = err == nil && target.IsDir()
		}
		if !isDir {
			keys = append(keys, key)
		} else if keys, err = d.walk(ctx, keys, key+"/", append(above, self)); err != nil {
			return nil, err
		}
	}
	return keys, nil
}
