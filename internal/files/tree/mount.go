package tree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tempter/internal/files/store"
)

// A mount is a store with a local folder in place of one of its top folders.
type mount struct {
	store.Store
	folder string
	dir    *store.Dir
	file   string // if set, the only file of dir that is listed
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
	rest, ok := strings.CutPrefix(key, m.folder)
	if ok {
		return m.dir.Head(ctx, rest)
	}
	return m.Store.Head(ctx, key)
}

func (m mount) Get(ctx context.Context, key string) (*store.Object, error) {
	rest, ok := strings.CutPrefix(key, m.folder)
	if ok {
		return m.dir.Get(ctx, rest)
	}
	return m.Store.Get(ctx, key)
}

func (m mount) List(ctx context.Context, prefix string) ([]store.ListEntry, error) {
	rest, ok := strings.CutPrefix(prefix, m.folder)
	if !ok {
		return m.Store.List(ctx, prefix)
	}
	if m.file != "" {
		only := []store.ListEntry{{Key: m.folder + m.file}}
		return slices.DeleteFunc(only, func(l store.ListEntry) bool { return !strings.HasPrefix(l.Key, prefix) }), nil
	}
	listing, err := m.dir.List(ctx, rest)
	for i := range listing {
		listing[i].Key = m.folder + listing[i].Key
	}
	return listing, err
}
