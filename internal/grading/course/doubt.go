package course

import (
	"slices"
	"strings"

	"example.com/tempter/internal/grading/gradebook"
)

// A Doubt is unresolved work: a file that could not be read or matched, or a submission
// whose owner is not known. It withholds every mark that it could change.
type Doubt struct {
	Note   gradebook.Note
	Unused gradebook.UnusedFile // what to tell its student, if it is one file
	// IsAlwaysNoted says that it needs attention even if it can change no grade.
	IsAlwaysNoted bool

	Rows  []int // the students who may own it
	IsOwn bool  // it is certainly the one row's
	// Anybody says that it may also be the missing work of any student who has no
	// submission in Download.
	Anybody  bool
	Download string

	Prefixes []string // of the inputs that it may answer
	From     Origin
	// Affects says which of the rows' grades it could change. AffectsIfLater applies
	// instead to a graded file that it would replace.
	Affects        Effect
	AffectsIfLater Effect
}

// An Effect says which grades a doubt could change. Each includes the one before.
type Effect int8

// The effects.
const (
	MissingPoints Effect = iota // MISSING
	LostPoints                  // WA too
	AllPoints                   // AC too
)

func (d *Doubt) covers(input string) bool {
	return slices.ContainsFunc(d.Prefixes, func(prefix string) bool { return strings.HasPrefix(input, prefix) })
}

// couldChange reports whether resolving the doubt could change one of its rows' grades.
// from is the origin of the graded file.
func (d *Doubt) couldChange(g *gradebook.Grade, from Origin) bool {
	effect := d.Affects
	switch {
	case from.Replaces(d.From):
		effect = MissingPoints
	case d.From.Replaces(from):
		effect = d.AffectsIfLater
	}
	switch {
	case !d.covers(g.Input):
		return false
	case g.Verdict == gradebook.Missing && g.File == "":
		return true
	case g.Verdict == gradebook.WA:
		return effect >= LostPoints
	}
	// A MISSING grade with a file has a doubt of its own, which affects all points.
	return effect == AllPoints && (g.Verdict == gradebook.AC || g.Verdict == gradebook.Missing)
}
