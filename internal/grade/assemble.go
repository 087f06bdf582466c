package grade

import (
	"cmp"
	"slices"

	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/report"
)

// A Gap is work that never finished.
type Gap struct {
	Message string
	Columns []int
}

// Assemble makes the report, but for its changes. With any gap it is incomplete.
func Assemble(h report.Header, roster Roster, results []Result, gaps []Gap) *report.Report {
	r := &report.Report{
		Header: h, Complete: len(gaps) == 0, Attention: append([]report.Note{}, roster.Notes...),
		Inputs: make([]report.Input, len(roster.Inputs)), Students: make([]report.Student, len(roster.Students)),
	}
	for row, name := range roster.Students {
		r.Students[row] = report.Student{Name: name, Grades: make([]report.Grade, len(roster.Inputs))}
	}
	for _, result := range results {
		r.Attention = append(r.Attention, result.Notes...)
		for i := range result.Columns {
			addColumn(r, &result.Columns[i])
		}
	}
	for _, gap := range gaps {
		if len(gap.Columns) == 0 {
			r.Attention = append(r.Attention, report.Note{Kind: report.Incomplete, Message: gap.Message})
		}
		for _, column := range gap.Columns {
			r.Inputs[column] = report.Input{Path: roster.Inputs[column], Verdict: report.Ungraded, Problem: gap.Message}
		}
	}
	score(r)
	slices.SortStableFunc(r.Attention, func(a, b report.Note) int {
		return cmp.Or(slices.Index(report.Kinds, a.Kind)-slices.Index(report.Kinds, b.Kind), cmp.Compare(a.Student, b.Student), cmp.Compare(a.Path, b.Path))
	})
	return r
}

// addColumn adds one shard's part of a column.
func addColumn(r *report.Report, c *Column) {
	input := &r.Inputs[c.Column]
	switch {
	case input.Path == "":
		*input = c.Input
		for _, warning := range c.Warnings {
			r.Attention = append(r.Attention, report.Note{Kind: report.Warning, Path: input.Path, Message: warning})
		}
	case input.Version != c.Input.Version || input.Verdict != c.Input.Verdict:
		input.Verdict, input.Problem = report.JE, "the input or its official answers changed during the run; run it again"
	default:
		input.Wrong = append(input.Wrong, c.Input.Wrong...)
		slices.SortFunc(input.Wrong, func(a, b explain.Case) int { return a.Number - b.Number })
		input.Wrong = slices.CompactFunc(input.Wrong, func(a, b explain.Case) bool { return a.Number == b.Number })
	}
	for _, cell := range c.Cells {
		student := &r.Students[cell.Row]
		if student.Grades[c.Column] = cell.Grade; cell.Attention != "" {
			r.Attention = append(r.Attention, report.Note{Kind: cell.Attention, Student: student.Name, Path: cell.File.File, Message: cell.Note})
		}
	}
}

// score fills in the cells that no file did, and counts.
func score(r *report.Report) {
	r.Totals = report.Totals{
		Inputs: len(r.Inputs), Students: len(r.Students),
		Verdicts: map[report.Verdict]int{report.AC: 0, report.WA: 0, report.Missing: 0, report.JE: 0},
	}
	kinds := map[report.Verdict]report.Kind{report.JE: report.JudgeError, report.Ungraded: report.Incomplete}
	for _, input := range r.Inputs {
		if input.Verdict == "" {
			r.Totals.MaxScore++
		} else {
			r.Attention = append(r.Attention, report.Note{Kind: kinds[input.Verdict], Path: input.Path, Message: input.Problem})
		}
	}
	for row := range r.Students {
		student := &r.Students[row]
		for column := range student.Grades {
			g, input := &student.Grades[column], &r.Inputs[column]
			if input.Verdict != "" || g.Verdict == "" {
				*g = report.Grade{Verdict: cmp.Or(input.Verdict, report.Missing)}
			}
			if g.Input = input.Path; g.Verdict == report.AC {
				student.Score++
			}
			r.Totals.Verdicts[g.Verdict]++
		}
	}
}
