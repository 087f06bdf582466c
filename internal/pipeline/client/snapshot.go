package client

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/results"
)

// maxPrefixes is the most inputs that get a listing each. More are listed by their common folder.
const maxPrefixes = 2 * Workers

// A snapshot is a listing of some inputs and their results. It saves HEAD requests
// for results that do not exist.
type snapshot struct {
	store     store.Store
	etags     map[string]string // by key, for both inputs and outputs
	conflicts map[string]string // for each input that has conflicts, one of them
}

// takeSnapshot lists each of the prefixes, both in inputs/ and in outputs/. It finds
// conflicts as if there were inputs at newKeys too.
func takeSnapshot(ctx context.Context, s store.Store, prefixes []string, newKeys ...string) (*snapshot, error) {
	listings := make([][]store.ListEntry, 2*len(prefixes))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(Workers)
	for i, prefix := range prefixes {
		for j, top := range []string{layout.Inputs, layout.Outputs} {
			group.Go(func() (err error) {
				listings[2*i+j], err = s.List(ctx, top+prefix)
				return err
			})
		}
	}
	err := group.Wait()
	if err != nil {
		return nil, err
	}
	snap := &snapshot{store: s, etags: map[string]string{}, conflicts: map[string]string{}}
	keys := slices.Clone(newKeys)
	for _, listed := range slices.Concat(listings...) {
		snap.etags[listed.Key] = listed.ETag
		path, isUnderInputs := strings.CutPrefix(listed.Key, layout.Inputs)
		if isUnderInputs && layout.IsInput(path) {
			keys = append(keys, listed.Key)
		}
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	for i, group := range layout.Conflicts(keys) {
		other := group[0]
		if other == i {
			other = group[1]
		}
		snap.conflicts[keys[i]] = keys[other]
	}
	return snap, nil
}

// prefixesCovering returns prefixes whose listings include the inputs at keys, the
// inputs that conflict with them, and their results.
func prefixesCovering(keys []string) []string {
	var prefixes []string
	for _, key := range keys {
		prefix, _ := layout.ConflictCandidates(strings.TrimPrefix(key, layout.Inputs))
		prefixes = append(prefixes, strings.TrimSuffix(prefix, "."))
	}
	if len(prefixes) <= maxPrefixes {
		return prefixes
	}
	folder := layout.Folder(slices.Min(prefixes))
	last := slices.Max(prefixes)
	for !strings.HasPrefix(last, folder) {
		folder = layout.Parent(folder)
	}
	return []string{folder}
}

func (s *snapshot) exists(key string) bool {
	_, ok := s.etags[key]
	return ok
}

// findResults returns what is stored for one version of an input, and the key of the
// conflicting input that keeps it from having results, if there is one.
func (s *snapshot) findResults(ctx context.Context, key, etag string) (stored results.StoredState, conflict string, err error) {
	stored, err = results.Find(ctx, s.store, key, etag, s.exists)
	if stored.Owner != key {
		conflict = s.conflicts[key]
	}
	return stored, conflict, err
}
