package course

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// A row is the submissions of one person.
type row struct {
	Student
	submissions []*submission
	person      *lms.Person // if they are on the roster
	groupWork   *submission // their group's, if that is in this run
}

// assemble makes a row of the gradebook for each person, and lists what is in doubt.
func (s *scanner) assemble(submissions []*submission) Class {
	class := Class{Roster: s.Roster, IsArchive: s.Root.IsArchive}
	owned := make([]ownership, len(submissions))
	var listed []*row
	if s.Roster != nil {
		owned, class.RosterProblem = s.directory.identify(submissions, s.Query)
		listed = s.rosterRows(submissions, owned)
		for _, warning := range s.Roster.Warnings {
			s.note(gradebook.Note{Kind: gradebook.Warning, Path: s.Roster.File, Message: warning})
		}
	}
	var unlisted []*submission
	for i, sub := range submissions {
		// A roster says who has a row, so strangers' work for other assignments needs none.
		if owned[i].owners == nil && (s.Roster == nil || s.isInRun(sub.scope.folder)) {
			unlisted = append(unlisted, sub)
		}
	}
	others := s.joinByName(unlisted)
	s.nameRows(listed, others)
	rows := slices.SortedFunc(slices.Values(slices.Concat(listed, others)), func(a, b *row) int { return cmp.Compare(a.Name, b.Name) })

	indexOf := map[*row]int{}
	rowName := map[*submission]string{}
	for i, r := range rows {
		indexOf[r] = i
		s.fillRow(r, class.RosterProblem == "")
		class.Students = append(class.Students, r.Student)
		for _, sub := range r.submissions {
			rowName[sub] = r.Name
			for _, doubt := range sub.doubts() {
				doubt.Note.Student = r.Name
				doubt.Rows = []int{i}
				doubt.IsOwn = true
				class.Doubts = append(class.Doubts, doubt)
			}
		}
	}
	for i, sub := range submissions {
		if owned[i].problem == "" {
			continue
		}
		doubt := s.ownershipDoubt(sub, owned[i], rowName[sub])
		for _, person := range owned[i].candidates {
			// A platform that gives the ids has one submission for each student.
			hasOwn := sub.IDKind != lms.TypedID && slices.Contains(listed[person].Downloads, doubt.Download)
			if !hasOwn {
				doubt.Rows = append(doubt.Rows, indexOf[listed[person]])
			}
		}
		class.Doubts = append(class.Doubts, doubt)
	}
	class.Doubts = append(class.Doubts, s.looseDoubts()...)
	class.Notes = s.notes
	return class
}

// rosterRows returns a row for each person on the roster, in its order.
func (s *scanner) rosterRows(submissions []*submission, owned []ownership) (rows []*row) {
	for i := range s.Roster.People {
		p := &s.Roster.People[i]
		r := &row{person: p}
		r.ID = p.ID
		r.FullName = p.Name
		r.OwnFolder = lms.PersonalFolder(p.ID)
		if len(s.directory.findFolder(r.OwnFolder)) > 1 {
			r.OwnFolder = ownFolderName(*p)
		}
		rows = append(rows, r)
	}
	for i, sub := range submissions {
		for _, person := range owned[i].owners {
			r := rows[person]
			r.submissions = append(r.submissions, sub)
			if s.isInRun(sub.scope.folder) {
				r.FoundByName = r.FoundByName || owned[i].byName
			}
			if owned[i].isGroup && s.isInRun(sub.scope.folder) {
				r.groupWork = sub
			}
		}
	}
	return rows
}

// ownershipDoubt returns the doubt about a submission whose owners are not all known.
func (s *scanner) ownershipDoubt(sub *submission, o ownership, rowName string) Doubt {
	doubt := Doubt{
		Note:           gradebook.Note{Kind: gradebook.Unmatched, Student: rowName, Path: sub.path(), Message: o.problem},
		Anybody:        o.anybody,
		From:           Origin{InOwnFolder: sub.download == nil},
		Affects:        o.affects,
		AffectsIfLater: o.affects,
		IsAlwaysNoted:  s.isInRun(sub.scope.folder),
	}
	if o.owners == nil {
		doubt.Note.Message = "this work is not in the import file, because " + o.problem
	}
	if sub.download != nil {
		doubt.Download = sub.download.id
	}
	for _, answer := range sub.answers {
		doubt.Prefixes = append(doubt.Prefixes, layout.Folder(s.Inputs[answer.Input]))
	}
	for _, own := range sub.doubts() {
		doubt.Prefixes = append(doubt.Prefixes, own.Prefixes...)
	}
	doubt.Prefixes = sortedSet(doubt.Prefixes)
	return doubt
}

// looseDoubts returns a doubt for each file that is in no student's folder.
func (s *scanner) looseDoubts() []Doubt {
	doubts := s.loose.doubts()
	for _, answer := range s.loose.answers {
		if answer.Match != OnlyInput { // which is a stray already
			doubts = append(doubts, newStray(answer, "", []string{s.Inputs[answer.Input]}).Doubt)
		}
	}
	for i := range doubts {
		doubt := &doubts[i]
		doubt.Anybody = true
		doubt.IsAlwaysNoted = slices.ContainsFunc(doubt.Prefixes, s.isInRun)
		if doubt.Note.Kind == gradebook.Unmatched && doubt.Note.Count == 0 {
			doubt.Note.Message = "the file is in no student's folder"
		}
	}
	slices.SortStableFunc(doubts, func(a, b Doubt) int { return cmp.Compare(a.Note.Path, b.Note.Path) })
	return doubts
}

