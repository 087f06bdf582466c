package grade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
)

// minTellingCases is the fewest cases whose answers are unlikely to match by chance.
const minTellingCases = 8

// rowAnswers identifies the answers in a file, or the right ones, of one student.
type rowAnswers struct {
	row    int
	digest string
}

// A misplacedFile is wrong where it is, but is right for an input of another assignment.
type misplacedFile struct {
	cell     *Cell
	input    string // that it was graded against
	rightFor string
}

// noteMisplaced withholds the marks that depend on work which was saved under the wrong
// assignment. File names cannot show that if two assignments use the same ones.
func noteMisplaced(r *report.Report, columns []*Column) {
	mixedUp := findRepeatedWork(r, columns)
	byAssignment := findMisplaced(r, columns)
	assignments := slices.Sorted(maps.Keys(byAssignment))
	for _, assignment := range assignments {
		files := byAssignment[assignment]
		students := map[int]bool{}
		for _, file := range files {
			students[file.cell.Row] = true
		}
		if len(students) > max(1, countStudents(r, assignment, gradebook.AC)) {
			other := layout.TopFolder(files[0].rightFor)
			mixedUp[assignment] = other
			mixedUp[other] = assignment
		}
	}
	for _, assignment := range assignments {
		for _, file := range byAssignment[assignment] {
			other, isMixedUp := mixedUp[assignment]
			if !isMixedUp || other != layout.TopFolder(file.rightFor) {
				r.Class.Doubts = append(r.Class.Doubts, file.doubt(r.Students[file.cell.Row].Name))
			}
		}
	}
	r.Class.MixedUpWith = mixedUp
}

// findMisplaced returns the misplaced files of each assignment.
func findMisplaced(r *report.Report, columns []*Column) map[string][]misplacedFile {
	const everyone = -1
	inputs := map[rowAnswers]string{}
	for _, c := range columns {
		row := everyone
		if c.Owner != nil {
			row = c.Owner.Row
		}
		if c.Input.Cases >= minTellingCases {
			inputs[rowAnswers{row: row, digest: c.Digest}] = r.Inputs[c.Column].Path
		}
	}
	files := map[string][]misplacedFile{}
	for _, c := range columns {
		input := r.Inputs[c.Column].Path
		assignment := layout.TopFolder(input)
		for i, cell := range c.Cells {
			rightFor := cmp.Or(inputs[rowAnswers{row: cell.Row, digest: cell.Digest}], inputs[rowAnswers{row: everyone, digest: cell.Digest}])
			if cell.Verdict == gradebook.WA && rightFor != "" && layout.TopFolder(rightFor) != assignment {
				files[assignment] = append(files[assignment], misplacedFile{cell: &c.Cells[i], input: input, rightFor: rightFor})
			}
		}
	}
	return files
}

// findRepeatedWork pairs two assignments if most students have the same answers in both,
// and those are wrong in at least one.
func findRepeatedWork(r *report.Report, columns []*Column) map[string]string {
	wrongIn := map[rowAnswers]string{}
	for _, c := range columns {
		for _, cell := range c.Cells {
			if cell.Verdict == gradebook.WA && cell.Format != gradebook.EmptyFile && c.Input.Cases >= minTellingCases {
				wrongIn[rowAnswers{row: cell.Row, digest: cell.Digest}] = layout.TopFolder(r.Inputs[c.Column].Path)
			}
		}
	}
	type pair struct{ first, second string }
	students := map[pair]map[int]bool{}
	var pairs []pair
	for _, c := range columns {
		assignment := layout.TopFolder(r.Inputs[c.Column].Path)
		for _, cell := range c.Cells {
			digest := cell.Digest
			if cell.Verdict == gradebook.AC {
				digest = c.Digest
			}
			other, isRepeated := wrongIn[rowAnswers{row: cell.Row, digest: digest}]
			if digest == "" || !isRepeated || other == assignment {
				continue
			}
			p := pair{first: min(assignment, other), second: max(assignment, other)}
			if students[p] == nil {
				students[p] = map[int]bool{}
				pairs = append(pairs, p)
			}
			students[p][cell.Row] = true
		}
	}
	mixedUp := map[string]string{}
	for _, p := range pairs {
		handedIn := min(countStudents(r, p.first, gradebook.AC, gradebook.WA), countStudents(r, p.second, gradebook.AC, gradebook.WA))
		if len(students[p]) > max(1, handedIn/2) {
			mixedUp[p.first] = p.second
			mixedUp[p.second] = p.first
		}
	}
	return mixedUp
}

// countStudents counts those who have any of the verdicts in an assignment.
func countStudents(r *report.Report, assignment string, verdicts ...gradebook.Verdict) (count int) {
	hasVerdict := func(g gradebook.Grade) bool {
		return slices.Contains(verdicts, g.Verdict) && layout.TopFolder(g.Input) == assignment
	}
	for _, student := range r.Students {
		if slices.ContainsFunc(student.Grades, hasVerdict) {
			count++
		}
	}
	return count
}

func (f misplacedFile) doubt(student string) course.Doubt {
	message := fmt.Sprintf("this file has exactly the right answers to %s; check that it is under the right assignment", layout.Inputs+f.rightFor)
	return course.Doubt{
		Note:           gradebook.Note{Kind: gradebook.Unmatched, Student: student, Input: f.input, Path: f.cell.File, Message: message},
		Rows:           []int{f.cell.Row},
		IsOwn:          true,
		Prefixes:       []string{f.input, f.rightFor},
		From:           f.cell.Origin,
		Affects:        course.LostPoints,
		AffectsIfLater: course.LostPoints,
	}
}
