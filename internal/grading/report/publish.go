package report

import (
	"context"
	"encoding/json"
	"io"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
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

type reportFile struct {
	name        string
	contentType string
	render      func(io.Writer) error
}

const (
	csvType = "text/csv; charset=utf-8"
	zipType = "application/zip"
)

// assignmentFiles returns the files in an assignment's own folder of the report.
func (r *Report) assignmentFiles(i int) []reportFile {
	folder := r.Assignments[i].Name + "/"
	feedback := reportFile{name: folder + Feedback, contentType: zipType, render: func(w io.Writer) error { return r.writeAssignmentFeedback(w, i) }}
	return append(r.importFiles(folder), feedback)
}

func (r *Report) files() []reportFile {
	files := []reportFile{{name: CSV, contentType: csvType, render: r.writeCSV}}
	files = append(files, r.importFiles("")...)
	if r.Complete {
		files = append(files, reportFile{name: Feedback, contentType: zipType, render: r.writeFeedback})
	}
	for i, a := range r.Assignments {
		if a.Files != nil {
			files = append(files, r.assignmentFiles(i)...)
		}
	}
	return append(files,
		reportFile{name: HTML, contentType: "text/html; charset=utf-8", render: r.WritePage},
		reportFile{name: JSON, contentType: "application/json", render: r.writeJSON})
}

// Publish compares the report with the previous one, decides the marks, and writes
// the files. If the run is complete and has no prefix, it then points latest.json at it.
func (r *Report) Publish(ctx context.Context, s store.Store) error {
	previous := r.Previous // compare clears it if that report is gone
	before, err := r.compare(ctx, s)
	if err != nil {
		return err
	}
	err = r.findRemovedSince(ctx, s)
	if err != nil {
		return err
	}
	r.reconcile(before)
	gradebook.SortNotes(r.Attention)
	r.Totals.Attention = gradebook.CountNotes(r.Attention)
	r.hasNewNotes = before.lacksAny(r.Attention)
	for _, file := range r.files() {
		err := store.PutStream(ctx, s, Key(r.Run, file.name), store.PutInput{ContentType: file.contentType}, file.render)
		if err != nil {
			return err
		}
	}
	if !r.Complete || r.Prefix != "" {
		return nil
	}
	return updateLatest(ctx, s, r.Run, previous)
}

func (r *Report) writeJSON(w io.Writer) error { return json.NewEncoder(w).Encode(r) }
