package local

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/client"
)

// Seed uploads the inputs, the submissions and the roster from a directory, which is
// relative to the project.
func (s *Stack) Seed(ctx context.Context, dir string) error {
	dir = filepath.Join(s.Root, dir)
	keys, err := store.Keys(ctx, store.NewDir(dir), "")
	if err != nil {
		return err
	}
	for _, key := range keys {
		if !strings.HasPrefix(key, layout.Inputs) && !strings.HasPrefix(key, layout.Submissions) && key != layout.Roster {
			continue
		}
		_, err := client.UploadFile(ctx, s.Bucket, key, filepath.Join(dir, key), time.Minute)
		if err != nil {
			return err
		}
	}
	return nil
}
