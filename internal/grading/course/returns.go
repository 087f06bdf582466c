package course

import (
	"cmp"
	"slices"

	"example.com/tempter/internal/grading/lms"
)

// A Return says where a student's page goes in a zip of feedback.
type Return struct {
	// Prefix goes before the page's name. It is a folder, or the start of a flat name.
	Prefix string
	Group  string // set if a group shares the page
}

// addReturns finds where a row's feedback goes: in the whole run's zip, and in that of
// each assignment that the student takes part in.
func (s *scanner) addReturns(r *row, class *Class) {
	roster := mainRoster
	if class.RosterProblem != "" {
		roster = -1
	}
	inRun := slices.DeleteFunc(slices.Clone(r.submissions), func(sub *submission) bool { return !s.isInRun(sub.scope.folder) })
	whole := s.returnOf(r, inRun, roster)
	r.Folder = whole.Prefix
	r.Group = whole.Group

	for _, a := range class.Assignments {
		submissions := slices.DeleteFunc(slices.Clone(r.submissions), func(sub *submission) bool {
			return sub.assignment() != a.Folder && !slices.Contains(sub.assignments, a.Folder)
		})
		takesPart := len(submissions) > 0 || !r.OffRoster && s.isListedFor(r, a)
		roster := -1
		if a.Rosters != nil && a.Problem == "" {
			roster = a.Rosters[0]
		}
		var ret Return
		if takesPart {
			ret = s.returnOf(r, submissions, roster)
		}
		for _, sub := range submissions {
			ret.Prefix = cmp.Or(sub.lastUpload.ReturnPrefix, ret.Prefix)
		}
		r.Returns = append(r.Returns, ret)
	}
}

// isListedFor reports whether a student on some roster is in an assignment's class. One
// that has no export yet has the class of the last that has.
func (s *scanner) isListedFor(r *row, a Assignment) bool {
	switch {
	case s.rosters.isEmpty():
		return true
	case a.Rosters != nil:
		return r.Entries[a.Rosters[0]].IsListed
	}
	return r.Entries[mainRoster].IsListed || r.Entries[len(r.Entries)-1].IsListed
}

// returnOf returns the folder for the feedback on some of a row's submissions. roster is
// the index of the one that is for the same work, or -1. Moodle delivers a folder by its
// number, so that must be one of the assignment in hand.
func (s *scanner) returnOf(r *row, submissions []*submission, roster int) Return {
	numbered := slices.DeleteFunc(slices.Clone(submissions), func(sub *submission) bool { return sub.IDKind != lms.AssignmentNumber || sub.ID == "" })
	var list *lms.Roster
	if roster >= 0 {
		list = s.rosters.list[roster]
	}
	isAllGroupWork := len(submissions) > 0 && !slices.ContainsFunc(submissions, func(sub *submission) bool {
		return sub.group == "" || sub.download != submissions[0].download // a group may change between assignments
	})
	isWorksheet := list != nil && list.Platform == lms.Moodle
	switch {
	case isAllGroupWork && len(s.PersonalFolders) == 0:
		last := slices.MaxFunc(submissions, compareIDs)
		return Return{Prefix: lms.MoodleFolder(last.Name, last.ID), Group: last.group}
	case len(numbered) > 0 && !isWorksheet && !slices.ContainsFunc(numbered, func(sub *submission) bool { return sub.group != "" }):
		last := slices.MaxFunc(numbered, compareIDs)
		return Return{Prefix: lms.MoodleFolder(last.Name, last.ID)}
	case list != nil && r.Entries[roster].IsListed:
		return Return{Prefix: list.ReturnFolder(list.People[r.Entries[roster].Index])}
	case r.OffRoster && s.rosters.hasFolder(r.Name): // so that staff do not give it to that student
		return Return{Prefix: "unclaimed " + lms.SafeName(r.Name) + "/"}
	}
	return Return{Prefix: lms.SafeName(r.Name) + "/"}
}

// compareIDs orders submissions by ids that are numbers.
func compareIDs(a, b *submission) int { return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID)) }
