package assign

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/owners"
)

// findOwners returns an entry for each person of the roster, and those that the records lack.
// existing has the stored inputs by folder. A person keeps the input that they have, under
// whatever id it is.
func (a *Assignment) findOwners(ctx context.Context, records owners.Records, existing map[string]string) (entries, added []owners.Owner, _ error) {
	var members lms.Members
	members.Add(a.Roster)
	entries, recorded := records.Tie(&members)
	unrecorded := maps.Clone(existing)
	maps.DeleteFunc(unrecorded, func(folder, _ string) bool { return recorded[folder].Folder != "" })
	if err := a.findUnrecorded(ctx, &members, entries, unrecorded); err != nil {
		return nil, nil, err
	}
	unclaimed := maps.Clone(existing)
	idsAreKept := false
	for i, p := range a.Roster.People {
		delete(unclaimed, entries[i].Folder)
		idsAreKept = idsAreKept || entries[i].Folder == lms.PersonalFolder(p.ID)
	}
	for i, p := range a.Roster.People {
		e := &entries[i]
		if e.Folder == "" {
			e.Folder = freeFolder(p.ID, func(folder string) bool { return recorded[folder].Folder != "" || existing[folder] != "" })
			e.MayHaveAnother = len(unclaimed) > 0 && !idsAreKept
		}
		if e.ID != p.ID || e.Name != p.Name || !slices.Equal(e.OtherIDs, p.OtherIDs) {
			e.ID, e.Name, e.OtherIDs = p.ID, p.Name, p.OtherIDs
			added = append(added, *e)
		}
	}
	return entries, added, nil
}

// freeFolder returns the folder for an id's new input. That is ID+2 if ID has been someone
// else's, as it may have on Moodle or in a list that was numbered again.
func freeFolder(id string, isTaken func(folder string) bool) string {
	folder := lms.PersonalFolder(id)
	for n := 2; isTaken(folder); n++ {
		folder = fmt.Sprintf("%s+%d", lms.PersonalFolder(id), n)
	}
	return folder
}

// findUnrecorded finds the owners of inputs that have no record, such as those from
// an early release. It goes by the ids in the course's class lists, and removes from unrecorded
// the folders that it gives away.
func (a *Assignment) findUnrecorded(ctx context.Context, members *lms.Members, entries []owners.Owner, unrecorded map[string]string) error {
	if len(unrecorded) == 0 || !slices.ContainsFunc(entries, func(e owners.Owner) bool { return e.Folder == "" }) {
		return nil
	}
	rosters, err := a.loadClassLists(ctx)
	if err != nil {
		return err
	}
	for _, roster := range rosters {
		for i, member := range members.Find(roster) {
			folder := lms.PersonalFolder(roster.People[i].ID)
			if member >= 0 && entries[member].Folder == "" && unrecorded[folder] != "" {
				entries[member].Folder = folder
				delete(unrecorded, folder)
			}
		}
	}
	return nil
}

// loadClassLists returns every list that the inputs may have been assigned with, the
// likeliest first.
func (a *Assignment) loadClassLists(ctx context.Context) ([]*lms.Roster, error) {
	handedOutTo, err := a.readHandoutsClass(ctx)
	if err != nil {
		return nil, err
	}
	rosters := []*lms.Roster{handedOutTo, a.Roster}
	keys, err := store.Keys(ctx, a.Store, layout.Submissions)
	if err != nil {
		return nil, err
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return !lms.MayBeExport(key) })
	for _, key := range append([]string{layout.Roster, layout.RosterWorkbook}, keys...) {
		roster, err := lms.LoadKey(ctx, a.Store, key)
		if err == nil {
			rosters = append(rosters, roster)
		} else if !errors.As(err, new(*lms.Error)) && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
	}
	return rosters, nil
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
