package report

import (
	"cmp"
	"io"
	"slices"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/marks"
)

// A Sheet is the marks of one assignment.
type Sheet struct {
	gradebook.Assignment
	Title   string // for students
	Columns []int  // indexes into the report's inputs
	HasWork bool
	Rule    marks.Assignment
	// Results are by row. Until the report is finished, their Feedback is only the start of a path.
	Results []gradebook.Result

	Export *lms.Roster // nil if there is none
	Cells  *lms.Column // in the export
	People []int       // by row: an index into the export, or -1
}

func (s *Sheet) isOpen() bool { return s.HasWork && !s.Closed }

// nameIn returns a student's name, with their id in a sheet's export. On Moodle that is the assignment's alone.
func (r *Report) nameIn(s *Sheet, row int) string {
	name := cmp.Or(r.Students[row].FullName, r.Students[row].Name)
	if s.Export == nil || s.People[row] < 0 {
		return name
	}
	return name + " (" + s.Export.People[s.People[row]].ID + ")"
}

// count returns how many marks are in that state.
func (s *Sheet) count(state marks.State) (n int) {
	for _, result := range s.Results {
		if result.Mark != nil && result.Mark.State == state {
			n++
		}
	}
	return n
}

// markFiles returns import.csv, and each other file of marks that has a row.
func (s *Sheet) markFiles() (files []File) {
	for _, state := range marks.InFiles {
		if !s.isOpen() || s.Export == nil || s.Rule.Problem != "" || state != marks.Import && s.count(state) == 0 {
			continue
		}
		files = append(files, File{Name: state.File(), Write: func(w io.Writer) error {
			values := make([]string, len(s.Export.People))
			for row, result := range s.Results {
				if result.Mark != nil && result.Mark.State == state {
					values[s.People[row]] = result.Mark.Value
				}
			}
			_, err := w.Write(s.Cells.File(values))
			return err
		}})
	}
	return files
}

// sheetFiles returns a sheet's files, for that folder of the report.
func (r *Report) sheetFiles(s *Sheet, folder string) []File {
	if s == nil || !s.isOpen() {
		return nil
	}
	files := append(s.markFiles(), File{Name: Feedback, Write: func(w io.Writer) error { return r.writeFeedback(w, s) }})
	for i := range files {
		files[i].Name = folder + files[i].Name
	}
	return files
}

// distinctSheets returns each sheet once.
func (r *Report) distinctSheets() []*Sheet {
	if r.WholeSheet == nil || slices.Contains(r.Sheets, r.WholeSheet) {
		return r.Sheets
	}
	return append(slices.Clone(r.Sheets), r.WholeSheet)
}

// addSheets copies the sheets into the gradebook.
func (r *Report) addSheets() {
	for _, s := range r.distinctSheets() {
		r.addFeedbackPaths(s)
		for _, file := range r.sheetFiles(s, "") {
			s.Files = append(s.Files, file.Name)
		}
		s.Roster = describeRoster(s.Export)
		switch {
		case s.Closed:
			s.Note = "it is closed"
		case !s.HasWork:
			s.Note = "nothing has been handed in"
		case s.Rule.Problem != "":
			s.Note = "it has no import file: " + s.Rule.Problem
		case s.Roster != nil:
			s.Roster.Advice = s.Cells.Advice
		}
		if s == r.WholeSheet {
			r.Whole = &s.Assignment
		}
		if s.Name != "" {
			r.Assignments = append(r.Assignments, s.Assignment)
		}
		for row, result := range s.Results {
			student := &r.Students[row]
			student.InDoubt = student.InDoubt || result.InDoubt
			student.NoAnswers = student.NoAnswers || result.NoAnswers
			if s.Name != "" {
				student.Results = append(student.Results, result)
			}
			if s == r.WholeSheet {
				student.Mark, student.Folder, student.Group = result.Mark, layout.Folder(result.Feedback), result.Group
			}
		}
	}
}

func describeRoster(roster *lms.Roster) *gradebook.Roster {
	if roster == nil {
		return nil
	}
	return &gradebook.Roster{File: roster.File, Platform: roster.Platform, Students: len(roster.People), Saved: roster.Saved.UTC().Truncate(time.Second)}
}
