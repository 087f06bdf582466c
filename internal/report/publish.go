package report

import (
	"bytes"
	"context"
	"encoding/json"
	"io"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/store"
)

// The files of a report. JSON is written last, so it means that all are there.
const (
	CSV  = "grades.csv"
	HTML = "report.html"
	JSON = "report.json"
)

// Key returns where one of a run's files is.
func Key(run, file string) string { return layout.Reports + run + "/" + file }

// Publish compares the report with the previous one, writes its files, and then
// moves latest.json if it should.
func (r *Report) Publish(ctx context.Context, s store.Store) error {
	follows := r.Previous // which compare forgets if that report is gone
	if err := r.compare(ctx, s); err != nil {
		return err
	}
	for _, file := range []struct {
		name, contentType string
		render            func(io.Writer) error
	}{
		{name: CSV, contentType: "text/csv; charset=utf-8", render: r.writeCSV},
		{name: HTML, contentType: "text/html; charset=utf-8", render: r.writeHTML},
		{name: JSON, contentType: "application/json", render: r.writeJSON},
	} {
		var text bytes.Buffer
		if err := file.render(&text); err != nil {
			return err
		}
		write := store.Write{Body: bytes.NewReader(text.Bytes()), ContentType: file.contentType}
		if _, err := s.Put(ctx, Key(r.Run, file.name), write); err != nil {
			return err
		}
	}
	if !r.Complete || r.Prefix != "" {
		return nil
	}
	return moveLatest(ctx, s, r.Run, follows)
}

func (r *Report) writeJSON(w io.Writer) error { return json.NewEncoder(w).Encode(r) }
