package course

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// A Sheet is the marks of one assignment, or of the whole run, for one roster.
type Sheet struct {
	Folder string // the assignment's; "" for the whole run
	Roster *lms.Roster
	Column *lms.Column
	// Exports are Roster, and every other roster that may hold existing marks for this work.
	Exports []*lms.Roster
	Marks   []*gradebook.Mark // for each of the roster's people
	// IsSecondary says that staff will import the same work from another sheet, so that
	// this one's withheld marks need no attention.
	IsSecondary bool
	// IsRepeat says that the whole run is one assignment, whose own sheet has the same marks.
	IsRepeat bool

	assignment int    // an index into the gradebook's; -1 for the whole run
	problem    string // why no mark can be imported
	maxScore   int
	// rosters are the indexes of those that may hold existing marks, with this sheet's
	// first, and columns are where each has them.
	rosters []int
	columns []*lms.Column
}

func (r *reconciler) newSheet(folder, title string, maxScore int, rosters []int, problem string) *Sheet {
	s := &Sheet{Folder: folder, Roster: r.class.Rosters[rosters[0]], assignment: -1, maxScore: maxScore}
	for _, roster := range rosters {
		column := r.class.Rosters[roster].Column(title, maxScore)
		if s.columns == nil || column.Exists() {
			s.Exports = append(s.Exports, r.class.Rosters[roster])
			s.rosters = append(s.rosters, roster)
			s.columns = append(s.columns, column)
		}
	}
	s.Column = s.columns[0]
	s.Marks = make([]*gradebook.Mark, len(s.Roster.People))
	s.problem = cmp.Or(problem, s.Column.Problem, r.problemWithInputs(folder, maxScore))
	return s
}

// makeSheets makes one for each assignment that is complete and has work and a roster, and
// one for the whole run if that is complete and has a roster.
func (r *reconciler) makeSheets() (sheets []*Sheet) {
	isOneAssignment := len(r.class.Assignments) == 1 && !r.hasInputsOutsideAssignments()
	for i, a := range r.class.Assignments {
		title := lastName(a.Folder)
		if isOneAssignment && r.class.TitleProblem == "" {
			title = cmp.Or(r.Assignment, title)
		}
		hasFiles := false
		switch {
		case !r.isComplete(a):
			r.Assignments[i].Note = "not all of its work could be graded"
		case !r.hasWork[a.Folder]:
			r.Assignments[i].Note = "nothing has been handed in"
			r.noteForgottenDownload(a, title)
		case a.NoImport != "":
			r.Assignments[i].Note = "it has no import file: " + a.NoImport
			hasFiles = true
		default:
			hasFiles = true
		}
		r.hasFiles = append(r.hasFiles, hasFiles)
		if hasFiles && a.Rosters != nil {
			s := r.newSheet(a.Folder, title, r.Assignments[i].MaxScore, a.Rosters, a.Problem)
			s.assignment = i
			sheets = append(sheets, s)
		}
	}
	if !r.Complete || len(r.class.Rosters) == 0 || r.class.Rosters[mainRoster] == nil {
		return sheets
	}

	rosters := []int{mainRoster}
	if isOneAssignment && len(sheets) == 1 && slices.Contains(sheets[0].rosters, mainRoster) {
		rosters = append(rosters, slices.DeleteFunc(slices.Clone(r.class.Assignments[0].Rosters), func(roster int) bool { return roster == mainRoster })...)
	}
	whole := r.newSheet("", r.Title(), r.Totals.MaxScore, rosters, cmp.Or(r.class.TitleProblem, r.class.RosterProblem))
	if isOneAssignment && len(sheets) == 1 {
		isSameFile := sheets[0].Roster == whole.Roster && (whole.Column.Exists() || !sheets[0].Column.Exists())
		sheets[0].IsSecondary = isSameFile
		whole.IsSecondary = !isSameFile
		whole.IsRepeat = isSameFile
		return append(sheets, whole)
	}
	// Staff want the sum of all assignments if they have named it, or have a column for it.
	isSumWanted := whole.Roster.Platform != lms.Moodle && (r.Assignment != "" || whole.Column.Exists())
	whole.IsSecondary = len(sheets) > 0 && !isSumWanted && !r.hasInputsOutsideAssignments()
	for _, s := range sheets {
		s.IsSecondary = !whole.IsSecondary && !s.Column.Exists()
	}
	return append(sheets, whole)
}

