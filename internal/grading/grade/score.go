package grade

import (
	"cmp"
	"strings"

	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
)

// addScores adds up the verdicts, for the whole run and for each assignment.
func addScores(r *report.Report) {
	r.Totals = gradebook.Totals{
		Inputs:   len(r.Inputs),
		Students: len(r.Students),
		MaxScore: maxScore(r.Inputs),
		Verdicts: map[gradebook.Verdict]int{gradebook.AC: 0, gradebook.WA: 0, gradebook.Missing: 0, gradebook.JE: 0},
	}
	for row := range r.Students {
		student := &r.Students[row]
		student.Total = resultOf(student.Grades, r.Inputs, r.Partial).Total
		for _, g := range student.Grades {
			r.Totals.Verdicts[g.Verdict]++
		}
	}
	for _, a := range r.Class.Assignments {
		from, to := r.Columns(a.Folder)
		r.Assignments = append(r.Assignments, gradebook.Assignment{Name: strings.TrimSuffix(a.Folder, "/"), MaxScore: maxScore(r.Inputs[from:to])})
		for row := range r.Students {
			student := &r.Students[row]
			student.Results = append(student.Results, resultOf(student.Grades[from:to], r.Inputs[from:to], r.Partial))
		}
	}
}

func maxScore(inputs []gradebook.Input) (points int) {
	for _, input := range inputs {
		if input.Verdict == "" {
			points++
		}
	}
	return points
}

// resultOf adds up one student's grades for those inputs.
func resultOf(grades []gradebook.Grade, inputs []gradebook.Input, isPartial bool) (result gradebook.Result) {
	shares := 0.0
	for column, g := range grades {
		input := cmp.Or(g.Own, &inputs[column])
		if input.Verdict == "" && inputs[column].Verdict == "" {
			result.MaxScore++
		}
		if g.Verdict == gradebook.AC {
			result.Score++
		}
		if g.Verdict == gradebook.WA && input.Cases > 0 {
			shares += float64(*g.Right) / float64(input.Cases)
		}
	}
	if isPartial {
		result.PartialScore = new(float64(result.Score) + shares)
	}
	return result
}
