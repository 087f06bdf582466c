// Package parallel has [ForEach], which works on the items of a slice concurrently.
package parallel

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// ForEach calls do for each item, up to limit at a time. It starts no more after an error, or
// once ctx has ended, and returns that error.
func ForEach[T any](ctx context.Context, limit int, items []T, do func(ctx context.Context, i int, item T) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(max(limit, 1))
	for i := 0; i < len(items) && groupCtx.Err() == nil; i++ {
		group.Go(func() error { return do(groupCtx, i, items[i]) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
