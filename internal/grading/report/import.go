package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// reconcile decides the marks, and which files each assignment gets.
func (r *Report) reconcile(before *previousReport) {
	var previous *course.Previous
	if before != nil {
		previous = &course.Previous{Paths: map[string]bool{}}
		for _, path := range before.Decided {
			previous.Paths[path] = true
		}
		for _, note := range before.Attention {
			previous.Paths[note.Path] = true
		}
	}
	var hasFiles []bool
	r.sheets, hasFiles = course.Reconcile(&r.Gradebook, r.Class, r.Origins, previous)
	if len(r.Class.Rosters) > 0 && r.Class.Rosters[0] != nil {
		r.Roster = describeRoster(r.Class.Rosters[0])
	}
	for _, s := range r.sheets {
		described := describeRoster(s.Roster)
		described.Advice = strings.Join(r.adviceOn(s), "; ")
		if s.Folder == "" {
			r.Roster = described
		} else {
			r.assignment(s.Folder).Roster = described
		}
	}
	for i, has := range hasFiles {
		if has {
			r.addFeedbackPaths(i)
			for _, file := range r.assignmentFiles(i) {
				r.Assignments[i].Files = append(r.Assignments[i].Files, layout.Base(file.Name))
			}
		}
	}
}

func describeRoster(roster *lms.Roster) *gradebook.Roster {
	return &gradebook.Roster{File: roster.File, Platform: roster.Platform, Students: len(roster.People), Saved: roster.Saved.UTC().Truncate(time.Second)}
}

func (r *Report) assignment(folder string) *gradebook.Assignment {
	return &r.Assignments[slices.IndexFunc(r.Assignments, func(a gradebook.Assignment) bool { return a.Name+"/" == folder })]
}

// sheet returns the marks of the assignment with that folder, or for "" those of the whole
// run. It returns nil if there is no import file.
func (r *Report) sheet(folder string) *course.Sheet {
	for _, s := range r.sheets {
		if s.Folder == folder {
			return s
		}
	}
	return nil
}

// adviceOn returns what to know before uploading a sheet's import file. It always asks for
// a new export, since only the marks that the roster has are protected.
func (r *Report) adviceOn(s *course.Sheet) []string {
	export := "export the roster again before each upload"
	if s.Roster.Platform == lms.Moodle {
		export = "download each assignment's grading worksheet again, save it where it was"
	}
	advice := []string{export + ", and grade again; an import overwrites any mark that was entered after the export"}
	for _, roster := range s.Exports {
		if !roster.Saved.IsZero() {
			advice = append(advice, fmt.Sprintf("%s is %s old", roster.File, describeAge(r.Time.Sub(roster.Saved))))
		}
	}
	advice = append(advice, s.Column.Advice)
	if s.Folder == "" {
		advice = append(advice, r.adviseOnInputs())
	}
	return slices.DeleteFunc(advice, func(text string) bool { return text == "" })
}

func describeAge(age time.Duration) string {
	switch {
	case age >= 48*time.Hour:
		return fmt.Sprintf("%d days", age/(24*time.Hour))
	case age >= 2*time.Hour:
		return fmt.Sprintf("%d hours", age/time.Hour)
	case age >= 2*time.Minute:
		return fmt.Sprintf("%d minutes", age/time.Minute)
	}
	return "under 2 minutes"
}

// adviseOnInputs warns if the scores may add up more assignments than staff meant.
func (r *Report) adviseOnInputs() string {
	inFolder := func(input gradebook.Input) bool { return strings.HasPrefix(input.Path, r.Prefix+"/") }
	outside := slices.IndexFunc(r.Inputs, func(input gradebook.Input) bool { return !inFolder(input) })
	if outside >= 0 && slices.ContainsFunc(r.Inputs, inFolder) {
		return fmt.Sprintf("the prefix includes %q too; for one folder, end it with a slash", r.Inputs[outside].Path)
	}
	if len(r.Assignments) > 1 && r.Roster != nil && r.Roster.Platform == lms.Moodle {
		return fmt.Sprintf("the top-level %s adds up all the assignments, and would put that sum into the one whose worksheet is %s; "+
			"upload the file in each assignment's own folder instead", Import, r.Roster.File)
	}
	if len(r.Assignments) > 1 {
		return fmt.Sprintf("the top-level %s adds up all the assignments; for one assignment, upload the file in its own folder", Import)
	}
	return ""
}

// countMarks returns how many of a sheet's marks are in that state.
func countMarks(s *course.Sheet, state gradebook.MarkState) (n int) {
	for _, mark := range s.Marks {
		if mark.State == state {
			n++
		}
	}
	return n
}

// importFiles returns the import file for a folder, and its regrade file if it needs one.
func (r *Report) importFiles(folder string) (files []File) {
	s := r.sheet(folder)
	if s == nil {
		return nil
	}
	file := func(name string, state gradebook.MarkState) File {
		return File{Name: folder + name, Write: func(w io.Writer) error {
			marks := make([]string, len(s.Marks))
			for i, mark := range s.Marks {
				if mark.State == state {
					marks[i] = mark.Value
				}
			}
			_, err := w.Write(s.Column.File(marks))
			return err
		}}
	}
	files = append(files, file(Import, gradebook.MarkImported))
	if countMarks(s, gradebook.MarkRegraded) > 0 {
		files = append(files, file(Regrade, gradebook.MarkRegraded))
	}
	return files
}
