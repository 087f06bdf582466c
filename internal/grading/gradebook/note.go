package gradebook

import (
	"cmp"
	"slices"
)

// A Note is something that needs the staff's attention.
type Note struct {
	Kind       Kind   `json:"kind"`
	Assignment string `json:"assignment,omitempty"` // its name, if the note is about one
	Student    string `json:"student,omitempty"`
	// OtherStudent is the second student whom a Copied note is about.
	OtherStudent string `json:"other_student,omitempty"`
	Input        string `json:"input,omitempty"` // the input whose grade it affects
	Path         string `json:"path,omitempty"`
	Message      string `json:"message"`
}

// A Kind is the category of a note.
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
	Withheld   Kind = "withheld" // the export shows work that is not there
	Check      Kind = "check"    // some marks are in check.csv
	Warning    Kind = "warning"
)

var kindsBySeverity = []Kind{Incomplete, Class, JudgeError, Unreadable, Copied, Conflict, Unmatched, Withheld, Check, Warning}

// SortNotes puts the most severe first. The order does not depend on the order in
// which they were found.
func SortNotes(notes []Note) {
	slices.SortFunc(notes, func(a, b Note) int {
		return cmp.Or(
			slices.Index(kindsBySeverity, a.Kind)-slices.Index(kindsBySeverity, b.Kind),
			cmp.Compare(a.Student, b.Student),
			cmp.Compare(a.Assignment, b.Assignment),
			cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Input, b.Input),
			cmp.Compare(a.Message, b.Message),
		)
	})
}
