// Package course finds out who handed in what: it reads submissions/, in plain
// folders or as a platform's download, and matches each file to an input.
//
// One rule governs it. A guess is always shown, an exact name always beats a
// guessed one, and two people are never merged.
package course

import (
	"context"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course/roster"
	"example.com/tempter/internal/grading/gradebook"
)

// A Class is all that was handed in.
type Class struct {
	Students  []Student // by name
	Downloads []gradebook.Download
	Notes     []gradebook.Note
}

// A Student is one row of the gradebook.
type Student struct {
	Name string `json:"name"`
	gradebook.Identity
	Strays []Stray `json:"strays,omitempty"`
	// Others names a few files that are no answers, such as sources.
	Others []string `json:"others,omitempty"`
	// OutOfReach says that we could not list all of the student's files.
	OutOfReach bool `json:"out_of_reach,omitempty"`

	// OwnFolders are those that may hold their personal inputs, the likeliest first.
	OwnFolders []string `json:"-"`
	HandIns    []HandIn `json:"-"` // by input, and for each the one that counts first
}

// A HandIn is a file that may answer an input.
type HandIn struct {
	Input     int      `json:"-"` // an index into [Query.Inputs]
	Ref       tree.Ref `json:"ref"`
	Match     Match    `json:"match,omitempty"`
	Attempt   *Attempt `json:"attempt,omitempty"`
	IsTyped   bool     `json:"typed,omitempty"`   // into a platform's form, and saved as HTML
	IsReceipt bool     `json:"receipt,omitempty"` // with any typed text among its fields
	Problem   string   `json:"problem,omitempty"` // why it cannot be read, if that is known already

	folder string // among the student's files
}

// An Attempt is one upload to a platform.
type Attempt struct {
	Order int64  `json:"order,omitempty"` // later ones are greater; 0 if the download does not tell
	Label string `json:"label,omitempty"`
	Late  bool   `json:"late,omitempty"`
}

// A Stray is a file that answers no input, but may have been meant to.
type Stray struct {
	Kind    gradebook.Kind `json:"kind"`
	File    string         `json:"file,omitempty"`
	Message string         `json:"message"`
	Count   int            `json:"count,omitempty"`  // if it stands for that many, past those listed
	Within  string         `json:"within,omitempty"` // the folder of the inputs that it may be for
	Always  bool           `json:"always,omitempty"` // it needs attention even if no answer is lacking

	order int64 // of its attempt, if it is an archive that cannot be read
}

// A Root says what stands for submissions/.
type Root struct {
	Name      string // of a local folder or archive that was given in its place
	IsArchive bool
}

// A Query says what to match the submissions to.
type Query struct {
	Root   Root
	Inputs []string       // their paths
	Roster *roster.Roster // if there is one
	Prefix string         // of the inputs that are being graded
}

// Read lists the submissions, and matches them to the inputs and to the roster.
func Read(ctx context.Context, t *tree.Tree, q Query) (Class, error) {
	t.ExpectedNames = strings.Join(q.Inputs, "")
	if q.Roster != nil {
		var names []string
		for _, p := range q.Roster.People {
			names = append(names, p.Name)
		}
		t.ExpectedNames += strings.Join(names, "")
	}
	s := &scanner{Query: q, tree: t, index: newIndex(q.Inputs), sheets: map[sheetKey]*sheet{}, guessedIn: map[string]string{}}
	var err error
	if q.Root.IsArchive {
		err = s.scanRootArchive(ctx)
	} else {
		var folder *tree.Folder
		folder, err = t.List(ctx, layout.Submissions)
		if err == nil {
			err = s.scan(ctx, folder, folder.Entries, level{classes: []string{""}, mayAddClasses: true})
		}
	}
	if err != nil {
		return Class{}, err
	}
	return s.finish(), nil
}
