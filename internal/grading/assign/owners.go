package assign

import (
	"context"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/lms"
)

// findKeys returns, for each person of the roster, the key of their input and
// whether it is stored already.
func (a *Assignment) findKeys(ctx context.Context) (keys []string, exists []bool, err error) {
	existing, err := a.listExisting(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, p := range a.Roster.People {
		folder := lms.PersonalFolder(p.ID)
		key, ok := existing[folder]
		if !ok {
			key = layout.Inputs + layout.PersonalPath(folder, a.Path)
		}
		keys = append(keys, key)
		exists = append(exists, ok)
	}
	return keys, exists, nil
}

// listExisting returns the key of each file that is there, by its student's folder.
func (a *Assignment) listExisting(ctx context.Context) (map[string]string, error) {
	keys, err := store.Keys(ctx, a.Store, layout.Inputs+layout.PersonalRoot)
	wanted, _ := layout.ResultPaths(a.Path)
	existing := map[string]string{}
	for _, key := range keys {
		folder, path, ok := layout.CutPersonal(key[len(layout.Inputs):])
		out, _ := layout.ResultPaths(path)
		if ok && out == wanted {
			existing[folder] = key
		}
	}
	return existing, err
}
