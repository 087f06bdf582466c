package course

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

func (s *scanner) newStudent(member int) *Student {
	return &Student{Member: member, Person: -1, Work: slices.Repeat([]Work{{Person: -1}}, len(s.Assignments))}
}

// addStudents makes one of each member of the class, and one for each name on other work.
func (s *scanner) addStudents(submissions []*submission) {
	s.addMembers()
	names := joinedNames(submissions)
	strangers := map[string]*Student{}
	strangerOf := func(sub *submission) *Student {
		if strangers[names[sub]] == nil {
			student := s.newStudent(-1)
			student.Name = names[sub]
			student.OffRoster = s.rosters.everyone != nil
			strangers[student.Name] = student
		}
		return strangers[names[sub]]
	}
	byScope := map[*Assignment][]*submission{}
	for _, sub := range submissions {
		byScope[sub.scope] = append(byScope[sub.scope], sub)
		if s.rosters.everyone == nil { // even an empty folder is a student
			strangerOf(sub).submissions = append(strangerOf(sub).submissions, sub)
		}
	}
	for i, a := range s.Assignments {
		general := slices.DeleteFunc(slices.Clone(byScope[nil]), func(sub *submission) bool { return sub.files[a] == nil && sub.files[nil] == nil })
		s.addWork(i, slices.Concat(byScope[a], general), s.chooseExport(a, byScope), strangerOf)
	}
	s.nameMembers(strangers)
	s.Students = slices.AppendSeq(s.Students, maps.Values(strangers))
	slices.SortFunc(s.Students, func(a, b *Student) int { return cmp.Compare(a.Name, b.Name) })
	for _, student := range s.Students {
		s.finish(student)
	}
}

// addMembers starts the list of students. Until it is sorted, a member's index finds them in it.
func (s *scanner) addMembers() {
	for i, member := range s.Members.List {
		s.Students = append(s.Students, s.newStudent(i))
		s.Students[i].FullName = member.Name
	}
	for _, d := range s.rosters.list {
		for _, warning := range d.Warnings {
			s.note(gradebook.Warning, d.File, warning)
		}
		for i, p := range d.People {
			student := s.Students[d.members[i]]
			if d.Roster == s.Roster {
				student.Person = i
			}
			if student.ID == "" {
				student.ID = p.ID
				student.OtherIDs = slices.DeleteFunc(slices.Clone(p.OtherIDs), func(id string) bool { return id == p.ID })
				student.platform = d.Platform
			}
		}
	}
}

// nameMembers names the rows of the people on the rosters. One keeps the name that its work
// came under if that holds their id, and otherwise gets a name like the others'.
func (s *scanner) nameMembers(strangers map[string]*Student) {
	isPlainByID := func(student *Student) bool {
		return slices.ContainsFunc(student.submissions, func(sub *submission) bool { return sub.Label == student.ID })
	}
	usesIDs := len(s.Downloads) == 0 && slices.ContainsFunc(s.Students, isPlainByID)
	taken := maps.Clone(strangers)
	for _, student := range s.Students {
		own := slices.IndexFunc(student.submissions, func(sub *submission) bool { return strings.HasSuffix(sub.Label, "_"+student.ID) })
		switch {
		case own >= 0:
			student.Name = student.submissions[own].Label
		case student.FullName == "" || student.platform == lms.Blackboard || usesIDs || isPlainByID(student):
			student.Name = student.ID
		default:
			student.Name = student.FullName + "_" + student.ID
		}
		for taken[student.Name] != nil {
			student.Name += " (roster)"
		}
		taken[student.Name] = student
	}
}

// finish fills in what needs the student's name.
func (s *scanner) finish(student *Student) {
	for _, sub := range student.submissions {
		if sub.Label != student.Name {
			student.Aliases = lms.AppendNew(student.Aliases, sub.Label)
		}
	}
	student.OwnFeedback = new(lms.Roster).ReturnFolder(lms.Person{ID: cmp.Or(student.ID, student.Name), Name: student.FullName})
	for i := range student.Work {
		work := &student.Work[i]
		slices.SortFunc(work.Files, compareFiles)
		work.OwnFolder = cmp.Or(work.OwnFolder, s.Assignments[i].Folder+cmp.Or(student.ID, student.Name)+"/")
		if work.HandedIn || s.rosters.everyone == nil {
			work.Feedback = cmp.Or(work.Feedback, student.OwnFeedback)
		}
		if student.Member < 0 && !s.rosters.hasFolder(student.Name) { // someone who has left keeps their inputs
			work.PersonalFolders = []string{lms.PersonalFolder(student.Name)}
		}
	}
}

// joinedNames returns a row's name for each of the sorted submissions, for when no roster
// says whose it is. Only what is equal and unique joins two, so namesakes stay apart.
func joinedNames(submissions []*submission) map[*submission]string {
	hasNamesakes := map[string]bool{}
	byName, byID := map[string][]*submission{}, map[string][]*submission{}
	for _, sub := range submissions {
		if sub.download != "" {
			isSameWeek := func(other *submission) bool { return other.scope == sub.scope }
			hasNamesakes[sub.Name] = hasNamesakes[sub.Name] || sub.Name == "" || slices.ContainsFunc(byName[sub.Name], isSameWeek)
			byName[sub.Name] = append(byName[sub.Name], sub)
			byID[sub.ID] = append(byID[sub.ID], sub)
		}
	}
	keyOf := func(sub *submission) string {
		switch {
		case sub.IDKind == lms.AssignmentNumber && !hasNamesakes[sub.Name]: // an id changes between Moodle's downloads
			return sub.platform + "/" + norm.NFC.String(sub.Name)
		case sub.IDKind != lms.AssignmentNumber && cmp.Or(sub.Email, sub.ID) != "": // and a name may between any others
			return sub.platform + "/" + cmp.Or(sub.Email, sub.ID)
		case sub.download == "" && sub.folder != "": // a Mac may have decomposed the accents in one week's folder
			return norm.NFC.String(sub.Label)
		}
		return sub.Label
	}
	lowest := map[string]*submission{}
	for _, sub := range submissions {
		if first := lowest[keyOf(sub)]; first == nil || cmp.Or(len(sub.ID)-len(first.ID), cmp.Compare(sub.ID, first.ID)) < 0 {
			lowest[keyOf(sub)] = sub
		}
	}
	names := map[*submission]string{}
	for _, sub := range submissions {
		names[sub] = lowest[keyOf(sub)].Label
		// Staff may add a file to a download's, in a folder named by the id.
		isForOthers := func(other *submission) bool { return sub.scope != nil && other.scope != sub.scope }
		if sameID := slices.DeleteFunc(slices.Clone(byID[sub.Label]), isForOthers); sub.download == "" && len(sameID) == 1 {
			names[sub] = lowest[keyOf(sameID[0])].Label
		}
	}
	return names
}
