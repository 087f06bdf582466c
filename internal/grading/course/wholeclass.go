package course

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// These checks look at the work of the whole class for one assignment.

// A MixUp says that one of two assignments seems to hold the other's work.
type MixUp struct {
	Other    string
	Evidence string // for people
}

// problemWithInputs says why nobody's score for the inputs in a folder is a mark, if so.
func (r *reconciler) problemWithInputs(folder string, maxScore int) string {
	if maxScore == 0 {
		return "no input can be graded; fix the judge errors"
	}
	checked := map[string]bool{}
	for _, input := range r.Inputs {
		assignment := layout.TopFolder(input.Path)
		if checked[assignment] || input.Verdict == gradebook.JE || !strings.HasPrefix(input.Path, folder) {
			continue
		}
		checked[assignment] = true
		if !r.hasWork[assignment] && r.class.UnclearDownload != "" {
			return fmt.Sprintf("no work is known to be for %s; if %q is, rename it after that folder", layout.Inputs+assignment, r.class.UnclearDownload)
		}
		if !r.hasWork[assignment] {
			return fmt.Sprintf("nothing was handed in for %s; add its download, or use a prefix to grade only another assignment", layout.Inputs+assignment)
		}
		if r.awaitsDownload(assignment) {
			return fmt.Sprintf("%s has a few files, but no download that can be read; add that", layout.Inputs+assignment)
		}
		mixUp, isMixedUp := r.class.MixUps[assignment]
		if isMixedUp {
			return fmt.Sprintf("%s; check that each download is saved under its own assignment. If they are right, grade each alone, with a prefix such as %s", mixUp.Evidence, cmp.Or(assignment, mixUp.Other))
		}
		if r.repeatsOtherWork(assignment) {
			return fmt.Sprintf("every file for %s is wrong, and another assignment has the same download; check that this is the right download", layout.Inputs+assignment)
		}
	}
	return ""
}

// repeatsOtherWork reports whether an assignment's download seems to be another's, saved twice.
func (r *reconciler) repeatsOtherWork(assignment string) bool {
	students := 0
	for _, student := range r.Students {
		repeats := false
		for _, g := range student.Grades {
			if g.File == "" || layout.TopFolder(g.Input) != assignment {
				continue
			}
			isInArchive := slices.ContainsFunc(strings.Split(g.File, "/"), layout.IsArchive) // whose version it then has
			repeats = g.Verdict == gradebook.WA && isInArchive && slices.ContainsFunc(student.Grades, func(other gradebook.Grade) bool {
				return layout.TopFolder(other.Input) != assignment && other.Version == g.Version && layout.Base(other.File) == layout.Base(g.File)
			})
			if !repeats {
				return false
			}
		}
		if repeats {
			students++
		}
	}
	return students > 1
}

// noteUnanswered notes each input that nobody answered, although many handed in its assignment.
func (r *reconciler) noteUnanswered() {
	const many = 5
	handedIn := map[string]int{}
	for w := range r.handedIn {
		handedIn[w.assignment]++
	}
	for column, input := range r.Inputs {
		hasAnswered := func(s gradebook.Student) bool { return s.Grades[column].File != "" }
		if input.Verdict == "" && handedIn[layout.TopFolder(input.Path)] >= many && !slices.ContainsFunc(r.Students, hasAnswered) {
			r.note(gradebook.Note{Kind: gradebook.Warning, Path: input.Path, Message: "nobody answered this input, so everyone loses its point; if it was not handed out, delete it"})
		}
	}
}

// awaitsDownload reports whether an assignment has only a few files that staff put in
// folders, in a course whose other work comes in downloads.
func (r *reconciler) awaitsDownload(assignment string) bool {
	isOwn := func(d gradebook.Download) bool { return d.Answers == "" || layout.TopFolder(d.Answers) == assignment }
	if !r.class.HasDownloads || slices.ContainsFunc(r.Downloads, isOwn) {
		return false
	}
	handedIn := 0
	for row := range r.Students {
		if r.handedIn[work{row: row, assignment: assignment}] {
			handedIn++
		}
	}
	return 3*handedIn < len(r.Students)
}

// noteForgottenDownload notes an assignment without work whose roster shows unmarked submissions.
func (r *reconciler) noteForgottenDownload(a Assignment, title string) {
	if a.Rosters == nil {
		return
	}
	roster := r.class.Rosters[a.Rosters[0]]
	awaitsMark := func(cell lms.Cell) bool { return cell.IsSubmitted && cell.Mark == "" }
	if slices.ContainsFunc(roster.Column(title, 0).Cells, awaitsMark) {
		r.note(gradebook.Note{Kind: gradebook.Warning, Path: roster.File, Message: fmt.Sprintf(
			"it says that students have submitted %s, but no work is here; add the download", lastName(a.Folder))})
	}
}
