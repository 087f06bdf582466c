package client

import (
	"context"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/pipeline/results"
)

// maxPrefixes is how many inputs are listed one by one, and not by their common folder.
const maxPrefixes = 2 * Workers

// A survey is what listings show of some inputs and their results. It saves
// asking after results that are not there.
type survey struct {
	store   store.Store
	etags   map[string]string // by key, of inputs and outputs alike
	inputs  []string          // the keys that may be inputs, sorted
	clashes map[string]string // a rival of each input that has one
}

// takeSurvey lists what starts with each of the paths, in inputs/ and in outputs/.
func takeSurvey(ctx context.Context, s store.Store, paths []string) (*survey, error) {
	listings := make([][]store.ListEntry, 2*len(paths))
	err := tree.New(s, Workers).InParallel(ctx, len(listings), func(ctx context.Context, i int) (err error) {
		listings[i], err = s.List(ctx, []string{layout.Inputs, layout.Outputs}[i%2]+paths[i/2])
		return err
	})
	if err != nil {
		return nil, err
	}
	v := &survey{store: s, etags: map[string]string{}, clashes: map[string]string{}}
	for _, listed := range slices.Concat(listings...) {
		v.etags[listed.Key] = listed.ETag
		if path, ok := strings.CutPrefix(listed.Key, layout.Inputs); ok && layout.IsInput(path) {
			v.inputs = append(v.inputs, listed.Key)
		}
	}
	v.addInputs(nil)
	return v, nil
}

// addInputs takes in keys that are to be uploaded, and finds the clashes.
func (v *survey) addInputs(keys []string) {
	v.inputs = slices.Compact(slices.Sorted(slices.Values(append(v.inputs, keys...))))
	for i, group := range layout.Conflicts(v.inputs) {
		rival := group[0]
		if rival == i {
			rival = group[1]
		}
		v.clashes[v.inputs[i]] = v.inputs[rival]
	}
}

// around returns the starts of paths that take in these inputs, their rivals and their results.
func around(keys []string) []string {
	var starts []string
	for _, key := range keys {
		prefix, _ := layout.ConflictCandidates(strings.TrimPrefix(key, layout.Inputs))
		starts = append(starts, strings.TrimSuffix(prefix, "."))
	}
	if len(starts) <= maxPrefixes {
		return starts
	}
	folder := layout.Folder(slices.Min(starts))
	for last := slices.Max(starts); !strings.HasPrefix(last, folder); {
		folder = layout.Parent(folder)
	}
	return []string{folder}
}

func (v *survey) exists(key string) bool {
	_, ok := v.etags[key]
	return ok
}

// standing returns the results that are stored for a version of an input, and
// the rival that keeps it from having any, if there is one.
func (v *survey) standing(ctx context.Context, key, etag string) (stored results.Stored, rival string, err error) {
	stored, err = results.Find(ctx, v.store, key, etag, v.exists)
	if stored.Owner != key {
		rival = v.clashes[key]
	}
	return stored, rival, err
}
