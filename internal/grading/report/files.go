package report

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
)

// The files of a report, besides those of marks.
const (
	CSV      = "grades.csv"
	Feedback = "feedback.zip"
	HTML     = "report.html"
	JSON     = "report.json"
)

// Key returns where one of a run's files is.
func Key(run, file string) string { return layout.Reports + run + "/" + file }

// Bundle returns the files of a finished report.
func (r *Report) Bundle() Bundle {
	files := append([]File{{Name: CSV, Write: r.writeCSV}}, r.sheetFiles(r.WholeSheet, "")...)
	for _, s := range r.Sheets {
		files = append(files, r.sheetFiles(s, s.Name+"/")...)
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
		_ = encoder.Encode(student)
	}
	for _, s := range r.distinctSheets() {
		_ = encoder.Encode(s.Note)
		for _, file := range s.markFiles() {
			_ = file.Write(sum)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}
