package report

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/store"
)

// The files of a report. JSON is written last, so it means that all are there.
const (
	CSV  = "grades.csv"
	HTML = "report.html"
	JSON = "report.json"
)

const latestKey = layout.Reports + "latest.json"

// Key returns where one of a run's files is.
func Key(run, file string) string { return layout.Reports + run + "/" + file }

type pointer struct {
	Version int    `json:"version"`
	Run     string `json:"run"`
	Report  string `json:"report"`
}

func latest(ctx context.Context, s store.Store) (p pointer, etag string, err error) {
	p, etag, err = store.ReadJSON[pointer](ctx, s, latestKey)
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrMalformed) {
		return pointer{}, etag, nil
	}
	return p, etag, err
}

// NewHeader names a run, and the one that it follows.
func NewHeader(ctx context.Context, s store.Store, at time.Time, prefix string) (Header, error) {
	h := Header{Version: Version, Time: at.UTC().Truncate(time.Millisecond), Prefix: strings.TrimPrefix(prefix, layout.Inputs)}
	h.Run = RunID(at, h.Prefix)
	last, _, err := latest(ctx, s)
	if last.Run < h.Run {
		h.Previous = last.Run
	}
	return h, err
}

// Publish writes the report's files, and then moves latest.json if it should.
func (r *Report) Publish(ctx context.Context, s store.Store) error {
	for _, file := range []struct {
		name, contentType string
		render            func(io.Writer) error
	}{
		{CSV, "text/csv; charset=utf-8", r.writeCSV},
		{HTML, "text/html; charset=utf-8", r.writeHTML},
		{JSON, "application/json", func(w io.Writer) error { return json.NewEncoder(w).Encode(r) }},
	} {
		var text bytes.Buffer
		if err := file.render(&text); err != nil {
			return err
		}
		if _, err := s.Put(ctx, Key(r.Run, file.name), store.Write{Body: bytes.NewReader(text.Bytes()), ContentType: file.contentType}); err != nil {
			return err
		}
	}
	if !r.Complete || r.Prefix != "" {
		return nil
	}
	for {
		last, etag, err := latest(ctx, s)
		if err != nil || last.Run >= r.Run {
			return err
		}
		// On a conflict another run has moved it, so this ends.
		if err := store.WriteJSON(ctx, s, latestKey, pointer{Version, r.Run, Key(r.Run, JSON)}, etag); !errors.Is(err, store.ErrChanged) {
			return err
		}
	}
}
