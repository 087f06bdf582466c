package report

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"io"
	"slices"

	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

const feedbackPage = "feedback.html"

// writeFeedback writes a zip with a page for each student, one at a time.
func (r *Report) writeFeedback(w io.Writer) error {
	z := zip.NewWriter(w)
	// At the default level, compressing takes a quarter of a large class's whole run.
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	z.RegisterCompressor(zip.Deflate, func(member io.Writer) (io.WriteCloser, error) {
		compressor.Reset(member)
		return compressor, nil
	})
	page := bufio.NewWriter(nil)
	folders := lms.Folders{}
	for _, student := range r.feedbackRows() {
		name := lms.ReturnPath(folders.Take(student.Folder), feedbackPage)
		member, err := z.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: r.Time})
		if err != nil {
			return err
		}
		page.Reset(member)
		r.writeFeedbackPage(page, &student)
		err = page.Flush()
		if err != nil {
			return err
		}
	}
	return z.Close()
}

// feedbackRows returns a row for each page. The members of a group share one.
func (r *Report) feedbackRows() (rows []gradebook.Student) {
	groupRows := map[string]int{}
	for _, student := range r.Students {
		i, isShared := groupRows[student.Folder]
		if isShared {
			rows[i].InDoubt = rows[i].InDoubt || student.InDoubt
			continue
		}
		if student.Group != "" {
			groupRows[student.Folder] = len(rows)
		}
		student.InDoubt = student.InDoubt || slices.ContainsFunc(r.Inputs, r.isUntiedPersonalInput)
		rows = append(rows, student)
	}
	return rows
}
