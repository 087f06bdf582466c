package assign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/owners"
)

// maxRecordTries bounds the writes of a record. One fails only if another run has written one.
const maxRecordTries = 10

// findKeys returns, for each person of the roster, the key of their input and whether it
// is stored already. A person keeps the input that they have, under whatever id it is.
func (a *Assignment) findKeys(ctx context.Context) (keys []string, exists []bool, err error) {
	existing, err := a.listExisting(ctx)
	if err != nil {
		return nil, nil, err
	}
	records, err := owners.Load(ctx, a.Store, a.Path)
	if err != nil {
		return nil, nil, err
	}
	var members lms.Members
	members.Add(a.Roster)
	folders, isOwned := records.Tie(&members)
	err = a.findUnrecorded(ctx, &members, folders, existing, isOwned)
	if err != nil {
		return nil, nil, err
	}
	for i, p := range a.Roster.People {
		folders[i] = cmp.Or(folders[i], freeFolder(p.ID, isOwned))
		key, ok := existing[folders[i]]
		keys = append(keys, cmp.Or(key, layout.Inputs+layout.PersonalPath(folders[i], a.Path)))
		exists = append(exists, ok)
	}
	return keys, exists, nil
}

// freeFolder returns the folder for an id's new input. That is ID+2 if ID has been someone
// else's, as it may have on Moodle or in a list that was numbered again.
func freeFolder(id string, isOwned map[string]bool) string {
	folder := lms.PersonalFolder(id)
	for n := 2; isOwned[folder]; n++ {
		folder = fmt.Sprintf("%s+%d", lms.PersonalFolder(id), n)
	}
	return folder
}

// findUnrecorded fills in folders for those whose input has no record, as none from release
// a03327e has. It goes by the ids that the course's class lists give them.
func (a *Assignment) findUnrecorded(ctx context.Context, members *lms.Members, folders []string, existing map[string]string, isOwned map[string]bool) error {
	unowned := maps.Clone(existing)
	maps.DeleteFunc(unowned, func(folder, _ string) bool { return isOwned[folder] })
	if len(unowned) == 0 || !slices.Contains(folders, "") {
		return nil
	}
	rosters, err := a.loadClassLists(ctx)
	if err != nil {
		return err
	}
	for _, roster := range rosters {
		for i, member := range members.Find(roster) {
			folder := lms.PersonalFolder(roster.People[i].ID)
			if member >= 0 && folders[member] == "" && unowned[folder] != "" {
				folders[member] = folder
				isOwned[folder] = true
				delete(unowned, folder)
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

// recordOwners records whose the inputs at keys are, before any of them is written.
func (a *Assignment) recordOwners(ctx context.Context, keys []string) error {
	var members lms.Members
	members.Add(a.Roster)
	for range maxRecordTries {
		records, err := owners.Load(ctx, a.Store, a.Path)
		if err != nil {
			return err
		}
		recorded, isOwned := records.Tie(&members)
		var added []owners.Owner
		for i, p := range a.Roster.People {
			folder, _, _ := layout.CutPersonal(keys[i][len(layout.Inputs):])
			switch {
			case recorded[i] == folder:
			case recorded[i] != "" || isOwned[folder]:
				return errors.New("another run has just assigned this input with another roster; run this again")
			default:
				added = append(added, owners.Owner{Folder: folder, ID: p.ID, Name: p.Name, OtherIDs: p.OtherIDs})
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

// LoadRoster returns the class list for the input at path. That is the local file, if one
// is given. Otherwise it is the course's own, unless the input's assignment has an export
// with ids of its own, which a handout must have. It returns nil if there is none.
func LoadRoster(ctx context.Context, course store.Store, file, path string) (*lms.Roster, error) {
	roster, err := lms.Load(ctx, course, file)
	assignment, _, isInFolder := strings.Cut(path, "/")
	if err != nil || file != "" || !isInFolder {
		return roster, err
	}
	for _, ext := range []string{".csv", ".xlsx"} {
		export, err := lms.LoadKey(ctx, course, layout.Submissions+assignment+ext)
		switch {
		case errors.Is(err, store.ErrNotFound):
		case err != nil || roster == nil || export.Platform == lms.Moodle:
			return export, err
		}
	}
	return roster, nil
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
