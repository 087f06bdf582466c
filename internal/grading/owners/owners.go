// Package owners records whose each personal input is.
//
// A personal input lies under an id from the roster that assigned it. On Moodle that id
// means nothing in the next assignment, so a record keeps the person's name and address
// too. Start with [Load]. The records of one input's path are numbered files that are
// never changed:
//
//	inputs/.owners/PATH/1.json
//
// Their folder starts with a dot, so they are never taken for inputs.
package owners

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/lms"
)

// formatVersion is that of a record.
const formatVersion = 1

const root = layout.Inputs + ".owners/"

// A Record is the owners that one run of `tempter assign` added, or found under new ids.
type Record struct {
	Version  int     `json:"version"`
	Platform string  `json:"platform"` // of the roster
	Owners   []Owner `json:"owners"`
}

// An Owner is the person whose input is in one student's folder.
type Owner struct {
	Folder   string   `json:"folder"`
	ID       string   `json:"id"`
	Name     string   `json:"name,omitempty"`
	OtherIDs []string `json:"other_ids,omitempty"`
	// MayHaveAnother says that an earlier input, whose owner could not be found, may be
	// this person's too. Then they may have answered that one.
	MayHaveAnother bool `json:"may_have_another,omitempty"`
}

// Records are all the records of one path, oldest first.
type Records []Record

func recordKey(path string, number int) string {
	stem, _ := layout.CutInputExt(path)
	return fmt.Sprintf("%s%s/%d.json", root, stem, number)
}

// Load reads the records of the personal inputs with that path. There are none for
// files that were put there by hand, or by an older release.
func Load(ctx context.Context, s store.Store, path string) (records Records, _ error) {
	for {
		key := recordKey(path, len(records)+1)
		record, _, err := store.ReadJSON[Record](ctx, s, key)
		if errors.Is(err, store.ErrNotFound) {
			return records, nil
		}
		if err != nil {
			return nil, err
		}
		if record.Version != formatVersion {
			return nil, fmt.Errorf("%s was written by a later release of Tempter; upgrade", layout.Printable(key))
		}
		records = append(records, record)
	}
}

// Append stores the next record of a path, if there are any owners. It returns [store.ErrChanged] if another run
// has stored one since the records were loaded.
func (records Records) Append(ctx context.Context, s store.Store, path, platform string, owners []Owner) error {
	if len(owners) == 0 {
		return nil
	}
	_, err := store.WriteJSON(ctx, s, recordKey(path, len(records)+1), Record{Version: formatVersion, Platform: platform, Owners: owners}, "")
	return err
}

// Tie returns each member's entry in the records, or the zero value. The newest entry
// counts, for a person and for a folder. It also returns that of every folder, whether or
// not its owner is a member.
func (records Records) Tie(members *lms.Members) (ofMember []Owner, ofFolder map[string]Owner) {
	ofMember = make([]Owner, len(members.List))
	ofFolder = map[string]Owner{}
	isTied := map[string]bool{}
	for _, record := range slices.Backward(records) {
		roster := &lms.Roster{Platform: record.Platform}
		for _, owner := range record.Owners {
			roster.People = append(roster.People, lms.Person{ID: owner.ID, Name: owner.Name, OtherIDs: owner.OtherIDs})
		}
		for i, member := range members.Find(roster) {
			owner := record.Owners[i]
			if ofFolder[owner.Folder].Folder == "" {
				ofFolder[owner.Folder] = owner
			}
			if member >= 0 && ofMember[member].Folder == "" && !isTied[owner.Folder] {
				ofMember[member] = owner
				isTied[owner.Folder] = true
			}
		}
	}
	return ofMember, ofFolder
}
