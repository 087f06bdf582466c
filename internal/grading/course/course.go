// Package course finds out who handed in what, and which marks are proved.
//
// Reading a download always involves guesses, so guessing and marking are kept apart:
//
//  1. Scan (scan.go) lists the files in submissions/, with what their names claim.
//  2. Match (match.go) ties each file to an input, or gives the reason why not.
//  3. Identify (identify.go) ties each claim to a person on the roster, or to nobody.
//  4. Reconcile (reconcile.go) decides which marks an import file may hold.
//
// A file that passes 2 and 3 cannot place becomes a [Doubt], and [Reconcile] withholds
// every mark that a doubt could change. So a failed guess costs a row in the import
// file, and never puts a wrong mark there.
//
// Start with [Read], which makes the first three passes. It matches each file as soon
// as it is scanned, so that a student's thousands of other files need not be held.
package course

import (
	"cmp"
	"context"
	"slices"
	"strings"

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
	Roster     *lms.Roster // nil if there is none
	// PersonalFolders are the students' folders that hold inputs under Prefix.
	PersonalFolders map[string]bool
}

// A Root describes a local folder or archive that replaces a folder of the course.
type Root struct {
	Name      string
	IsArchive bool
}

// A Class is everything that was handed in. Its JSON is among a run's working files.
type Class struct {
	Students  []Student            `json:"rows"` // sorted by name
	Doubts    []Doubt              `json:"doubts,omitempty"`
	Downloads []gradebook.Download `json:"downloads,omitempty"`
	Notes     []gradebook.Note     `json:"notes"`
	Roster    *lms.Roster          `json:"roster,omitempty"`
	// RosterProblem, if set, says why no mark may be imported with this roster.
	RosterProblem string `json:"roster_problem,omitempty"`
	// IsArchive says that an archive replaced submissions/, so staff cannot add to it.
	IsArchive bool `json:"is_archive,omitempty"`
}

// A Student is one row of the gradebook.
type Student struct {
	Name string `json:"name"`
	gradebook.Identity
	// Assignments are those for which the student handed in anything at all.
	Assignments []string `json:"assignments,omitempty"`
	// Downloads are those that have a submission of the student's.
	Downloads []string `json:"downloads,omitempty"`
	// HasListedID says that a download has work under the id that the roster lists for
	// this one assignment.
	HasListedID bool `json:"has_listed_id,omitempty"`
	// NonAnswers names a few files that are known to hold no answers, such as sources.
	NonAnswers []string `json:"non_answers,omitempty"`
	// IsInaccessible says that access to some of the student's files was denied.
	IsInaccessible bool `json:"is_inaccessible,omitempty"`
	// OwnFolder is a name that can mean only this student, for a folder that staff make.
	OwnFolder string `json:"own_folder,omitempty"`

	PersonalFolders []PersonalFolder `json:"-"` // the likeliest first
	Answers         []Answer         `json:"-"` // by input, and for each the one that counts first
}

// A PersonalFolder may hold a student's personal inputs whose paths start with Prefix.
type PersonalFolder struct {
	Name   string
	Prefix string
}

// An Answer is a file that was matched to an input.
type Answer struct {
	Input int      `json:"-"` // an index into [Query.Inputs]
	Ref   tree.Ref `json:"ref"`
	Match Match    `json:"match,omitempty"`
	// InOwnFolder says that it is in a plain folder, where only staff put files, and
	// not in a download.
	InOwnFolder bool         `json:"in_own_folder,omitempty"`
	Attempt     *lms.Attempt `json:"attempt,omitempty"`
	IsTyped     bool         `json:"typed,omitempty"`   // into a platform's form
	IsReceipt   bool         `json:"receipt,omitempty"` // as for [lms.Upload]
	Problem     string       `json:"problem,omitempty"` // why it cannot be read, if that is known already

	folder string // among the student's files
}

// An Origin says where a file came from, which decides what can replace it.
type Origin struct {
	InOwnFolder bool  `json:"in_own_folder,omitempty"`
	Attempt     int64 `json:"attempt,omitempty"` // its order; 0 if that is not known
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

// Read lists the submissions, and ties them to the inputs and to the roster.
func Read(ctx context.Context, t *tree.Tree, q Query) (Class, error) {
	s := newScanner(t, q)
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
	class.Downloads = slices.DeleteFunc(downloads, func(d gradebook.Download) bool { return !q.isInRun(d.Answers) })
	return class, nil
}

// isInRun reports whether an input under prefix may be one that is being graded.
func (q Query) isInRun(prefix string) bool {
	return strings.HasPrefix(prefix, q.Prefix) || strings.HasPrefix(q.Prefix, prefix)
}

// assignmentOf returns the top-level folder of a path among the inputs, or "".
func assignmentOf(path string) string { return path[:strings.IndexByte(path, '/')+1] }
