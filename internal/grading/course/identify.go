package course

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/lms"
)

// An ownership says whose work a submission is. Its people are indexes into a directory.
type ownership struct {
	owners    []int  // a group has several
	group     string // its name on the roster
	byName    bool   // nothing but the name says so
	byAlias   bool
	isIgnored bool
	// hasOthersID says that the platform would return its feedback to another student.
	hasOthersID bool
	// problem says why there are no owners, or why there may be more.
	problem  string
	disputed []int // those whom it points to, if it is not proved to be anyone's
}

// identify decides whose work each of one assignment's submissions is.
func (d *directory) identify(submissions []*submission, settings Settings) []ownership {
	usesIDs := map[string]bool{}    // by download
	labels := map[string][]string{} // by nameKey
	for _, sub := range submissions {
		// A platform's own export has the ids of everyone who is in the class.
		usesIDs[sub.download] = usesIDs[sub.download] || sub.platform == d.Platform && sub.IDKind != lms.UnlistedNumber
		if sub.download != "" && !settings.ignores(sub.Label, sub.ID) && settings.ownerOf(sub.Label, sub.ID) == "" {
			usesIDs[sub.download] = usesIDs[sub.download] || d.findClaim(sub) != nil
			labels[nameKey(sub.Name)] = lms.AppendNew(labels[nameKey(sub.Name)], sub.Label)
		}
	}
	owned := make([]ownership, len(submissions))
	for i, sub := range submissions {
		o := &owned[i]
		isUnique := len(labels[nameKey(sub.Name)]) < 2
		alias := settings.ownerOf(sub.Label, sub.ID, sub.Email)
		switch {
		case sub.download == "":
			*o = d.identifyFolder(sub.Label)
		case usesIDs[sub.download]:
			*o = d.identifyByID(sub)
		case alias == "" && !settings.ignores(sub.Label, sub.ID):
			*o = d.identifyByName(sub, isUnique)
		}
		if isUnique {
			alias = cmp.Or(alias, settings.ownerOf(sub.Name))
		}
		// The settings last a term, in which a name or a number may be another's. So they decide only what is open.
		switch found := d.findID(alias); {
		case o.owners != nil && o.problem == "":
		case len(found) == 1:
			*o = ownership{owners: found, byAlias: true, hasOthersID: len(union(found, d.findClaim(sub))) > 1}
		case alias != "":
			o.problem = fmt.Sprintf("%s gives it to %q, which is not the id of one student in %s; give their login or address", layout.Settings, alias, d.File)
		case o.owners != nil:
			o.problem += fmt.Sprintf(". Once they have their marks, or if it is no group's, confirm it in %s with aliases: {%q: %q}", layout.Settings, sub.Label, sub.ID)
		case settings.ignores(sub.Label, sub.ID, sub.Email) || o.disputed == nil && settings.ignores(sub.Name):
			*o = ownership{isIgnored: true}
		default:
			o.problem = fmt.Sprintf("%s. In %s, say whose it is with aliases: {%q: ID}, or leave it out with ignore: [%[3]q]",
				cmp.Or(o.problem, "it is the work of nobody in "+d.File), layout.Settings, sub.Label)
		}
	}
	return owned
}

// findClaim returns those who have a submission's id or address. A platform's own numbers
// mean something only in its own export.
func (d *directory) findClaim(sub *submission) []int {
	byAddress := d.byPortableID[idKey(sub.Email)]
	switch {
	case sub.IDKind == lms.TypedID, sub.IDKind == lms.Login && d.Platform != lms.Blackboard:
		return union(d.byPortableID[idKey(sub.ID)], byAddress)
	case sub.platform == d.Platform && sub.IDKind != lms.UnlistedNumber:
		return d.byOwnID[idKey(sub.ID)]
	}
	return nil
}

func (d *directory) identifyFolder(name string) ownership {
	found := d.findFolder(name)
	switch {
	case found == nil:
		return ownership{problem: "its name is nobody's in " + d.File + ". If it holds a class, its layout is not known; give each student a folder that is named after their id"}
	case len(found) > 1:
		return d.dispute("its name fits more than one student", found)
	}
	return ownership{owners: found, byName: d.findID(name) == nil && d.findName(name) != nil}
}

// identifyByID takes a submission of a download whose ids the roster knows.
func (d *directory) identifyByID(sub *submission) ownership {
	named := d.findName(sub.Name)
	if members := d.byGroup[nameKey(sub.Name)]; members != nil && sub.platform == d.Platform {
		group := d.People[members[0]].Group
		if all := union(members, named); slices.ContainsFunc(all, func(person int) bool { return d.People[person].Group != group }) {
			return d.dispute("its name fits more than one group or student", all)
		}
		return ownership{owners: members, group: group}
	}
	found := d.findClaim(sub)
	switch {
	case found == nil:
		return ownership{}
	case len(found) > 1, named != nil && !slices.Contains(named, found[0]):
		return d.dispute("its id, name and address point to different students", union(found, named))
	case d.isConfirmed(sub, found[0]):
		return ownership{owners: found}
	case sub.IDKind == lms.UserNumber: // Canvas gives a group's work the id of one member
		return ownership{owners: found, problem: fmt.Sprintf("its name is not that of %s, so it may be a group's work; enter the other members' marks by hand", d.describe(found))}
	}
	return d.dispute("it has a student's id, but another name", found)
}

// isConfirmed reports whether nothing on a submission speaks against the person whose id it has.
func (d *directory) isConfirmed(sub *submission, person int) bool {
	p := d.People[person]
	hasNoName := sub.Name == "" || p.Name == "" || nameKey(sub.Name) == nameKey(p.Alias)
	return hasNoName || sub.IDKind == lms.Login || slices.Contains(d.findName(sub.Name), person) || d.byPortableID[idKey(sub.Email)] != nil
}

// identifyByName takes a submission of a download that has no id which the roster knows.
func (d *directory) identifyByName(sub *submission, isUnique bool) ownership {
	// Brightspace can be set to put a student's id before their name.
	named := d.findName(sub.Name)
	if named == nil {
		named = d.byIDAndName[nameKey(sub.Name)]
	}
	if len(named) > 1 || named != nil && !isUnique {
		return d.dispute("it has no id that the roster knows, and two people have its name", named)
	}
	return ownership{owners: named, byName: named != nil && d.People[named[0]].ID != sub.ID}
}

func (d *directory) dispute(why string, people []int) ownership {
	return ownership{problem: fmt.Sprintf("%s, so it may be the work of %s", why, d.describe(people)), disputed: people}
}
