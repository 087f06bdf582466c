package local

import (
	"context"
	"path/filepath"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/store"
	"example.com/tempter/internal/submit"
)

// Seed uploads a folder of the project that has the bucket's layout.
func (s *Stack) Seed(ctx context.Context, folder string) error {
	folder = filepath.Join(s.Root, folder)
	keys, err := store.NewDir(folder).List(ctx, "")
	for _, key := range keys {
		if err == nil && !layout.IsLitter(key) {
			_, err = submit.File(ctx, s.Bucket, key, filepath.Join(folder, key))
		}
	}
	return err
}
