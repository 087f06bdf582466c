package report

import (
	"archive/zip"
	"bufio"
	"io"
	"slices"

	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

const (
	feedbackPage = "feedback.html"
	// maxUncompressedGrades make a zip of about 40 MB. Compressing a smaller one would only
	// halve it, and add a third to the time of the whole run.
	maxUncompressedGrades = 100_000
)

// A studentPage is one student's feedback, or one group's.
type studentPage struct {
	path    string
	student gradebook.Student
}

// writeFeedback writes the zip for the whole run.
func (r *Report) writeFeedback(w io.Writer) error {
	isUntied := slices.ContainsFunc(r.Inputs, r.isUntiedPersonalInput)
	paths := newPagePaths()
	var pages []studentPage
	for _, student := range r.Students {
		student.InDoubt = student.InDoubt || isUntied
		pages = append(pages, studentPage{path: paths.take(student.Folder, student.Group), student: student})
	}
	return r.writePages(w, pages)
}

// addFeedbackPaths says where each student's page is in an assignment's zip.
func (r *Report) addFeedbackPaths(assignment int) {
	paths := newPagePaths()
	for row, student := range r.Class.Students {
		to := student.Returns[assignment]
		if to.Prefix != "" {
			result := &r.Students[row].Results[assignment]
			result.Feedback = paths.take(to.Prefix, to.Group)
			result.Group = to.Group
		}
	}
}

// writeAssignmentFeedback writes a zip whose pages show only one assignment.
func (r *Report) writeAssignmentFeedback(w io.Writer, assignment int) error {
	a := r.Assignments[assignment]
	from, to := r.Columns(a.Name + "/")
	view := Report{Gradebook: gradebook.Gradebook{Header: r.Header, Inputs: r.Inputs[from:to], Totals: gradebook.Totals{MaxScore: a.MaxScore}}}
	if len(r.Assignments) > 1 || r.Assignment == "" {
		view.Assignment = a.Name
	}
	var pages []studentPage
	for _, student := range r.Students {
		result := student.Results[assignment]
		student.Grades = student.Grades[from:to]
		student.Total = result.Total
		student.Uncounted = a.MaxScore - result.MaxScore
		student.InDoubt = result.InDoubt
		student.Group = result.Group
		if result.Feedback != "" {
			pages = append(pages, studentPage{path: result.Feedback, student: student})
		}
	}
	return view.writePages(w, pages)
}

// pagePaths gives each page of a zip a path of its own, except that a group shares one.
type pagePaths struct {
	taken   lms.Folders
	ofGroup map[string]string
}

func newPagePaths() pagePaths { return pagePaths{taken: lms.Folders{}, ofGroup: map[string]string{}} }

func (p pagePaths) take(prefix, group string) string {
	if group != "" && p.ofGroup[prefix] != "" {
		return p.ofGroup[prefix]
	}
	path := p.taken.Take(prefix) + feedbackPage
	if group != "" {
		p.ofGroup[prefix] = path
	}
	return path
}

// writePages writes a zip of pages, one at a time. Of those with one path, it writes the first.
func (r *Report) writePages(w io.Writer, pages []studentPage) error {
	z := zip.NewWriter(w)
	method := zip.Store
	if len(pages)*len(r.Inputs) > maxUncompressedGrades {
		method = zip.Deflate
	}
	isInDoubt := map[string]bool{}
	for _, p := range pages {
		isInDoubt[p.path] = isInDoubt[p.path] || p.student.InDoubt || p.student.OffRoster
	}
	isWritten := map[string]bool{}
	buffered := bufio.NewWriter(nil)
	for _, p := range pages {
		if isWritten[p.path] {
			continue
		}
		isWritten[p.path] = true
		member, err := z.CreateHeader(&zip.FileHeader{Name: p.path, Method: method, Modified: r.Time})
		if err != nil {
			return err
		}
		buffered.Reset(member)
		p.student.InDoubt = isInDoubt[p.path]
		r.writeFeedbackPage(buffered, &p.student)
		err = buffered.Flush()
		if err != nil {
			return err
		}
	}
	return z.Close()
}
