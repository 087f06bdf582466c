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

// Seed uploads the inputs, the submissions and the roster in a folder of the project.
func (s *Stack) Seed(ctx context.Context, folder string) error {
	folder = filepath.Join(s.Root, folder)
	keys, err := store.Keys(ctx, store.NewDir(folder), "")
	if err != nil {
		return err
	}
	for _, key := range keys {
		if !strings.HasPrefix(key, layout.Inputs) && !strings.HasPrefix(key, layout.Submissions) && key != layout.Roster {
			continue
		}
		if _, err := client.UploadFile(ctx, s.Bucket, key, filepath.Join(folder, key), time.Minute); err != nil {
			return err
		}
	}
	return nil
}
