package report

import (
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
)

// findNeverMarked finds the assignments for which a student is known never to have had a
// mark. before is nil in a first run, and was is nil for a new student.
func (r *Report) findNeverMarked(student *gradebook.Student, before *previousReport, was *previousStudent) {
	for i, a := range r.Assignments {
		student.Results[i].NeverMarked = len(r.history.others) == 0 && (was == nil || before.neverMarked(was, a.Name))
	}
}

func (p *previousReport) neverMarked(student *previousStudent, assignment string) bool {
	i := slices.IndexFunc(p.Assignments, func(a gradebook.Assignment) bool { return a.Name == assignment })
	if i < 0 || i >= len(student.Results) { // it is new, or an earlier release wrote the report
		return !slices.ContainsFunc(student.Grades, func(g previousGrade) bool { return layout.TopFolder(g.Input) == assignment+"/" })
	}
	result := student.Results[i]
	return result.NeverMarked && (result.Mark == nil || result.Mark.State == gradebook.MarkWithheld)
}
