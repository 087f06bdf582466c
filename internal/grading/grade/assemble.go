package grade

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
)

// A Gap is work that never finished.
type Gap struct {
	Message string
	Columns []int
}

// Assemble joins the results of the shards into a report that is ready to publish.
// Any gap makes it incomplete.
func Assemble(h gradebook.Header, frame Frame, shards []Graded, gaps []Gap) *report.Report {
	r := &report.Report{Class: frame.Class, Origins: make([][]course.Origin, len(frame.Students))}
	r.Class.Doubts = slices.Clone(frame.Doubts)
	r.Gradebook = gradebook.Gradebook{
		Header:    h,
		Attention: append([]gradebook.Note{}, frame.Notes...),
		Downloads: frame.Downloads,
		Inputs:    make([]gradebook.Input, len(frame.Inputs)),
		Students:  make([]gradebook.Student, len(frame.Students)),
	}
	for row, student := range frame.Students {
		r.Students[row] = gradebook.Student{Name: student.Name, Identity: student.Identity, Grades: make([]gradebook.Grade, len(frame.Inputs))}
		r.Origins[row] = make([]course.Origin, len(frame.Inputs))
	}
	for _, column := range frame.Personal {
		r.Inputs[column] = gradebook.Input{Path: frame.Inputs[column], Personal: true}
	}
	var shared, personal []*Column
	for _, graded := range shards {
		r.Attention = append(r.Attention, graded.Notes...)
		for i := range graded.Columns {
			c := &graded.Columns[i]
			if c.Owner == nil {
				shared = append(shared, c)
			} else {
				personal = append(personal, c)
			}
		}
	}
	for _, c := range shared {
		addInput(r, c)
	}
	addGaps(r, frame, gaps)
	for _, c := range shared {
		addCells(r, c)
	}
	for _, c := range personal {
		addCells(r, c)
		addPersonalInput(r, c)
	}
	noteCopies(r, personal)
	for row := range r.Students {
		markUncounted(r, row)
		fillEmptyCells(r, row, frame.Students[row].Inaccessible)
	}
	noteMisplaced(r, slices.Concat(shared, personal))
	finishInputs(r)
	r.Complete = !slices.ContainsFunc(r.Attention, func(note gradebook.Note) bool { return note.Kind == gradebook.Incomplete })
	addScores(r)
	return r
}

// addInput adds what one shard found out about an input.
func addInput(r *report.Report, c *Column) {
	input := &r.Inputs[c.Column]
	switch {
	case input.Path == "":
		*input = c.Input
		for _, warning := range c.Warnings {
			r.Attention = append(r.Attention, gradebook.Note{Kind: gradebook.Warning, Path: input.Path, Message: warning})
		}
	case input.Verdict == gradebook.Ungraded:
	case c.Input.Verdict == gradebook.Ungraded:
		*input = c.Input
	case input.Version != c.Input.Version:
		input.Verdict = gradebook.Ungraded
		input.Problem = "the input changed during the run; run it again"
	case input.Verdict == "": // the first shard to have an input is the one that checks its official answers
		input.Missed = slices.Concat(input.Missed, c.Input.Missed)
		input.Wrong = slices.Concat(input.Wrong, c.Input.Wrong)
		slices.SortFunc(input.Wrong, func(a, b explain.Case) int { return a.Number - b.Number })
		input.Wrong = slices.CompactFunc(input.Wrong, func(a, b explain.Case) bool { return a.Number == b.Number })
	}
}

func addGaps(r *report.Report, frame Frame, gaps []Gap) {
	for _, gap := range gaps {
		if len(gap.Columns) == 0 {
			r.Attention = append(r.Attention, gradebook.Note{Kind: gradebook.Incomplete, Message: gap.Message})
		}
		for _, column := range gap.Columns {
			r.Inputs[column] = gradebook.Input{Path: frame.Inputs[column], Verdict: gradebook.Ungraded, Problem: gap.Message}
		}
	}
}

func addCells(r *report.Report, c *Column) {
	input := &r.Inputs[c.Column]
	if input.Verdict != "" {
		return
	}
	for _, cell := range c.Cells {
		student := &r.Students[cell.Row]
		student.Grades[c.Column] = cell.Grade
		r.Origins[cell.Row][c.Column] = cell.Origin
		note := gradebook.Note{Kind: cell.Attention, Student: student.Name, Input: input.Path, Path: cell.File, Message: cell.Note}
		switch cell.Attention {
		case "":
		case gradebook.Incomplete:
			r.Attention = append(r.Attention, note)
		default:
			r.Class.Doubts = append(r.Class.Doubts, course.Doubt{
				Note:     note,
				Rows:     []int{cell.Row},
				IsOwn:    true,
				Prefixes: []string{input.Path},
				From:     cell.Origin,
				Affects:  course.AllPoints,
			})
		}
	}
}

// fillEmptyCells gives a verdict to the cells that have no graded file.
func fillEmptyCells(r *report.Report, row int, inaccessible []string) {
	for column, input := range r.Inputs {
		g := &r.Students[row].Grades[column]
		g.Input = input.Path
		g.Verdict = cmp.Or(input.Verdict, g.Verdict, gradebook.Missing)
		isUnder := func(prefix string) bool { return strings.HasPrefix(input.Path, prefix) }
		if g.Verdict == gradebook.Missing && slices.ContainsFunc(inaccessible, isUnder) {
			g.Verdict = gradebook.Ungraded
		}
	}
}

// kindOf returns the kind of note for an input that is JE or ungraded.
func kindOf(verdict gradebook.Verdict) gradebook.Kind {
	if verdict == gradebook.JE {
		return gradebook.JudgeError
	}
	return gradebook.Incomplete
}

func finishInputs(r *report.Report) {
	for column, input := range r.Inputs {
		r.Inputs[column].Missed = rankMisses(input.Missed)
		if input.Verdict != "" {
			r.Attention = append(r.Attention, gradebook.Note{Kind: kindOf(input.Verdict), Path: input.Path, Message: input.Problem})
		}
	}
}
