package tree

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tempter/internal/files/store"
)

type mount struct {
	store.Store
	folder string
	dir    *store.Dir
	file   string // if set, the one file of dir that shows
}

// Mount returns base with one of its top folders replaced, for reading, by the
// local folder at path, or by a folder that holds just the file at path.
func Mount(base store.Store, folder, path string) (store.Store, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if stat.IsDir() {
		return mount{Store: base, folder: folder, dir: store.NewDir(path)}, nil
	}
	return mount{Store: base, folder: folder, dir: store.NewDir(filepath.Dir(path)), file: filepath.Base(path)}, nil
}

func (m mount) Head(ctx context.Context, key string) (store.Info, error) {
	if within, ok := strings.CutPrefix(key, m.folder); ok {
		return m.dir.Head(ctx, within)
	}
	return m.Store.Head(ctx, key)
}

func (m mount) Get(ctx context.Context, key string) (*store.Object, error) {
	if within, ok := strings.CutPrefix(key, m.folder); ok {
		return m.dir.Get(ctx, within)
	}
	return m.Store.Get(ctx, key)
}

func (m mount) List(ctx context.Context, prefix string) ([]store.ListEntry, error) {
	within, ok := strings.CutPrefix(prefix, m.folder)
	if !ok {
		return m.Store.List(ctx, prefix)
	}
	if m.file != "" {
		only := []store.ListEntry{{Key: m.folder + m.file}}
		return slices.DeleteFunc(only, func(l store.ListEntry) bool { return !strings.HasPrefix(l.Key, prefix) }), nil
	}
	listing, err := m.dir.List(ctx, within)
	for i := range listing {
		listing[i].Key = m.folder + listing[i].Key
	}
	return listing, err
}

type pinned struct {
	store.Store // nil: only Get is called
	object      *store.Object
}

// ForObject returns the tree of one version of an object, which stays the caller's to close.
func ForObject(object *store.Object) *Tree { return New(pinned{object: object}, 1) }

func (p pinned) Get(context.Context, string) (*store.Object, error) {
	body := io.NewSectionReader(p.object.Body, 0, p.object.Body.Size())
	return &store.Object{Info: p.object.Info, Body: body, Closer: io.NopCloser(nil)}, nil
}
