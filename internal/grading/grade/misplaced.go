package grade

import (
	"fmt"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
)

const (
	// minTellingCases is the fewest cases whose answers are unlikely to match by chance.
	minTellingCases = 8
	// A file fits an input if its [answers.Sample.Agreement] is above these. Another input
	// needs more, because there are many that it could match by chance.
	ownAgreement   = 2
	otherAgreement = 3
)

// A wrongFile is a WA, with the input that its answers seem to be for.
type wrongFile struct {
	cell    *gradedCell
	column  int
	input   string // that it was graded against
	fits    string // empty if it resembles the answers of no input
	isExact bool   // it is right for fits, which is in another assignment
}

// noteMisplaced withholds the marks that depend on work which was saved under the wrong
// assignment. File names cannot show that if two assignments use the same ones.
func noteMisplaced(r *report.Report, columns []*task) {
	files := fitWrongFiles(r, columns)
	mixUps := findMixUps(r, columns, files)
	for _, file := range files {
		mixUp, isMixedUp := mixUps[layout.TopFolder(file.input)]
		isCovered := isMixedUp && mixUp.Other == layout.TopFolder(file.fits)
		if file.isExact && !isCovered {
			r.Class.Doubts = append(r.Class.Doubts, file.doubt(r))
		}
	}
	r.Class.MixUps = mixUps
}

// fitWrongFiles compares each wrong file with the right answers of all its student's inputs.
func fitWrongFiles(r *report.Report, columns []*task) (files []wrongFile) {
	byRow := map[int][]*task{}
	for _, c := range columns {
		if c.Cases >= minTellingCases {
			byRow[c.owner] = append(byRow[c.owner], c)
		}
	}
	for _, c := range columns {
		for i := range c.cells {
			cell := &c.cells[i]
			if cell.Verdict == gradebook.WA && cell.sample.Len >= minTellingCases {
				files = append(files, fit(r, cell, c, byRow[cell.row], byRow[everyone]))
			}
		}
	}
	return files
}

// fit finds the input whose right answers are most like a wrong cell's. Its own wins a tie.
func fit(r *report.Report, cell *gradedCell, own *task, candidates ...[]*task) wrongFile {
	file := wrongFile{cell: cell, column: own.column, input: r.Inputs[own.column].Path}
	withOwn := cell.sample.Agreement(own.key.Sample())
	if withOwn > ownAgreement {
		file.fits = file.input
	}
	best := max(withOwn, otherAgreement)
	for _, columns := range candidates {
		for _, c := range columns {
			input := r.Inputs[c.column].Path
			if cell.digest == c.key.Digest() && layout.TopFolder(input) != layout.TopFolder(file.input) {
				file.fits = input
				file.isExact = true
				return file
			}
			agreement := cell.sample.Agreement(c.key.Sample())
			if agreement > best {
				best = agreement
				file.fits = input
			}
		}
	}
	return file
}

func (f wrongFile) doubt(r *report.Report) course.Doubt {
	message := fmt.Sprintf("this file has exactly the right answers to %s; check that it is under the right assignment. If it is, use a prefix to grade each assignment alone", layout.Inputs+f.fits)
	return course.Doubt{
		Note:     gradebook.Note{Kind: gradebook.Unmatched, Student: r.Students[f.cell.row].Name, Input: f.input, Path: f.cell.File, Message: message},
		Rows:     []int{f.cell.row},
		IsOwn:    true,
		Prefixes: []string{f.input, f.fits},
		// The attempt is left out, because one at another assignment does not replace it.
		From:           course.Origin{InOwnFolder: r.Origins[f.cell.row][f.column].InOwnFolder},
		Affects:        course.LostPoints,
		AffectsIfLater: course.LostPoints,
	}
}
