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

// maxRecordTries bounds the writes of a record. One fails only if another run has written one.
const maxRecordTries = 10

// findOwners returns an entry for each person of the roster. existing has the stored inputs
// by folder. A person keeps the input that they have, under whatever id it is.
func (a *Assignment) findOwners(ctx context.Context, existing map[string]string) ([]owners.Owner, error) {
	records, err := owners.Load(ctx, a.Store, a.Path)
	if err != nil {
		return nil, err
	}
	var members lms.Members
	members.Add(a.Roster)
	entries, recorded := records.Tie(&members)
	unrecorded := maps.Clone(existing)
	maps.DeleteFunc(unrecorded, func(folder, _ string) bool { return recorded[folder].Folder != "" })
	err = a.findUnrecorded(ctx, &members, entries, unrecorded)
	if err != nil {
		return nil, err
	}

	unclaimed := maps.Clone(existing)
	idsAreKept := false
	for i, p := range a.Roster.People {
		delete(unclaimed, entries[i].Folder)
		idsAreKept = idsAreKept || entries[i].Folder == lms.PersonalFolder(p.ID)
	}
	for i, p := range a.Roster.People {
		e := &entries[i]
		e.ID = p.ID
		e.Name = p.Name
		e.OtherIDs = p.OtherIDs
		if e.Folder != "" {
			continue
		}
		e.Folder = freeFolder(p.ID, func(folder string) bool { return recorded[folder].Folder != "" || existing[folder] != "" })
		for folder := range unclaimed {
			mayBeTheirs := unrecorded[folder] != "" || lms.MayBeSame(recorded[folder].Person(), p)
			e.MayHaveAnother = e.MayHaveAnother || mayBeTheirs && !idsAreKept
		}
	}
	return entries, nil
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

// recordOwners records the entries that are new, before any input is written.
func (a *Assignment) recordOwners(ctx context.Context, entries []owners.Owner) error {
	var members lms.Members
	members.Add(a.Roster)
	for range maxRecordTries {
		records, err := owners.Load(ctx, a.Store, a.Path)
		if err != nil {
			return err
		}
		ofMember, ofFolder := records.Tie(&members)
		var added []owners.Owner
		for i, e := range entries {
			old := ofMember[i]
			switch {
			case old.Folder != e.Folder && (old.Folder != "" || ofFolder[e.Folder].Folder != ""):
				return errors.New("another run has just assigned this input with another roster; run this again")
			case old.ID != e.ID || old.Name != e.Name || !slices.Equal(old.OtherIDs, e.OtherIDs):
				added = append(added, e)
			}
		}
		if added == nil {
			return nil
		}
		err = records.Append(ctx, a.Store, a.Path, a.Roster.Platform, added)
		if !errors.Is(err, store.ErrChanged) {
			return err
		}
	}
	return errors.New("other runs keep assigning this input; run this again")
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
