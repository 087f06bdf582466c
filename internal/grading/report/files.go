package report

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
)

// The files of a report. JSON is written last, so it shows that the others are there.
const (
	CSV      = "grades.csv"
	Import   = "import.csv"   // of a complete run with a roster
	Regrade  = "regrade.csv"  // if the roster has marks that differ from the scores
	Feedback = "feedback.zip" // of a complete run
	HTML     = "report.html"
	JSON     = "report.json"
)

// Key returns where one of a run's files is.
func Key(run, file string) string { return layout.Reports + run + "/" + file }

// assignmentFiles returns the files in an assignment's own folder of the report.
func (r *Report) assignmentFiles(i int) []File {
	folder := r.Assignments[i].Name + "/"
	feedback := File{Name: folder + Feedback, Write: func(w io.Writer) error { return r.writeAssignmentFeedback(w, i) }}
	return append(r.importFiles(folder), feedback)
}

// Bundle returns the files of a finished report.
func (r *Report) Bundle() Bundle {
	files := append([]File{{Name: CSV, Write: r.writeCSV}}, r.importFiles("")...)
	if r.Complete {
		files = append(files, File{Name: Feedback, Write: r.writeFeedback})
	}
	for i, a := range r.Assignments {
		if a.Files != nil {
			files = append(files, r.assignmentFiles(i)...)
		}
	}
	files = append(files, File{Name: HTML, Write: r.WritePage}, File{Name: JSON, Write: r.writeJSON})
	return Bundle{Run: r.Run, Previous: r.history.previous, IsLatest: r.Complete && r.Prefix == "", Files: files}
}

func (r *Report) writeJSON(w io.Writer) error { return json.NewEncoder(w).Encode(r) }

// Digest is equal for two runs whose outcomes are: the grades, the notes and the files of
// marks. It leaves out what only time or history changes.
func (r *Report) Digest() string {
	sum := sha256.New()
	encoder := json.NewEncoder(sum) // a hash takes any write, and the gradebook always encodes
	_ = encoder.Encode(gradebook.Gradebook{
		Header:    gradebook.Header{Assignment: r.Assignment, Partial: r.Partial},
		Attention: r.Attention,
		Downloads: r.Downloads,
	})
	for _, input := range r.Inputs {
		input.Cases = 0 // which is known only on the night that it is read
		_ = encoder.Encode(input)
	}
	for _, student := range r.Students {
		student.Results = slices.Clone(student.Results)
		for i := range student.Results {
			student.Results[i].NeverMarked = false
		}
		_ = encoder.Encode(student)
	}
	for _, s := range r.sheets {
		for _, file := range r.importFiles(s.Folder) {
			_ = file.Write(sum)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}
