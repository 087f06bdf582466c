package course

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// mainRoster is the index of the course's own roster. The exports follow it.
const mainRoster = 0

// rosters is the course's roster and the assignments' exports, with their people joined.
type rosters struct {
	list        []*lms.Roster // the main one may be nil
	directories []*directory  // for each of those
	assignments []string      // that each is for; "" for the main one
	members     lms.Members
	// everyone lists all the members. It identifies work that no one roster is for.
	everyone *directory
}

func newRosters(main *lms.Roster, exports []export) *rosters {
	r := &rosters{list: []*lms.Roster{main}, assignments: []string{""}}
	for _, x := range exports {
		if x.roster != nil {
			r.list = append(r.list, x.roster)
			r.assignments = append(r.assignments, x.assignment)
		}
	}
	members := make([][]int, len(r.list))
	// An export with the main roster's ids joins it first, which ties a changed address to the old one.
	for _, isFirst := range []bool{true, false} {
		for i, roster := range r.list {
			if roster != nil && sharesIDs(roster, main) == isFirst {
				members[i] = r.members.Add(roster)
			}
		}
	}
	r.directories = make([]*directory, len(r.list))
	for i, roster := range r.list {
		if roster != nil {
			r.directories[i] = r.newDirectory(roster, members[i])
		}
	}
	r.everyone = r.directories[mainRoster]
	if len(r.list) > 1 {
		r.everyone = r.listEveryone()
	}
	return r
}

// sharesIDs reports whether two rosters list someone under the same id and name. b may be nil.
func sharesIDs(a, b *lms.Roster) bool {
	if b == nil {
		return false
	}
	names := map[string]string{}
	for _, p := range b.People {
		names[p.ID] = p.Name
	}
	return slices.ContainsFunc(a.People, func(p lms.Person) bool {
		name, isListed := names[p.ID]
		return isListed && name == p.Name
	})
}

// needsName reports whether a login alone would not identify a student.
func (r *rosters) needsName(login string) bool {
	return !r.isEmpty() && !slices.ContainsFunc(r.directories, func(d *directory) bool {
		return d != nil && d.Platform == lms.Blackboard && d.findID(login, lms.Blackboard) != nil
	})
}

func (r *rosters) isEmpty() bool { return r.everyone == nil }

// newDirectory also finds a roster's people by the ids that other rosters give them.
func (r *rosters) newDirectory(roster *lms.Roster, members []int) *directory {
	joined := *roster
	joined.People = slices.Clone(roster.People)
	for i, member := range members {
		joined.People[i].OtherIDs = r.members.List[member].IDs
	}
	d := newDirectory(&joined)
	d.members = members
	return d
}

func (r *rosters) listEveryone() *directory {
	everyone := &lms.Roster{Platform: lms.Plain}
	var members []int
	for i, member := range r.members.List {
		everyone.People = append(everyone.People, lms.Person{Name: member.Name, ID: strings.Join(member.IDs[:min(len(member.IDs), 1)], "")})
		members = append(members, i)
	}
	return r.newDirectory(everyone, members)
}

// exportOf returns the index of an assignment's own export, or else mainRoster.
func (r *rosters) exportOf(assignment string) int {
	return max(slices.Index(r.assignments, assignment), mainRoster)
}

// hasFolder reports whether a folder's name is the id or the name of a student. It is all
// that scanning asks of the rosters, and keeps such a folder from being taken for a class
// or an assignment.
func (r *rosters) hasFolder(name string) bool {
	return slices.ContainsFunc(r.directories, func(d *directory) bool { return d != nil && d.findFolder(name) != nil })
}

// identify identifies each submission by its own assignment's export, or else by the main
// roster. Its results are in terms of members, and come with a worksheet for each roster.
func (r *rosters) identify(submissions []*submission, q Query) ([]ownership, []worksheet) {
	owned := make([]ownership, len(submissions))
	worksheets := make([]worksheet, len(r.list))
	if r.directories[mainRoster] != nil {
		owned, worksheets[mainRoster] = r.directories[mainRoster].identify(submissions, q)
	}
	if len(r.list) == 1 {
		return owned, worksheets
	}
	exports := make([][]int, len(r.list)) // the indexes of the submissions that each is for
	for i, sub := range submissions {
		export := r.exportOf(sub.assignment())
		exports[export] = append(exports[export], i)
	}
	for export := mainRoster + 1; export < len(r.list); export++ {
		var own []*submission
		for _, i := range exports[export] {
			own = append(own, submissions[i])
		}
		var found []ownership
		found, worksheets[export] = r.directories[export].identify(own, q)
		for j, i := range exports[export] {
			owned[i] = found[j]
		}
	}

	// Someone whom that roster lacks may be on another, and should still have one row.
	byEveryone, _ := r.everyone.identify(submissions, q)
	for export, indexes := range exports {
		d := r.directories[export]
		for _, i := range indexes {
			isOthers := len(byEveryone[i].owners) == 1 && d != nil && !slices.Contains(d.members, byEveryone[i].owners[0])
			switch {
			case d == nil:
				owned[i] = byEveryone[i]
			case isOthers && owned[i].owners == nil && owned[i].affects != AllPoints:
				owned[i] = byEveryone[i]
				owned[i].problem = "its student is not in " + d.File + ", so the work is not in that import file; if they are in the class, export it again"
			}
		}
	}
	return owned, worksheets
}

// describeAssignments says which rosters hold the marks of each assignment in the run.
func (s *scanner) describeAssignments(worksheets []worksheet) (assignments []Assignment) {
	folders := slices.DeleteFunc(slices.Clone(s.assignments), func(folder string) bool {
		return len(folder) <= 1 || folder == layout.PersonalRoot || !strings.HasPrefix(folder, s.Prefix)
	})
	main := s.rosters.list[mainRoster]
	for _, folder := range folders {
		a := Assignment{Folder: folder}
		worksheet := worksheets[mainRoster]
		isMains := slices.Equal(worksheet.assignments, []string{folder}) || worksheet.assignments == nil && len(folders) == 1
		own := s.rosters.exportOf(folder)
		broken := slices.IndexFunc(s.exports, func(x export) bool { return x.assignment == folder && x.err != nil })
		switch {
		case broken >= 0:
			a.NoImport = s.exports[broken].err.Error()
			s.note(gradebook.Note{Kind: gradebook.Class, Message: fmt.Sprintf("%s gets no import file: %s", layout.Inputs+folder, a.NoImport)})
		case own != mainRoster, main != nil && (main.Platform != lms.Moodle || isMains):
			a.Rosters = []int{own}
			a.Problem = worksheets[own].problem
		case !s.rosters.isEmpty():
			a.NoImport = fmt.Sprintf("save its own export from the platform as %s%s.csv", layout.Submissions, lastName(folder))
		}
		for i, roster := range s.rosters.list {
			isWorksheets := i == mainRoster && slices.Equal(worksheet.assignments, []string{folder}) || s.rosters.assignments[i] == folder
			if a.Rosters != nil && i != own && roster != nil && (roster.Platform != lms.Moodle || isWorksheets) {
				a.Rosters = append(a.Rosters, i)
			}
		}
		assignments = append(assignments, a)
	}
	return assignments
}
