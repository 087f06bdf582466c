package store

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

type mount struct {
	Store
	folder string
	dir    *Dir
	file   string // if set, the one file of dir that shows
}

// Mount returns base with one of its top folders replaced, for reading, by the
// local folder at path, or by a folder that holds just the file at path.
func Mount(base Store, folder, path string) (Store, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if stat.IsDir() {
		return mount{base, folder, NewDir(path), ""}, nil
	}
	return mount{base, folder, NewDir(filepath.Dir(path)), filepath.Base(path)}, nil
}

func (m mount) Head(ctx context.Context, key string) (Info, error) {
	if within, ok := strings.CutPrefix(key, m.folder); ok {
		return m.dir.Head(ctx, within)
	}
	return m.Store.Head(ctx, key)
}

func (m mount) Get(ctx context.Context, key string) (*Object, error) {
	if within, ok := strings.CutPrefix(key, m.folder); ok {
		return m.dir.Get(ctx, within)
	}
	return m.Store.Get(ctx, key)
}

func (m mount) List(ctx context.Context, folder string) ([]string, error) {
	if folder != m.folder {
		return m.Store.List(ctx, folder)
	}
	if m.file != "" {
		return []string{folder + m.file}, nil
	}
	keys, err := m.dir.List(ctx, "")
	for i := range keys {
		keys[i] = folder + keys[i]
	}
	return keys, err
}
