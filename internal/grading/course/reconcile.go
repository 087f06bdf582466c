package course

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// Reconcile decides which marks an import file may hold, and records that in each
// student's Mark. It adds a note for each doubt that matters, and for each withheld
// mark. origins has the origin of each graded file, by row and column.
//
// It returns the roster's column for these scores, or nil if there is nothing to import.
func Reconcile(g *gradebook.Gradebook, class Class, origins [][]Origin) *lms.Column {
	r := reconciler{Gradebook: g, class: class, origins: origins, withheld: make([]string, len(g.Students)), cells: make([]*lms.Cell, len(g.Students))}
	var column *lms.Column
	if class.Roster != nil && g.Complete {
		column = class.Roster.Column(g.Title(), g.Totals.MaxScore)
		r.findCells(column)
	}
	r.applyDoubts()
	for row := range g.Students {
		r.noteNonAnswers(row)
	}
	if column == nil {
		return nil
	}
	problem := cmp.Or(class.RosterProblem, column.Problem, r.problemWithInputs())
	for row, cell := range r.cells {
		if cell != nil {
			r.decideMark(row, column, cmp.Or(problem, r.withheld[row], r.problemWithRow(row)))
		}
	}
	isWithheld := func(s gradebook.Student) bool { return s.Mark != nil && s.Mark.State == gradebook.MarkWithheld }
	if problem != "" && slices.ContainsFunc(g.Students, isWithheld) {
		r.note(gradebook.Note{Kind: gradebook.Class, Path: class.Roster.File, Message: "no mark can be imported: " + problem})
	}
	return column
}

type reconciler struct {
	*gradebook.Gradebook
	class   Class
	origins [][]Origin

	cells    []*lms.Cell // what the roster says of each row; nil for one that gets no mark
	withheld []string    // why a doubt withholds each row's mark, if one does
}

func (r *reconciler) note(n gradebook.Note) { r.Attention = append(r.Attention, n) }

func (r *reconciler) findCells(column *lms.Column) {
	byID := map[string]*lms.Cell{}
	for i, p := range r.class.Roster.People {
		byID[p.ID] = &column.Cells[i]
	}
	for row, student := range r.Students {
		r.cells[row] = byID[student.ID]
	}
}

// isDecided reports whether staff have dealt with a row on the platform.
func (r *reconciler) isDecided(row int) bool {
	return r.cells[row] != nil && (r.cells[row].Mark != "" || r.cells[row].Closed != "")
}

// applyDoubts finds the rows that each doubt could change. A doubt needs attention
// until staff have decided all of those.
func (r *reconciler) applyDoubts() {
	type reach struct{ download, prefixes string }
	rowsOfAnybody := map[reach][]int{} // an anonymous download has the same for each of its doubts
	for i := range r.class.Doubts {
		doubt := &r.class.Doubts[i]
		note := doubt.Note
		var affected []int
		for _, row := range doubt.Rows {
			grades := r.affectedGrades(doubt, row)
			if grades == nil {
				continue
			}
			affected = append(affected, row)
			r.withhold(row, doubt, grades[0])
			if doubt.IsOwn {
				note.Input = cmp.Or(note.Input, r.explainMissing(doubt, grades))
			}
		}
		if doubt.Anybody {
			key := reach{download: doubt.Download, prefixes: fmt.Sprintf("%q", doubt.Prefixes)}
			_, isKnown := rowsOfAnybody[key]
			if !isKnown {
				rowsOfAnybody[key] = r.withholdFromAnybody(*doubt)
			}
			affected = append(affected, rowsOfAnybody[key]...)
		}
		isOpen := slices.ContainsFunc(affected, func(row int) bool { return !r.isDecided(row) })
		if isOpen || affected == nil && doubt.IsAlwaysNoted {
			r.note(note)
		}
	}
}

func (r *reconciler) affectedGrades(doubt *Doubt, row int) (grades []*gradebook.Grade) {
	for column := range r.Students[row].Grades {
		g := &r.Students[row].Grades[column]
		if doubt.couldChange(g, r.origins[row][column]) {
			grades = append(grades, g)
		}
	}
	return grades
}

// withholdFromAnybody withholds the mark of everyone whose missing work the doubt may be.
func (r *reconciler) withholdFromAnybody(doubt Doubt) (affected []int) {
	doubt.Affects = MissingPoints
	doubt.AffectsIfLater = MissingPoints
	for row, student := range r.class.Students {
		if r.cells[row] == nil || slices.Contains(student.Downloads, doubt.Download) {
			continue
		}
		grades := r.affectedGrades(&doubt, row)
		if grades != nil {
			affected = append(affected, row)
			r.withhold(row, &doubt, grades[0])
		}
	}
	return affected
}

// withhold records the first doubt that could change one of a row's grades.
func (r *reconciler) withhold(row int, doubt *Doubt, g *gradebook.Grade) {
	if r.withheld[row] != "" {
		return
	}
	why := fmt.Sprintf("%q may be their work, and is unresolved", doubt.Note.Path)
	switch {
	case doubt.IsOwn && doubt.Note.Path == "":
		why = "they handed in too many files to go through"
	case doubt.IsOwn:
		why = fmt.Sprintf("their file %q is unresolved", doubt.Note.Path)
	}
	r.withheld[row] = why + "; " + r.howToAdd(row, g.Input)
	if doubt.From.InOwnFolder { // only a download's files can be replaced
		r.withheld[row] += ", and remove what is unresolved"
	}
}

