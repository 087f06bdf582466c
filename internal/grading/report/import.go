package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
)

// reconcile decides the marks, and describes the roster.
func (r *Report) reconcile() {
	r.column = course.Reconcile(&r.Gradebook, r.Class, r.Origins)
	roster := r.Class.Roster
	if roster == nil {
		return
	}
	r.Roster = &gradebook.Roster{Platform: roster.Platform, Students: len(roster.People), Saved: roster.Saved.UTC().Truncate(time.Second)}
	if r.column != nil {
		advice := []string{r.adviseOnAge(), r.column.Advice, r.adviseOnInputs()}
		r.Roster.Advice = strings.Join(slices.DeleteFunc(advice, func(text string) bool { return text == "" }), "; ")
	}
}

// adviseOnAge is always given, since only the marks in the roster are protected.
func (r *Report) adviseOnAge() string {
	const advice = "export the roster again before each upload and rerun, since an import overwrites marks that were entered after the export"
	age := r.Time.Sub(r.Roster.Saved)
	switch {
	case r.Roster.Saved.IsZero():
		return advice
	case age >= 48*time.Hour:
		return fmt.Sprintf("the roster is %d days old; %s", age/(24*time.Hour), advice)
	case age >= 2*time.Hour:
		return fmt.Sprintf("the roster is %d hours old; %s", age/time.Hour, advice)
	case age >= 2*time.Minute:
		return fmt.Sprintf("the roster is %d minutes old; %s", age/time.Minute, advice)
	}
	return "the roster is under 2 minutes old; " + advice
}

// adviseOnInputs warns if the scores may add up more assignments than staff meant.
func (r *Report) adviseOnInputs() string {
	inFolder := func(input gradebook.Input) bool { return strings.HasPrefix(input.Path, r.Prefix+"/") }
	outside := slices.IndexFunc(r.Inputs, func(input gradebook.Input) bool { return !inFolder(input) })
	if outside >= 0 && slices.ContainsFunc(r.Inputs, inFolder) {
		return fmt.Sprintf("the prefix includes %q too; for one folder, end it with a slash", r.Inputs[outside].Path)
	}
	for _, d := range r.Downloads {
		first := r.Downloads[0].Answers
		if d.Answers != "" && first != "" && d.Answers != first {
			return fmt.Sprintf("the marks add up %q and %q; for one assignment's, grade it with a prefix", first, d.Answers)
		}
	}
	return ""
}

// withMark returns the students whose mark is in that state.
func (r *Report) withMark(state gradebook.MarkState) (students []*gradebook.Student) {
	for i := range r.Students {
		student := &r.Students[i]
		if student.Mark != nil && student.Mark.State == state {
			students = append(students, student)
		}
	}
	return students
}

// marksFile returns the import file that has the marks in that state.
func (r *Report) marksFile(state gradebook.MarkState) io.Reader {
	byID := map[string]string{}
	for _, student := range r.withMark(state) {
		byID[student.ID] = student.Mark.Value
	}
	var marks []string
	for _, p := range r.Class.Roster.People {
		marks = append(marks, byID[p.ID])
	}
	return bytes.NewReader(r.column.File(marks))
}
