package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/split"
)

// stalledAfter is longer than an invocation and its longest wait for a retry.
const stalledAfter = 40 * time.Minute

// listProgress returns the ETag of each progress file, by its key.
func listProgress(ctx context.Context, s store.Store) (map[string]string, error) {
	listing, err := s.List(ctx, split.ProgressFolder)
	etags := map[string]string{}
	for _, listed := range listing {
		etags[listed.Key] = listed.ETag
	}
	return etags, err
}

// readProgress returns nil if the file has gone.
func readProgress(ctx context.Context, s store.Store, key string) (*split.Progress, error) {
	p, _, err := store.ReadJSON[split.Progress](ctx, s, key)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &p, nil
}

// DescribeProgress says how far the work on the input at key has got.
func DescribeProgress(key string, p split.Progress) string {
	text := layout.Printable(key) + ": it is slow to solve; the solve function is working on it, or is about to split it"
	if p.Cases > 0 {
		text = fmt.Sprintf("%s: split into parts; %d of %d cases solved (%d%%)", layout.Printable(key), p.Solved, p.Cases, p.Percent())
	}
	if time.Since(p.Updated) > stalledAfter {
		text += fmt.Sprintf(", but with no progress since %s; unless other heavy files are ahead of it, see the solve function's log and its dead-letter queue", p.Updated.Format(time.RFC3339))
	}
	return text
}
