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

// A pair is two assignments, as folders.
type pair struct{ first, second string }

// studentsByPair holds a set of rows for each pair.
type studentsByPair map[pair]map[int]bool

func (s studentsByPair) add(p pair, row int) {
	if s[p] == nil {
		s[p] = map[int]bool{}
	}
	s[p][row] = true
}

func (s studentsByPair) sortedPairs() []pair {
	return slices.SortedFunc(maps.Keys(s), func(a, b pair) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.second, b.second))
	})
}

// findMixUps finds the assignments whose whole download seems to be another's. It returns
// both of each pair, since the other one may lack its work too.
func findMixUps(r *report.Report, columns []*task, files []wrongFile) map[string]course.MixUp {
	mixUps := map[string]course.MixUp{}
	add := func(p pair, format string, students int) {
		evidence := fmt.Sprintf(format, students, layout.Inputs+p.first, layout.Inputs+p.second)
		mixUps[p.first] = course.MixUp{Other: p.second, Evidence: evidence}
		mixUps[p.second] = course.MixUp{Other: p.first, Evidence: evidence}
	}
	fitting := groupByFit(r, files)
	for _, p := range fitting.sortedPairs() {
		inPlace := fitting[pair{first: p.first, second: p.first}]
		if len(fitting[p]) > len(inPlace) {
			add(p, "for %d of the students, the files for %s look like answers to %s", len(fitting[p]))
		}
	}
	repeating := groupByRepeat(r, columns)
	for _, p := range repeating.sortedPairs() {
		handedIn := min(countHandedIn(r, p.first), countHandedIn(r, p.second))
		if len(repeating[p]) > max(1, handedIn/2) {
			add(p, "%d students have the same answers for %s and for %s", len(repeating[p]))
		}
	}
	return mixUps
}

// groupByFit groups students by the assignment that a file of theirs is under, and the one
// that it fits.
func groupByFit(r *report.Report, files []wrongFile) studentsByPair {
	students := studentsByPair{}
	for _, file := range files {
		if file.fits != "" {
			students.add(pair{first: layout.TopFolder(file.input), second: layout.TopFolder(file.fits)}, file.cell.row)
		}
	}
	for row, student := range r.Students {
		for _, g := range student.Grades {
			if g.Verdict == gradebook.AC {
				assignment := layout.TopFolder(g.Input)
				students.add(pair{first: assignment, second: assignment}, row)
			}
		}
	}
	return students
}

// groupByRepeat finds the students who have the same answers in two assignments, wrong in
// at least one. All YES or all NO is a guess that anyone may make twice, and is left out.
func groupByRepeat(r *report.Report, columns []*task) studentsByPair {
	type rowAnswers struct {
		row    int
		digest string
	}
	wrongIn := map[rowAnswers]string{}
	for _, c := range columns {
		for _, cell := range c.cells {
			if cell.Verdict == gradebook.WA && !cell.sample.IsConstant() && c.Cases >= minTellingCases {
				wrongIn[rowAnswers{row: cell.row, digest: cell.digest}] = layout.TopFolder(r.Inputs[c.column].Path)
			}
		}
	}
	students := studentsByPair{}
	for _, c := range columns {
		assignment := layout.TopFolder(r.Inputs[c.column].Path)
		for _, cell := range c.cells {
			digest := cell.digest
			if cell.Verdict == gradebook.AC {
				digest = c.key.Digest()
			}
			other, isRepeated := wrongIn[rowAnswers{row: cell.row, digest: digest}]
			if isRepeated && other != assignment {
				students.add(pair{first: min(assignment, other), second: max(assignment, other)}, cell.row)
			}
		}
	}
	return students
}

// countHandedIn counts the students who have a graded file in an assignment.
func countHandedIn(r *report.Report, assignment string) (count int) {
	isGraded := func(g gradebook.Grade) bool {
		return (g.Verdict == gradebook.AC || g.Verdict == gradebook.WA) && layout.TopFolder(g.Input) == assignment
	}
	for _, student := range r.Students {
		if slices.ContainsFunc(student.Grades, isGraded) {
			count++
		}
	}
	return count
}
