package client

import (
	"context"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/parallel"
)

// maxPrefixes is the most inputs that get a listing each. More are listed by their common folder.
const maxPrefixes = 2 * Workers

// A snapshot is a listing of some inputs and their results. It saves HEAD
// requests for results that do not exist.
type snapshot struct {
	listed    map[string]store.ListEntry // by key
	conflicts map[string]string          // for each input that has conflicts, one of them
}

// takeSnapshot lists each of the prefixes, both in inputs/ and in outputs/. It finds
// conflicts as if there were inputs at otherKeys too.
func takeSnapshot(ctx context.Context, s store.Store, prefixes []string, otherKeys ...string) (*snapshot, error) {
	listings := make([][]store.ListEntry, 2*len(prefixes))
	err := parallel.ForEach(ctx, Workers, listings, func(ctx context.Context, i int, _ []store.ListEntry) (err error) {
		listings[i], err = s.List(ctx, []string{layout.Inputs, layout.Outputs}[i%2]+prefixes[i/2])
		return err
	})
	if err != nil {
		return nil, err
	}
	snap := &snapshot{listed: map[string]store.ListEntry{}, conflicts: map[string]string{}}
	keys := slices.Clone(otherKeys)
	for _, listed := range slices.Concat(listings...) {
		snap.listed[listed.Key] = listed
		path, isUnderInputs := strings.CutPrefix(listed.Key, layout.Inputs)
		if isUnderInputs && layout.IsInput(path) {
			keys = append(keys, listed.Key)
		}
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	for i, other := range layout.Conflicts(keys) {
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

func (s *snapshot) exists(key string) bool { return s.listed[key].Key != "" }
