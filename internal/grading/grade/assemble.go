package grade

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
)

// addCell puts one student's grade for a task into the report.
func (w *run) addCell(t *task, row int, o outcome) {
	r := w.report
	student := &r.Students[row]
	student.Grades[t.column] = o.Grade
	r.Origins[row][t.column] = o.origin
	t.cells = append(t.cells, gradedCell{Grade: &student.Grades[t.column], row: row, digest: o.wrong.Digest, sample: o.wrong.Sample})
	if o.FirstMiss != 0 {
		t.countMistakes(o.FirstMiss, o.wrong.Misses)
	}
	path := r.Inputs[t.column].Path
	note := gradebook.Note{Kind: o.attention, Student: student.Name, Input: path, Path: o.File, Message: o.Note}
	switch o.attention {
	case "":
	case gradebook.Incomplete:
		w.note(note)
	default:
		r.Class.Doubts = append(r.Class.Doubts, course.Doubt{
			Note:     note,
			Rows:     []int{row},
			IsOwn:    true,
			Prefixes: []string{path},
			From:     o.origin,
			Affects:  course.AllPoints,
		})
	}
}

// assemble adds the inputs to the report, and then what follows from all the grades together.
func (w *run) assemble() {
	r := w.report
	for _, t := range w.tasks {
		for _, warning := range t.warnings {
			w.note(gradebook.Note{Kind: gradebook.Warning, Path: t.Path, Message: warning})
		}
		if t.owner != everyone {
			addPersonalInput(r, t)
			continue
		}
		r.Inputs[t.column] = t.Input
		if t.Verdict != "" {
			w.note(gradebook.Note{Kind: kindOf(t.Verdict), Path: t.Path, Message: t.Problem})
		}
	}
	solved := slices.DeleteFunc(w.tasks, func(t *task) bool { return t.key == nil })
	noteCopies(r, solved)
	for row := range r.Students {
		markUncounted(r, row)
		fillEmptyCells(r, row, r.Class.Students[row].Inaccessible)
	}
	noteMisplaced(r, solved)
	r.Complete = !slices.ContainsFunc(r.Attention, func(note gradebook.Note) bool { return note.Kind == gradebook.Incomplete })
	addScores(r)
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
