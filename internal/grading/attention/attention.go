// Package attention holds the notes in which grading asks for a person's decision.
package attention

import (
	"cmp"
	"slices"
)

// A Kind sorts what needs attention.
type Kind string

// The kinds of note.
const (
	Incomplete Kind = "incomplete"
	Class      Kind = "class" // the class as a whole may have been misread
	JudgeError Kind = "judge-error"
	Unreadable Kind = "unreadable"
	Copied     Kind = "copied" // another student's answers were handed in
	Conflict   Kind = "conflict"
	Unmatched  Kind = "unmatched"
	Warning    Kind = "warning"
)

// kinds lists them, the gravest first.
var kinds = []Kind{Incomplete, Class, JudgeError, Unreadable, Copied, Conflict, Unmatched, Warning}

// A Note is something that needs a person's attention. Its JSON is part of report.json.
type Note struct {
	Kind    Kind   `json:"kind"`
	Student string `json:"student,omitempty"`
	Input   string `json:"input,omitempty"` // the student's grade that it bears on
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
	Count   int    `json:"count,omitempty"` // if it stands for that many, which are not listed
}

// Sort puts the gravest first, in an order that does not depend on how they were found.
func Sort(notes []Note) {
	slices.SortFunc(notes, func(a, b Note) int {
		return cmp.Or(
			slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind),
			cmp.Compare(a.Student, b.Student),
			cmp.Compare(a.Count, b.Count),
			cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Input, b.Input),
			cmp.Compare(a.Message, b.Message),
		)
	})
}

// Count returns how many things need attention, those not listed included.
func Count(notes []Note) (n int) {
	for _, note := range notes {
		n += max(note.Count, 1)
	}
	return n
}
