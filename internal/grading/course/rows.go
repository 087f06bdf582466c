package course

import (
	"cmp"
	"maps"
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
	platform    string // of the first roster that lists them
}

// assemble makes a row of the gradebook for each person, and lists what is in doubt.
func (s *scanner) assemble(submissions []*submission) Class {
	owned, worksheets := s.rosters.identify(submissions, s.Query)
	class := Class{
		Rosters:       s.rosters.list,
		RosterProblem: worksheets[mainRoster].problem,
		Assignments:   s.describeAssignments(worksheets),
		Inaccessible:  sortedSet(s.inaccessible),
		Root:          s.Root,
		TitleProblem:  s.index.checkTitle(s.Query),
		HasWork:       slices.Sorted(maps.Keys(s.hasWork)),
		Members:       &s.rosters.members,
	}
	listed := s.rosterRows(submissions, owned)
	var unlisted []*submission
	for i, sub := range submissions {
		// A roster says who has a row, so strangers' work for other assignments needs none.
		if owned[i].owners == nil && (s.rosters.isEmpty() || s.isInRun(sub.scope.folder)) {
			unlisted = append(unlisted, sub)
		}
	}
	others := s.joinByName(unlisted)
	for _, r := range others {
		r.Member = -1
		r.OffRoster = !s.rosters.isEmpty()
		r.Entries = make([]Entry, len(s.rosters.list))
	}
	nameRows(listed, others)
	rows := slices.SortedFunc(slices.Values(slices.Concat(listed, others)), func(a, b *row) int { return cmp.Compare(a.Name, b.Name) })

	indexOf := map[*row]int{}
	rowName := map[*submission]string{}
	for i, r := range rows {
		indexOf[r] = i
		s.fillRow(r)
		s.addPersonalFolders(r)
		s.addReturns(r, &class)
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

// rosterRows returns a row for each member of the class.
func (s *scanner) rosterRows(submissions []*submission, owned []ownership) (rows []*row) {
	for i, member := range s.rosters.members.List {
		r := &row{Student: Student{Member: i, Entries: make([]Entry, len(s.rosters.list))}}
		r.FullName = member.Name
		rows = append(rows, r)
	}
	for roster, d := range s.rosters.directories {
		if d == nil {
			continue
		}
		for _, warning := range d.Warnings {
			s.note(gradebook.Note{Kind: gradebook.Warning, Path: d.File, Message: warning})
		}
		for i, p := range d.People {
			r := rows[d.members[i]]
			r.Entries[roster] = Entry{IsListed: true, Index: i, Folder: lms.PersonalFolder(p.ID)}
			if len(d.findFolder(lms.PersonalFolder(p.ID))) > 1 {
				r.Entries[roster].Folder = ownFolderName(p)
			}
			if r.ID == "" {
				r.ID = p.ID
				r.OtherIDs = slices.DeleteFunc(slices.Clone(p.OtherIDs), func(id string) bool { return id == p.ID })
				r.platform = d.Platform
			}
		}
	}
	for i, sub := range submissions {
		sub.group = owned[i].group
		for _, member := range owned[i].owners {
			r := rows[member]
			r.submissions = append(r.submissions, sub)
			r.FoundByName = r.FoundByName || owned[i].byName && s.isInRun(sub.scope.folder)
		}
	}
	return rows
}

// ownershipDoubt returns the doubt about a submission whose owners are not all known.
func (s *scanner) ownershipDoubt(sub *submission, o ownership, rowName string) Doubt {
	doubt := Doubt{
		Note:           gradebook.Note{Kind: gradebook.Unmatched, Student: rowName, Path: cmp.Or(sub.brokenArchive, sub.storedAt), Message: o.problem},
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
func nameRows(listed, others []*row) {
	var downloadsUseIDs, foldersUseIDs, hasDownloads bool
	for _, r := range listed {
		for _, sub := range r.submissions {
			holdsID := sub.Label == r.ID || strings.HasSuffix(sub.Label, "_"+r.ID)
			if holdsID && sub.group == "" && (r.Name == "" || sub.download != nil && r.Name == r.ID) {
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
		case r.FullName == "" || r.platform == lms.Blackboard || downloadsUseIDs || foldersUseIDs && !hasDownloads:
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

// fillRow adds up a row's submissions.
func (s *scanner) fillRow(r *row) {
	for _, sub := range r.submissions {
		if sub.Label != r.Name && sub.group == "" && !slices.Contains(r.Aliases, sub.Label) {
			r.Aliases = append(r.Aliases, sub.Label)
		}
		if sub.download != nil {
			r.Downloads = append(r.Downloads, sub.download.id)
		}
		r.Assignments = sortedSet(append(r.Assignments, sub.assignments...))
		r.Inaccessible = sortedSet(append(r.Inaccessible, sub.inaccessible...))
		r.Answers = append(r.Answers, sub.answers...)
		if r.NonAnswers == nil {
			r.NonAnswers = maps.Clone(sub.nonAnswers)
		} else {
			maps.Copy(r.NonAnswers, sub.nonAnswers)
		}
		hasListedID := sub.IDKind == lms.AssignmentNumber && sub.platform() == r.platform && sub.ID == r.ID
		r.HasListedID = r.HasListedID || hasListedID && s.isInRun(sub.scope.folder)
	}
	if len(r.submissions) > 1 {
		r.Answers = prune(r.Answers)
	}
}

// addPersonalFolders lists the ids under which a row's personal inputs may lie. They are
// needed only for inputs whose owner has no record.
func (s *scanner) addPersonalFolders(r *row) {
	add := func(id, prefix string) {
		r.PersonalFolders = append(r.PersonalFolders, PersonalFolder{Name: lms.PersonalFolder(id), Prefix: prefix})
	}
	for _, sub := range r.submissions { // Moodle gives another id in each assignment
		roster := s.rosters.list[s.rosters.exportOf(sub.assignment())]
		if roster != nil && sub.platform() == roster.Platform && sub.IDKind != lms.UnlistedNumber && sub.group == "" {
			add(sub.ID, sub.scope.folder)
		}
	}
	for _, isOwnExport := range []bool{true, false} {
		for roster, entry := range r.Entries {
			switch {
			case !entry.IsListed:
			case isOwnExport && roster != mainRoster:
				add(s.rosters.list[roster].People[entry.Index].ID, s.rosters.assignments[roster])
			case !isOwnExport:
				add(s.rosters.list[roster].People[entry.Index].ID, "")
			}
		}
	}
	if r.OffRoster && !s.rosters.hasFolder(r.Name) { // someone who has left keeps theirs
		add(r.Name, "")
	}
}
