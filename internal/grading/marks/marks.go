// Package marks holds the rule that says where each mark goes. It is the table in
// docs/marks.md, as one pure function: [Decide].
//
// A right file proves itself. A lost point does not, and absence proves nothing. So a
// mark that is not proved goes into a file of its own, or into none. If a wrong mark is
// ever found, tighten one of the facts in [Work], and add no other check.
package marks

import "cmp"

// A State says which file has a student's mark.
type State string

// The states. The first four name a file, such as import.csv.
const (
	Import   State = "import"
	Regrade  State = "regrade"
	Check    State = "check"
	Missing  State = "missing"
	Withheld State = "withheld" // in no file, and the cell waits for a mark
	Kept     State = "kept"     // in no file, and the cell is left as it is
)

// InFiles lists the states that have a file.
var InFiles = []State{Import, Regrade, Check, Missing}

// File returns the name of the file for a state in [InFiles].
func (s State) File() string { return string(s) + ".csv" }

// An Assignment is what holds for all of its students.
type Assignment struct {
	IsClosed bool
	// Problem says that a shared input is JE or UNGRADED, or that no column can take the marks.
	Problem string
	// HasUnclaimed says that some work is nobody's, or may be a group's.
	HasUnclaimed bool
}

// Work is what one student handed in.
type Work struct {
	Doubt      string // why it is in doubt, if it is
	HasFiles   bool   // of any kind
	HasAnswers bool   // some file was graded
	// HardInput is an input on which they lose points, and that fewer than a third of
	// their download got right.
	HardInput string
}

// A Cell is what the export says about one student.
type Cell struct {
	Excused     string // "excused", "locked" or "not assigned"
	Mark        string // empty if there is none
	IsLower     bool   // than our score
	IsSubmitted bool
	IsAwaited   bool // the work was reopened, or given an extension
}

// The reasons that are always the same text.
const (
	NotDownloaded = "the export says that they submitted, but their work is not here"
	Unclaimed     = "they have no answers here, but some work is unclaimed or may be a group's"
	Awaited       = "their work was reopened, or they have an extension"
)

// Decide returns where a mark goes. The reason says why that is not import.csv or regrade.csv.
func Decide(a Assignment, w Work, c Cell) (_ State, reason string) {
	ifEmpty := func(state State, reason string) (State, string) {
		if c.Mark != "" {
			return Kept, "the gradebook has a mark, and " + reason
		}
		return state, reason
	}
	switch {
	case a.IsClosed:
		return Kept, "the assignment is closed"
	case c.Excused != "":
		return Kept, c.Excused
	case a.Problem != "" || w.Doubt != "":
		return ifEmpty(Withheld, cmp.Or(a.Problem, w.Doubt))
	case !w.HasAnswers:
		return ifEmpty(decideAbsence(a, w, c))
	case w.HardInput != "":
		return ifEmpty(Check, "fewer than a third of their download got "+w.HardInput+" right")
	case c.Mark == "":
		return Import, ""
	case c.IsLower:
		return Regrade, ""
	}
	return Kept, "the gradebook has a mark that is no lower"
}

// decideAbsence says whether a student who has no answers belongs in missing.csv.
func decideAbsence(a Assignment, w Work, c Cell) (_ State, reason string) {
	switch {
	case c.IsAwaited:
		return Kept, Awaited
	case c.IsSubmitted && w.HasFiles:
		return Kept, "they submitted no answers; enter their mark by hand"
	case c.IsSubmitted:
		return Withheld, NotDownloaded
	case a.HasUnclaimed:
		return Withheld, Unclaimed
	}
	return Missing, "they handed in no answers"
}
