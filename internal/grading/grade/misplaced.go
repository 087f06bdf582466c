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

// minTellingCases is the fewest cases whose answers a wrong file is unlikely to match by chance.
const minTellingCases = 8

// A misplacedFile is wrong where it is, but is right for an input of another assignment.
type misplacedFile struct {
	cell     *Cell
	input    string // that it was graded against
	rightFor string
}

// noteMisplaced withholds the marks that depend on work which was saved under the wrong
// assignment. File names cannot show that if two assignments use the same ones.
func noteMisplaced(r *report.Report, columns []*Column) {
	r.Class.WrongDownload = map[string]string{}
	byAssignment := findMisplaced(r, columns)
	for _, assignment := range slices.Sorted(maps.Keys(byAssignment)) {
		files := byAssignment[assignment]
		students := map[int]bool{}
		for _, file := range files {
			students[file.cell.Row] = true
		}
		if len(students) > max(1, countRightStudents(r, assignment)) {
			r.Class.WrongDownload[assignment] = layout.TopFolder(files[0].rightFor)
			continue
		}
		for _, file := range files {
			r.Class.Doubts = append(r.Class.Doubts, file.doubt(r.Students[file.cell.Row].Name))
		}
	}
}

// findMisplaced returns the misplaced files of each assignment.
func findMisplaced(r *report.Report, columns []*Column) map[string][]misplacedFile {
	const everyone = -1
	type answers struct {
		row    int
		digest string
	}
	inputs := map[answers]string{}
	for _, c := range columns {
		row := everyone
		if c.Owner != nil {
			row = c.Owner.Row
		}
		if c.Input.Cases >= minTellingCases {
			inputs[answers{row: row, digest: c.Digest}] = r.Inputs[c.Column].Path
		}
	}
	files := map[string][]misplacedFile{}
	for _, c := range columns {
		input := r.Inputs[c.Column].Path
		assignment := layout.TopFolder(input)
		for i, cell := range c.Cells {
			rightFor := cmp.Or(inputs[answers{row: cell.Row, digest: cell.Digest}], inputs[answers{row: everyone, digest: cell.Digest}])
			if cell.Verdict == gradebook.WA && rightFor != "" && layout.TopFolder(rightFor) != assignment {
				files[assignment] = append(files[assignment], misplacedFile{cell: &c.Cells[i], input: input, rightFor: rightFor})
			}
		}
	}
	return files
}

// countRightStudents counts those who have any right file in an assignment.
func countRightStudents(r *report.Report, assignment string) (count int) {
	isRight := func(g gradebook.Grade) bool {
		return g.Verdict == gradebook.AC && layout.TopFolder(g.Input) == assignment
	}
	for _, student := range r.Students {
		if slices.ContainsFunc(student.Grades, isRight) {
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