func (r *reconciler) hasInputsOutsideAssignments() bool {
	return slices.ContainsFunc(r.Inputs, func(input gradebook.Input) bool {
		return !slices.ContainsFunc(r.class.Assignments, func(a Assignment) bool { return a.Folder == layout.TopFolder(input.Path) })
	})
}

// isComplete reports whether all the work for an assignment could be read and graded.
func (r *reconciler) isComplete(a Assignment) bool {
	if r.Complete {
		return true
	}
	overlaps := func(prefix string) bool {
		return strings.HasPrefix(a.Folder, prefix) || strings.HasPrefix(prefix, a.Folder)
	}
	isUngraded := func(g gradebook.Grade) bool {
		return g.Verdict == gradebook.Ungraded && strings.HasPrefix(g.Input, a.Folder)
	}
	hasUngraded := func(s gradebook.Student) bool { return slices.ContainsFunc(s.Grades, isUngraded) }
	return !slices.ContainsFunc(r.class.Inaccessible, overlaps) && !slices.ContainsFunc(r.Students, hasUngraded)
}

// lists reports whether a sheet has a row for a student.
func (s *Sheet) lists(student *Student) bool { return student.Entries[s.rosters[0]].IsListed }

// MarkOf returns a student's mark, or nil if the sheet does not list them.
func (s *Sheet) MarkOf(student *Student) *gradebook.Mark {
	if !s.lists(student) {
		return nil
	}
	return s.Marks[student.Entries[s.rosters[0]].Index]
}

// cells yields what each roster says about a student's work, and the column that says it.
func (s *Sheet) cells(student *Student) iter.Seq2[lms.Cell, *lms.Column] {
	return func(yield func(lms.Cell, *lms.Column) bool) {
		for i, roster := range s.rosters {
			entry := student.Entries[roster]
			if entry.IsListed && !yield(s.columns[i].Cells[entry.Index], s.columns[i]) {
				return
			}
		}
	}
}

// cell merges a student's cells. A mark in any roster counts as existing.
func (s *Sheet) cell(student *Student) (merged lms.Cell) {
	for cell := range s.cells(student) {
		merged.Mark = cmp.Or(merged.Mark, cell.Mark)
		merged.Closed = cmp.Or(merged.Closed, cell.Closed)
		merged.IsSubmitted = merged.IsSubmitted || cell.IsSubmitted
	}
	return merged
}

// decideMark puts a student in the import file, in the regrade file, or in neither.
// problem says why their score is not proved, if it is not.
func (s *Sheet) decideMark(student *Student, score float64, problem string) *gradebook.Mark {
	merged := s.cell(student)
	index := student.Entries[s.rosters[0]].Index
	mark := &gradebook.Mark{Existing: merged.Mark}
	s.Marks[index] = mark
	switch {
	case merged.Closed != "":
		mark.State = gradebook.MarkKept
		mark.Reason = merged.Closed
	case problem != "" && merged.Mark != "":
		mark.State = gradebook.MarkKept
		mark.Reason = problem
	case problem != "":
		mark.State = gradebook.MarkWithheld
		mark.Reason = problem
	default:
		mark.State = gradebook.MarkImported
		mark.Value = s.Column.Mark(s.Column.Cells[index], score)
		for cell, column := range s.cells(student) {
			if cell.Mark != "" && cell.Mark != column.Mark(cell, score) {
				mark.State = gradebook.MarkRegraded
				mark.Existing = cell.Mark
				break
			}
		}
	}
	return mark
}