// nameRows names the rows of the people on the roster. One keeps the name that its work
// came under if that holds their id, and otherwise gets a name like the others'.
func (s *scanner) nameRows(listed, others []*row) {
	var downloadsUseIDs, foldersUseIDs, hasDownloads bool
	for _, r := range listed {
		for _, sub := range r.submissions {
			holdsID := sub.Label == r.ID || strings.HasSuffix(sub.Label, "_"+r.ID)
			if holdsID && r.person.Group == "" && (r.Name == "" || sub.download != nil && r.Name == r.ID) {
				r.Name = sub.Label
			}
			hasDownloads = hasDownloads || sub.download != nil
			downloadsUseIDs = downloadsUseIDs || sub.download != nil && sub.Label == r.ID
			foldersUseIDs = foldersUseIDs || sub.Label == r.ID
		}
	}
	taken := map[string]bool{}
	for _, r := range others {
		taken[r.Name] = true
	}
	for _, r := range listed {
		switch {
		case r.Name != "":
		case r.FullName == "" || s.Roster.Platform == lms.Blackboard || downloadsUseIDs || foldersUseIDs && !hasDownloads:
			r.Name = r.ID
		default:
			r.Name = r.FullName + "_" + r.ID
		}
		for taken[r.Name] {
			r.Name += " (roster)"
		}
		taken[r.Name] = true
	}
}

// fillRow adds up a row's submissions. isOwnRoster is false if the roster is another
// assignment's.
func (s *scanner) fillRow(r *row, isOwnRoster bool) {
	r.OffRoster = s.Roster != nil && r.person == nil
	for _, sub := range r.submissions {
		if sub.Label != r.Name && sub != r.groupWork && !slices.Contains(r.Aliases, sub.Label) {
			r.Aliases = append(r.Aliases, sub.Label)
		}
		if sub.download != nil {
			r.Downloads = append(r.Downloads, sub.download.id)
		}
		r.Assignments = sortedSet(append(r.Assignments, sub.assignments...))
		r.NonAnswers = append(r.NonAnswers, sub.nonAnswers...)
		r.IsInaccessible = r.IsInaccessible || sub.isInaccessible
		r.Answers = append(r.Answers, sub.answers...)
		if s.Roster == nil || sub.platform() != s.Roster.Platform || sub.IDKind == lms.UnlistedNumber || r.groupWork != nil {
			continue
		}
		r.HasListedID = r.HasListedID || sub.IDKind == lms.AssignmentNumber && sub.ID == r.ID && s.isInRun(sub.scope.folder)
		// Each week's personal inputs lie under the id that Moodle gave for that week.
		r.PersonalFolders = append(r.PersonalFolders, PersonalFolder{Name: lms.PersonalFolder(sub.ID), Prefix: sub.scope.folder})
	}
	if len(r.submissions) > 1 {
		r.Answers = prune(r.Answers)
	}
	switch {
	case r.person != nil:
		r.PersonalFolders = append(r.PersonalFolders, PersonalFolder{Name: lms.PersonalFolder(r.ID)})
	case r.OffRoster && s.directory.byID[lms.Fold(r.Name)] == nil: // someone who has left keeps theirs
		r.PersonalFolders = append(r.PersonalFolders, PersonalFolder{Name: lms.PersonalFolder(r.Name)})
	}
	r.Folder = s.feedbackFolder(r, isOwnRoster)
	if r.groupWork != nil && r.Folder != s.Roster.ReturnFolder(*r.person) {
		r.Group = r.person.Group
	}
}

// feedbackFolder returns a row's folder in feedback.zip. Moodle delivers a folder by
// its number, so that must be one of the assignment in hand.
func (s *scanner) feedbackFolder(r *row, isOwnRoster bool) string {
	inRun := slices.DeleteFunc(slices.Clone(r.submissions), func(sub *submission) bool { return !s.isInRun(sub.scope.folder) })
	numbered := slices.DeleteFunc(slices.Clone(inRun), func(sub *submission) bool { return sub.IDKind != lms.AssignmentNumber || sub.ID == "" })
	hasWorksheet := s.Roster != nil && s.Roster.Platform == lms.Moodle && isOwnRoster
	isAllGroupWork := r.groupWork != nil && len(numbered) == len(inRun) && len(s.PersonalFolders) == 0
	switch {
	case isAllGroupWork:
		return lms.MoodleFolder(r.groupWork.Name, r.groupWork.ID)
	case len(numbered) > 0 && !hasWorksheet:
		last := slices.MaxFunc(numbered, compareIDs)
		return lms.MoodleFolder(last.Name, last.ID)
	case r.person != nil && isOwnRoster:
		return s.Roster.ReturnFolder(*r.person)
	case r.person == nil && s.isOnRoster(r.Name): // so that staff do not give it to that student
		return "unclaimed " + lms.SafeName(r.Name) + "/"
	}
	return lms.SafeName(r.Name) + "/"
}

// compareIDs orders submissions by ids that are numbers.
func compareIDs(a, b *submission) int { return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID)) }
