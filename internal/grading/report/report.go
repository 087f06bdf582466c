// Package report writes the files of a grading run, for programs, spreadsheets and
// people, and compares the run with the previous one.
//
// A run starts with [NewHeader], and ends with [Report.Publish].
package report

import (
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
)

// A Report is a gradebook, with what else its files and its announcement need.
type Report struct {
	gradebook.Gradebook
	// Class and Origins are the evidence for [course.Reconcile].
	Class   course.Class      `json:"-"`
	Origins [][]course.Origin `json:"-"`

	sheets      []*course.Sheet // one for each import file
	otherRuns   []string        // those over other prefixes, since the previous one
	hasNewNotes bool            // since the previous report
}