// howToAdd tells staff where to put a student's answers to an input.
func (r *reconciler) howToAdd(row int, input string) string {
	assignment := assignmentOf(input)
	output, _ := layout.ResultPaths(input[len(assignment):])
	advice := "put their answers in " + layout.Submissions + assignment + r.class.Students[row].OwnFolder + "/" + output
	if r.class.IsArchive {
		advice += " (with the download beside it, not in --submissions)"
	}
	return advice
}

// explainMissing names a student's stray in the MISSING grades that it may be for. It
// returns the input, if there is only one.
func (r *reconciler) explainMissing(doubt *Doubt, grades []*gradebook.Grade) (input string) {
	for _, g := range grades {
		if g.Verdict == gradebook.Missing && g.Note == "" && doubt.Note.Path != "" {
			g.Note = fmt.Sprintf("handed in %s, which could not be taken as the answer", layout.Base(doubt.Note.Path))
		}
	}
	if len(grades) > 1 {
		return ""
	}
	return grades[0].Input
}

// noteNonAnswers marks a student who handed in only such files as sources and programs.
func (r *reconciler) noteNonAnswers(row int) {
	student := &r.Students[row]
	names := r.class.Students[row].NonAnswers
	hasFile := slices.ContainsFunc(student.Grades, func(g gradebook.Grade) bool { return g.File != "" })
	hasNote := slices.ContainsFunc(student.Grades, func(g gradebook.Grade) bool { return g.Note != "" })
	if hasFile || student.OffRoster || r.withheld[row] != "" || names == nil && !hasNote {
		return
	}
	for column := range student.Grades {
		g := &student.Grades[column]
		student.NoAnswers = student.NoAnswers || g.Verdict == gradebook.Missing
		if g.Verdict == gradebook.Missing && g.Note == "" && names != nil {
			g.Note = "handed in no answers, only files such as " + listSome(names)
		}
	}
}

// handedIn reports whether a student handed in anything at all for an assignment.
func (r *reconciler) handedIn(row int, assignment string) bool {
	isGraded := func(g gradebook.Grade) bool { return g.File != "" && assignmentOf(g.Input) == assignment }
	return slices.Contains(r.class.Students[row].Assignments, assignment) || slices.ContainsFunc(r.Students[row].Grades, isGraded)
}

// problemWithInputs says why nobody's score is a mark, if so.
func (r *reconciler) problemWithInputs() string {
	if r.Totals.MaxScore == 0 {
		return "no input can be graded; fix the judge errors"
	}
	checked := map[string]bool{}
	for _, input := range r.Inputs {
		assignment := assignmentOf(input.Path)
		if checked[assignment] || input.Verdict == gradebook.JE {
			continue
		}
		checked[assignment] = true
		hasWork := false
		for row := 0; row < len(r.Students) && !hasWork; row++ {
			hasWork = r.handedIn(row, assignment)
		}
		if !hasWork {
			return fmt.Sprintf("nothing was handed in for %s; add its download, or use a prefix to grade only another assignment", layout.Inputs+assignment)
		}
	}
	return ""
}

// problemWithRow says why a student's score is not a mark, although no file is in doubt.
func (r *reconciler) problemWithRow(row int) string {
	student := &r.Students[row]
	if student.Uncounted > 0 {
		return "their personal input is missing or bad; fix it"
	}
	isSubmitted := r.cells[row].IsSubmitted && !r.class.Students[row].HasListedID
	for _, g := range student.Grades {
		switch {
		case g.Removed:
			return fmt.Sprintf("their answers to %s were there in an earlier run; %s", g.Input, r.howToAdd(row, g.Input))
		case g.Verdict == gradebook.Missing && isSubmitted && !r.handedIn(row, assignmentOf(g.Input)):
			return "the roster says that they submitted, but their work is not here; download the submissions again"
		}
	}
	return ""
}

// decideMark puts a row in the import file, in the regrade file, or in neither.
// problem says why its score is not proved, if it is not.
func (r *reconciler) decideMark(row int, column *lms.Column, problem string) {
	student := &r.Students[row]
	cell := r.cells[row]
	mark := &gradebook.Mark{Existing: cell.Mark}
	student.Mark = mark
	student.InDoubt = problem != "" && cell.Closed == ""
	switch {
	case cell.Closed != "":
		mark.State = gradebook.MarkKept
		mark.Reason = cell.Closed
	case problem != "" && cell.Mark != "":
		mark.State = gradebook.MarkKept
		mark.Reason = problem
	case problem != "":
		mark.State = gradebook.MarkWithheld
		mark.Reason = problem
		r.note(gradebook.Note{Kind: gradebook.Withheld, Student: student.Name,
			Message: "the mark is withheld: " + problem + ". Or enter the mark by hand, and export the roster again"})
	default:
		mark.State = gradebook.MarkImported
		mark.Value = column.Mark(*cell, student.Score)
		if cell.Mark != "" && cell.Mark != mark.Value {
			mark.State = gradebook.MarkRegraded
		}
	}
}
