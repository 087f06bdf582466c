package report

import (
	"context"
	"encoding/json"
	"io"

	"golang.org/x/sync/errgroup"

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

// maxConcurrentFiles is small, as each is buffered in Lambda's 512 MB of temporary space.
const maxConcurrentFiles = 2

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

// files returns all but the JSON.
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
	return append(files, reportFile{name: HTML, contentType: "text/html; charset=utf-8", render: r.WritePage})
}

// writeFiles writes the other files concurrently, and then the JSON.
func (r *Report) writeFiles(ctx context.Context, s store.Store) error {
	write := func(file reportFile) error {
		return store.PutStream(ctx, s, Key(r.Run, file.name), store.PutInput{ContentType: file.contentType}, file.render)
	}
	var group errgroup.Group
	group.SetLimit(maxConcurrentFiles)
	for _, file := range r.files() {
		group.Go(func() error { return write(file) })
	}
	err := group.Wait()
	if err != nil {
		return err
	}
	return write(reportFile{name: JSON, contentType: "application/json", render: r.writeJSON})
}

// Publish compares the report with the previous one, decides the marks, and writes
// the files. If the run is complete and has no prefix, it then points latest.json at it.
func (r *Report) Publish(ctx context.Context, s store.Store) error {
	previous := r.Previous // compare clears it if that report is gone
	var err error
	r.otherRuns, err = lastOfOtherPrefixes(ctx, s, r.Run, previous)
	if err != nil {
		return err
	}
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
	err = r.writeFiles(ctx, s)
	if err != nil {
		return err
	}
	if !r.Complete || r.Prefix != "" {
		return nil
	}
	return updateLatest(ctx, s, r.Run, previous)
}

func (r *Report) writeJSON(w io.Writer) error { return json.NewEncoder(w).Encode(r) }
