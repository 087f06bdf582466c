package results

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// A conflictSearch holds the keys of the inputs whose results would have the same key
// as another input's. Its error matters only if the keys turn out to be needed.
type conflictSearch struct {
	keys []string
	err  error
}

// findConflicts searches the store for the inputs that conflict with the one at key.
func findConflicts(ctx context.Context, s store.Store, key string) conflictSearch {
	prefix, bare := layout.ConflictCandidates(key)
	var candidates []string
	var hasBare bool
	var reads errgroup.Group
	reads.Go(func() (err error) {
		candidates, err = store.Keys(ctx, s, prefix)
		return err
	})
	if bare != key && !strings.HasPrefix(bare, prefix) && !layout.IsFolder(bare) && !layout.IsArchive(key) {
		reads.Go(func() (err error) {
			hasBare, err = store.Exists(ctx, s, bare)
			if errors.Is(err, store.ErrNotFile) || errors.Is(err, store.ErrKeyTooLong) { // a folder of that name does not conflict
				return nil
			}
			return err
		})
	}
	err := reads.Wait()
	if hasBare {
		candidates = append(candidates, bare)
	}
	return conflictSearch{keys: layout.ConflictsWith(key, candidates), err: err}
}

// checkOwnership returns [ErrNeedsRename] if a conflicting input exists, unless the
// old results already belong to this one.
//
// It goes by which inputs exist, because stamps alone cannot decide a race: equal
// answers have equal ETags, so a slow write can replace another input's result
// unnoticed. Every worker for the later of two inputs sees the earlier one. So it
// never writes, and the event of the other's deletion answers it.
func (j *job) checkOwnership(ctx context.Context, old resultPair, search conflictSearch) error {
	if old.owner() == j.key {
		return nil
	}
	if search.err == nil && len(search.keys) == 0 && old.owner() != "" {
		// List again: the first listing may be older than the owner's upload.
		search = findConflicts(ctx, j.store, j.key)
	}
	if search.err != nil || len(search.keys) == 0 {
		return search.err
	}
	j.summary.Outcome = Conflict
	if slices.Contains(search.keys, old.owner()) {
		return fmt.Errorf("%w: %q belongs to %q; rename or delete one of the two inputs", ErrNeedsRename, old.out.key, old.owner())
	}
	return fmt.Errorf("%w: %s", ErrNeedsRename, layout.ConflictMessage(search.keys[0]))
}

// solveRemainingConflict updates the input that conflicted with a deleted one, if
// there is exactly one. That also overwrites a late write for the deleted input.
func (j *job) solveRemainingConflict(ctx context.Context, search conflictSearch) error {
	if search.err != nil || len(search.keys) != 1 {
		return search.err
	}
	_, err := Update(ctx, j.store, search.keys[0], j.solve)
	if errors.Is(err, ErrNeedsRename) { // that input's own event has reported it
		return nil
	}
	j.summary.FailedKey = search.keys[0]
	return err
}
