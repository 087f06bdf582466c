package grade

import (
	"fmt"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
)

// maxNamed is how many files a grade's note names.
const maxNamed = 3

// explainMissing says in each of a student's MISSING grades what was handed in
// instead. It returns a note for each stray file that might be such an answer.
func explainMissing(graded *gradebook.Student, student course.Student) (notes []gradebook.Note) {
	if student.Strays == nil && student.Others == nil {
		return nil
	}
	lacking := make([][]string, len(student.Strays)) // the first two inputs that each might answer
	hasAnyAnswers := false
	for column := range graded.Grades {
		g := &graded.Grades[column]
		hasAnyAnswers = hasAnyAnswers || g.File != ""
		if g.Verdict != gradebook.Missing || g.File != "" {
			continue
		}
		var names []string
		for i, stray := range student.Strays {
			if !strings.HasPrefix(g.Input, stray.Within) {
				continue
			}
			if len(lacking[i]) < 2 {
				lacking[i] = append(lacking[i], g.Input)
			}
			if stray.File != "" {
				names = append(names, layout.Base(stray.File))
			}
		}
		if names != nil && g.Note == "" {
			g.Note = fmt.Sprintf("handed in %s, which could not be taken as the answer", listNames(names))
		}
	}
	for column := range graded.Grades {
		if g := &graded.Grades[column]; !hasAnyAnswers && g.Verdict == gradebook.Missing && g.Note == "" && student.Others != nil {
			g.Note = "handed in no answers, only files such as " + listNames(student.Others)
		}
	}
	for i, stray := range student.Strays {
		note := stray.Note(student.Name)
		if len(lacking[i]) == 1 {
			note.Input = lacking[i][0]
		}
		if stray.Always || lacking[i] != nil {
			notes = append(notes, note)
		}
	}
	return notes
}

func listNames(names []string) string {
	list := strings.Join(names[:min(len(names), maxNamed)], ", ")
	if len(names) > maxNamed {
		list += " and more"
	}
	return list
}
