// Package course finds the assignments, and who handed in which file for each.
//
// It goes by equality, and never by likeness. A download is an assignment's if their names
// are equal, and work is a person's if it has their id or their whole name. Anything else
// is listed for staff, who decide it in course.yaml.
//
// Start with [Read]. It matches each file as soon as it is scanned, so
// that a student's thousands of other files need not be held.
package course

import (
	"cmp"
	"context"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// A Query says what to match the submissions to.
type Query struct {
	Root     Root        // of submissions/
	Inputs   []string    // their paths, sorted
	Prefix   string      // only the inputs under it are being graded
	Title    string      // if set, it names the whole run as one assignment
	Roster   *lms.Roster // the course's own; nil if there is none
	Settings Settings
}

// A Root describes a local folder or archive that replaces a folder of the course.
type Root struct {
	Name      string
	IsArchive bool
}

// A Class is everything that was handed in for a run.
type Class struct {
	Assignments []*Assignment // those that have an input in the run
	Students    []*Student    // sorted by name
	Members     *lms.Members  // everyone on any roster
	Downloads   []gradebook.Download
	Notes       []gradebook.Note
	// TitleProblem says why no mark may go under the query's title, if that is so.
	TitleProblem string
}

// A Student is one row of the gradebook.
type Student struct {
	Name string
	gradebook.Identity
	Member      int    // an index into [Class.Members]; -1 if they are on no roster
	Person      int    // an index into the course's own roster; -1 if they are not on it
	OwnFeedback string // a folder for their page, which no platform delivers
	Work        []Work // for each of the class's assignments

	submissions []*submission // that are theirs alone
	platform    string        // of the first roster that lists them
}

// Work is what one student handed in for one assignment.
type Work struct {
	// Result has what is known before grading. Its Feedback is only the start of a path: a
	// folder, or the start of a flat name.
	gradebook.Result
	Person   int    // an index into the assignment's export; -1 if they are not on it
	Files    []File // for each input, the latest first
	Unlisted int    // how many more there are
	// IsNoted says that the class's notes have a line for the work as a whole.
	IsNoted bool
	// Dispute says which other work may be the student's, if any may.
	Dispute gradebook.Note

	OwnFolder       string   // where staff can add a file, from submissions/
	PersonalFolders []string // that may hold their personal inputs, the likeliest first
}

// A File is one that was handed in.
type File struct {
	Ref tree.Ref
	// Name is what the student called it, if that is not the last part of Ref.
	Name string
	// Input is an index into [Query.Inputs], or -1. With [OnlyInput], the file answers it
	// only if it proves to be a list of answers.
	Input     int
	Match     Match
	IsSource  bool // by its name
	IsTyped   bool // into a platform's form
	IsReceipt bool // as for [lms.Upload]
	// Download names the one that it came in. It is empty in a plain folder.
	Download string
	Attempt  *lms.Attempt
	Err      error // why it cannot be read, if that is known already
}

// OwnName returns what the student called the file.
func (f *File) OwnName() string { return cmp.Or(f.Name, layout.Base(f.Ref.String())) }

func (f *File) isNamed() bool { return f.Input >= 0 && f.Match != OnlyInput }

// order is greater for a later attempt, and 0 if that is not known.
func (f *File) order() int64 {
	if f.Attempt == nil {
		return 0
	}
	return f.Attempt.Order
}

// Replaces reports whether f is known to be the later of two files. One in the student's own
// folder replaces a download's, and a later attempt an earlier one.
func (f *File) Replaces(other *File) bool {
	if (f.Download == "") != (other.Download == "") {
		return f.Download == ""
	}
	return other.order() != 0 && other.order() < f.order()
}

// Read scans the submissions, and ties them to the inputs and to the rosters.
func Read(ctx context.Context, t *tree.Tree, q Query) (Class, error) {
	s, err := newScanner(t, q)
	if err != nil {
		return Class{}, err
	}
	if err := s.scanRoot(ctx); err != nil {
		return Class{}, err
	}
	submissions := s.sortedSubmissions()
	s.addDownloads(submissions)
	s.addStudents(submissions)
	s.noteLoose()
	return s.Class, nil
}
