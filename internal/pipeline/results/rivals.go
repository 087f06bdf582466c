package results

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// claim fails if another input wants these results, unless they are this one's
// already.
//
// The rule rests on the inputs, because stamps alone cannot settle a race: equal
// answers have equal ETags, so a slow write can replace a rival's unnoticed. Of
// two inputs, every worker for the later one sees the earlier. So it never
// writes, and its message is never taken for done.
func (w *worker) claim(ctx context.Context, l look) error {
	old := l.old
	if w.Listed || old.owner() == w.Key {
		return nil
	}
	rivals, err := l.rivals()
	if err == nil && len(rivals) == 0 && old.owner() != "" {
		// That search may be older than the owner. Only one that follows the sight
		// of its results shows that it has gone.
		rivals, err = findRivals(ctx, w.Store, w.Key)
	}
	if err != nil || len(rivals) == 0 {
		return err
	}
	for _, rival := range rivals {
		if rival == old.owner() {
			return fmt.Errorf("%w: %q belongs to %q; rename or delete one of the two inputs", ErrNoPlace, old.out.key, rival)
		}
	}
	return fmt.Errorf("%w: %s", ErrNoPlace, layout.ConflictMessage(rivals[0]))
}

// findRivals returns the keys of the stored inputs that clash with one at key.
func findRivals(ctx context.Context, s store.Store, key string) ([]string, error) {
	prefix, bare := layout.ConflictCandidates(key)
	if len(prefix) > store.MaxKeyLength { // no result could have such a name
		return nil, nil
	}
	var near []string
	var hasBare bool
	var reads errgroup.Group
	reads.Go(func() (err error) {
		near, err = store.Keys(ctx, s, prefix)
		return err
	})
	if bare != key && !strings.HasPrefix(bare, prefix) && !layout.IsFolder(bare) && !layout.IsArchive(key) {
		reads.Go(func() (err error) {
			hasBare, err = store.Exists(ctx, s, bare)
			if errors.Is(err, store.ErrNotFile) || errors.Is(err, store.ErrKeyTooLong) { // a folder of that name is no rival
				return nil
			}
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	if hasBare {
		near = append(near, bare)
	}
	return layout.ConflictsWith(key, near), nil
}

// serveRival updates the input, if there is just one, to which a deleted input
// has left its results. That also mends a late write for the deleted one.
func (w *worker) serveRival(ctx context.Context, l look) error {
	rivals, err := l.rivals()
	if err != nil || len(rivals) != 1 {
		return err
	}
	_, err = w.Update(ctx, Request{Store: w.Store, Key: rivals[0]})
	if errors.Is(err, ErrNoPlace) { // its own message says so
		return nil
	}
	return err
}
