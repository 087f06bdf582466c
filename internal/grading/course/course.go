// Package course finds out who handed in what, and which marks are proved.
//
// Reading a download always involves guesses, so guessing and marking are kept apart:
//
//  1. Scan (scan.go) lists the files in submissions/, with what their names claim.
//  2. Match (match.go) ties each file to an input, or gives the reason why not.
//  3. Identify (identify.go) ties each claim to a person on the roster, or to nobody.
//  4. Reconcile (reconcile.go) decides which marks an import file may hold.
//
// A file that cannot be matched or identified becomes a [Doubt], and [Reconcile] withholds
// every mark that a doubt could change. So a failed guess costs a row in the import
// file, and never puts a wrong mark there.
//
// Start with [List] and [Listing.Read], which makes the first three passes. It matches each file as soon
// as it is scanned, so that a student's thousands of other files need not be held.
package course

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// A Query says what to match the submissions to.
type Query struct {
	Root   Root     // of submissions/
	Inputs []string // their paths
	Prefix string   // only the inputs under it are being graded
	// Title is the assignment's title in the roster.
	Title string
	// InputsName is the name of a local folder or archive that replaces inputs/.
	InputsName string
	Roster     *lms.Roster // the course's own; nil if there is none
	// PersonalFolders are the students' folders that hold inputs under Prefix.
	PersonalFolders map[string]bool
}

// A Root describes a local folder or archive that replaces a folder of the course.
type Root struct {
	Name      string
	IsArchive bool
}

// A Class is everything that was handed in.
type Class struct {
	Students  []Student // sorted by name
	Doubts    []Doubt
	Downloads []gradebook.Download
	Notes     []gradebook.Note
	// Rosters has the course's own roster, which may be nil, and then the assignments' exports.
	Rosters []*lms.Roster
	// RosterProblem, if set, says why no mark for the whole run may be imported with the first.
	RosterProblem string
	// TitleProblem likewise says why none may go under the run's title.
	TitleProblem string
	HasDownloads bool // even if none is in this run
	// UnclearDownload is a download or a class's folder whose name fits no assignment, or two.
	UnclearDownload string
	// MixUps is by assignment. Only grading shows them.
	MixUps map[string]MixUp
	// HasWork lists the assignments for which work has come in.
	HasWork     []string
	Assignments []Assignment
	// Inaccessible has the prefixes of the inputs for which access to some work was denied.
	Inaccessible []string
	Root         Root // what replaced submissions/

	Members *lms.Members // everyone on any roster
}

// An Assignment is a top-level folder whose inputs are all being graded.
type Assignment struct {
	Folder string
	// Rosters are the indexes of those that may hold its marks. Its import file is for the
	// first. If there are none, NoImport may say why.
	Rosters  []int
	NoImport string
	Problem  string // why no mark may be imported with that roster
}

// A Student is one row of the gradebook.
type Student struct {
	Name string
	gradebook.Identity
	// Assignments are those for which the student handed in anything at all.
	Assignments []string
	// Downloads are those that have a submission of the student's.
	Downloads []string
	// HasListedID says that a download has work under the id that the roster lists for
	// this one assignment.
	HasListedID bool
	// NonAnswers names a few files that hold no answers, such as sources, by assignment.
	NonAnswers map[string][]string
	// Inaccessible is as for [Class], but for this student's files.
	Inaccessible []string
	Entries      []Entry  // for each of the class's rosters
	Returns      []Return // for each of its assignments; zero if they take no part

	Member          int              // an index into [Class.Members]; -1 if they are on no roster
	PersonalFolders []PersonalFolder // the likeliest first
	Answers         []Answer         // by input, and for each the one that counts first
}

// An Entry says where one roster lists a student, if it does.
type Entry struct {
	IsListed bool
	Index    int
	// Folder is a name that can mean only this student, for a folder that staff make.
	Folder string
}

// A PersonalFolder may hold a student's personal inputs whose paths start with Prefix.
type PersonalFolder struct {
	Name   string
	Prefix string
}

// An Answer is a file that was matched to an input.
type Answer struct {
	Input int // an index into [Query.Inputs]
	Ref   tree.Ref
	// Name is what the student called it, if that is not the last part of Ref.
	Name  string
	Match Match
	// InOwnFolder says that it is in a plain folder, where only staff put files, and
	// not in a download.
	InOwnFolder bool
	Attempt     *lms.Attempt
	IsTyped     bool   // into a platform's form
	IsReceipt   bool   // as for [lms.Upload]
	Problem     string // why it cannot be read, if that is known already

	folder string // among the student's files
}

// OwnName returns what the student called the file.
func (a Answer) OwnName() string { return cmp.Or(a.Name, layout.Base(a.Ref.String())) }

// An Origin says where a file came from, which decides what can replace it.
type Origin struct {
	InOwnFolder bool
	Attempt     int64 // its order; 0 if that is not known
}

// Origin returns where the file came from.
func (a Answer) Origin() Origin {
	if a.Attempt == nil {
		return Origin{InOwnFolder: a.InOwnFolder}
	}
	return Origin{Attempt: a.Attempt.Order}
}

// Replaces reports whether a file from o is known to replace one from other. A file in
// the student's own folder replaces a download's, and a later attempt an earlier one.
func (o Origin) Replaces(other Origin) bool {
	if o.InOwnFolder != other.InOwnFolder {
		return o.InOwnFolder
	}
	return other.Attempt != 0 && other.Attempt < o.Attempt
}

// Compare sorts the origin that replaces the other first.
func (o Origin) Compare(other Origin) int {
	switch {
	case o.InOwnFolder == other.InOwnFolder:
		return cmp.Compare(other.Attempt, o.Attempt)
	case o.InOwnFolder:
		return -1
	}
	return 1
}

// Read scans the submissions, and ties them to the inputs and to the rosters.
func (l *Listing) Read(ctx context.Context, q Query) (Class, error) {
	s := newScanner(l, q)
	err := s.scanRoot(ctx)
	if err != nil {
		return Class{}, err
	}
	submissions := s.sortedSubmissions()
	downloads := listDownloads(submissions)
	submissions = s.dropWrappers(submissions, downloads)
	s.undoGuessesIntoOtherDownloads(submissions)
	s.checkLayout(submissions, downloads)
	err = s.inspectStrays(ctx, append(submissions, s.loose))
	if err != nil {
		return Class{}, err
	}

	class := s.assemble(submissions)
	class.HasDownloads = len(downloads) > 0
	unclear := slices.IndexFunc(submissions, func(sub *submission) bool { return sub.scope.isUnclear })
	if unclear >= 0 {
		class.UnclearDownload = submissions[unclear].folderStoredAt
	}
	class.Downloads = slices.DeleteFunc(downloads, func(d gradebook.Download) bool { return !q.isInRun(d.Answers) })
	return class, nil
}

// IsExpected reports whether a roster expects a row's student to answer an input. It does
// not if they joined after its assignment, or left before it.
func (c *Class) IsExpected(row int, input string) bool {
	for i, a := range c.Assignments {
		if a.Folder == layout.TopFolder(input) && c.Students[row].Returns[i] == (Return{}) {
			return false
		}
	}
	return !c.Students[row].OffRoster
}

// isInRun reports whether an input under prefix may be one that is being graded.
func (q Query) isInRun(prefix string) bool {
	return strings.HasPrefix(prefix, q.Prefix) || strings.HasPrefix(q.Prefix, prefix)
}
