package gradebook

import (
	"cmp"
	"slices"
)

// A Note is something that needs the staff's attention.
type Note struct {
	Kind    Kind   `json:"kind"`
	Student string `json:"student,omitempty"`
	// OtherStudent is the second student whom a Copied note is about.
	OtherStudent string `json:"other_student,omitempty"`
	Input        string `json:"input,omitempty"` // the input whose grade it affects
	Path         string `json:"path,omitempty"`
	Message      string `json:"message"`
	Count        int    `json:"count,omitempty"` // set if the note replaces that many, which are not listed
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
	Withheld   Kind = "withheld" // a student's mark is left out of the import file
	Warning    Kind = "warning"
)

var kindsBySeverity = []Kind{Incomplete, Class, JudgeError, Unreadable, Copied, Conflict, Unmatched, Withheld, Warning}

// SortNotes puts the most severe first. The order does not depend on the order in
// which they were found.
func SortNotes(notes []Note) {
	slices.SortFunc(notes, func(a, b Note) int {
		return cmp.Or(
			slices.Index(kindsBySeverity, a.Kind)-slices.Index(kindsBySeverity, b.Kind),
			cmp.Compare(a.Student, b.Student),
			cmp.Compare(a.Count, b.Count),
			cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Input, b.Input),
			cmp.Compare(a.Message, b.Message),
		)
	})
}

// CountNotes returns how many things need attention, including those not listed.
func CountNotes(notes []Note) (n int) {
	for _, note := range notes {
		n += max(note.Count, 1)
	}
	return n
}
