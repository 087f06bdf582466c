package local

import (
	"context"
	"math"
	"path/filepath"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/client"
)

// Seed uploads the inputs, the submissions, the roster and the settings from a directory, which is
// relative to the project.
func (s *Stack) Seed(ctx context.Context, dir string) error {
	dir = filepath.Join(s.Root, dir)
	keys, err := store.Keys(ctx, store.NewDir(dir), "")
	if err != nil {
		return err
	}
	for _, key := range keys {
		isTopFile := key == layout.Roster || key == layout.RosterWorkbook || key == layout.Settings
		if !strings.HasPrefix(key, layout.Inputs) && !strings.HasPrefix(key, layout.Submissions) && !isTopFile {
			continue
		}
		_, err := s.Upload(ctx, key, filepath.Join(dir, key))
		if err != nil {
			return err
		}
	}
	return nil
}

// Upload stores the file at path in the bucket.
func (s *Stack) Upload(ctx context.Context, key, path string) (etag string, _ error) {
	file, err := store.OpenFile(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return s.Bucket.Put(ctx, key, store.PutInput{Body: file.Body})
}

// WaitForResults waits until that version of an input has its results, and passes them to use.
func (s *Stack) WaitForResults(ctx context.Context, key, etag string, use func(client.Results) error) error {
	waiter := client.Waiter{Store: s.Bucket, IdleTimeout: math.MaxInt64}
	waiter.Done = func(_ client.Receipt, results client.Results, failure error) error {
		if failure != nil {
			return failure
		}
		return use(results)
	}
	_, err := waiter.Wait(ctx, []client.Receipt{{Upload: client.Upload{Key: key}, ETag: etag}})
	return err
}
