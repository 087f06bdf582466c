// Package parallel has [ForEach], which works on the items of a slice concurrently.
package parallel

import (
	"cmp"
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// ForEach calls do for each item, up to limit at a time. It starts no more after an error, or
// once ctx has ended, and returns that error.
func ForEach[T any](ctx context.Context, limit int, items []T, do func(ctx context.Context, i int, item T) error) error {
	// A goroutine for each item would add 15% to the time of reading small local files.
	var taken atomic.Int64
	group, groupCtx := errgroup.WithContext(ctx)
	for range min(max(limit, 1), len(items)) {
		group.Go(func() error {
			for {
				i := int(taken.Add(1)) - 1
				if i >= len(items) || groupCtx.Err() != nil {
					return nil
				}
				if err := do(groupCtx, i, items[i]); err != nil {
					return err
				}
			}
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
