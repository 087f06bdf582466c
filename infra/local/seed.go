package local

import (
	"context"
	"path/filepath"
	"strings"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/store"
	"example.com/tempter/internal/submit"
)

// Seed uploads the inputs and submissions in a folder of the project.
func (s *Stack) Seed(ctx context.Context, folder string) error {
	folder = filepath.Join(s.Root, folder)
	keys, err := store.NewDir(folder).List(ctx, "")
	for _, key := range keys {
		if err == nil && (strings.HasPrefix(key, layout.Inputs) || strings.HasPrefix(key, layout.Submissions)) {
			_, err = submit.File(ctx, s.Bucket, key, filepath.Join(folder, key))
		}
	}
	return err
}
