package course

import (
	"fmt"
	"slices"

	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// maxUnclaimedNotes is how many of one download's unclaimed submissions get a note each.
const maxUnclaimedNotes = 5

// addWork gives the submissions for the run's assignment i to their students. d is nil without a roster.
func (s *scanner) addWork(i int, submissions []*submission, d *directory, strangerOf func(*submission) *Student) {
	a := s.Assignments[i]
	owned := make([]ownership, len(submissions))
	if d != nil {
		owned = d.identify(submissions, s.Settings)
		s.addPeople(i, d)
	}
	unclaimed := map[string][]gradebook.Note{} // by their download or class
	for j, sub := range submissions {
		o := owned[j]
		if o.isIgnored || sub.download == "" && len(sub.files) == 0 {
			continue
		}
		note := gradebook.Note{Kind: gradebook.Unmatched, Assignment: a.Name(), Path: sub.storedAt, Message: o.problem}
		if o.owners == nil && (d == nil || !sub.mayBeAClass(a)) {
			stranger := strangerOf(sub)
			note.Student = stranger.Name
			stranger.Work[i].IsNoted = o.problem != ""
			s.addSubmission(&stranger.Work[i], a, sub, o)
		}
		for _, person := range o.owners {
			student := s.Students[d.members[person]]
			s.addSubmission(&student.Work[i], a, sub, o)
			student.FoundByName = student.FoundByName || o.byName
			if o.group == "" {
				student.submissions = append(student.submissions, sub)
			}
		}
		for _, person := range o.disputed {
			s.Students[d.members[person]].Work[i].Dispute = note
		}
		if o.problem != "" {
			a.HasUnclaimed = true
			unclaimed[sub.folderStoredAt] = append(unclaimed[sub.folderStoredAt], note)
		}
	}
	for folder, notes := range unclaimed {
		if len(notes) > maxUnclaimedNotes {
			message := fmt.Sprintf("%d submissions in it are unclaimed, so check that it and the roster are this class's. The first is %s: %s", len(notes), notes[0].Path, notes[0].Message)
			notes = []gradebook.Note{{Kind: gradebook.Class, Assignment: a.Name(), Path: folder, Message: message}}
		}
		s.Notes = append(s.Notes, notes...)
	}
}

// addPeople says where the assignment's export lists each member, and where their page goes.
func (s *scanner) addPeople(i int, d *directory) {
	a := s.Assignments[i]
	for person, member := range d.members {
		student := s.Students[member]
		work := &student.Work[i]
		work.Feedback = d.ReturnFolder(lms.Person{ID: student.ID, Name: student.FullName})
		if a.Export != nil {
			work.Person = person
			work.OwnFolder = a.Folder + d.folderOf(person) + "/"
			work.Feedback = d.ReturnFolder(d.People[person])
		}
	}
	for _, other := range append([]*directory{d}, s.rosters.list...) {
		for person, member := range other.members {
			work := &s.Students[member].Work[i]
			work.PersonalFolders = lms.AppendNew(work.PersonalFolders, lms.PersonalFolder(other.People[person].ID))
		}
	}
}

const errNoFiles = tree.InputError("no file could be found in it; hand it in, or download it, again")

func (s *scanner) addSubmission(work *Work, a *Assignment, sub *submission, o ownership) {
	if len(sub.files) == 0 {
		work.Files = append(work.Files, File{Ref: tree.Ref{Key: sub.storedAt}, Input: -1, Download: sub.download, Err: errNoFiles})
	}
	work.Files = slices.Concat(work.Files, sub.files[a], sub.files[nil])
	work.Unlisted += sub.unlisted
	// A repository may have a folder of sources for each week from the start.
	isWork := func(f File) bool { return !f.IsSource || len(s.all) == 1 }
	a.HasWork = a.HasWork || sub.scope == a && sub.download != "" || slices.ContainsFunc(sub.files[a], isWork)
	work.HandedIn = work.HandedIn || sub.scope == a || sub.files[a] != nil
	work.ByHand = work.ByHand || o.byAlias || sub.download == "" && sub.files[a] != nil && len(s.Downloads) > 0

	// Moodle delivers a folder by its number, which is a group's in a group assignment.
	switch {
	case o.hasOthersID:
	case sub.lastUpload.ReturnPrefix != "":
		work.Feedback = sub.lastUpload.ReturnPrefix
	case sub.IDKind == lms.AssignmentNumber && sub.ID != "":
		work.Feedback = lms.MoodleFolder(sub.Name, sub.ID)
		work.Group = o.group
		if o.group == "" && o.owners != nil {
			work.PersonalFolders = lms.AppendNew([]string{lms.PersonalFolder(sub.ID)}, work.PersonalFolders...)
		}
	case o.disputed != nil: // so that staff do not give it to that student
		work.Feedback = "unclaimed " + lms.SafeName(sub.Label) + "/"
	}
}
