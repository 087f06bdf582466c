package grade

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/internal/lambda/metric"
)

// Two attempts at one run may find different work in the bucket, and must not mix their
// files. So an attempt first stages its whole report as one zip, where the first write wins:
//
//	runs/reports/RUN.zip
//
// Every attempt then publishes that zip, so all write the same files. It is emptied when
// nothing is left to do. Deleting it would let a slow attempt stage another.

// A publication is the first member of a staged zip. The report's files follow it.
type publication struct {
	report.Bundle
	Subject, Message string // empty if there is no news
}

// run makes the task's run, or finishes it. It returns the run that has the report.
func (h *Handler) run(ctx context.Context, task Task) (string, error) {
	run := task.RunID()
	key := layout.Runs + "reports/" + run + ".zip"
	staged, etag, err := store.Read(ctx, h.Store, key)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return run, err
	}
	isStored, err := store.Exists(ctx, h.Store, report.Key(run, report.JSON))
	if err != nil {
		return run, err
	}
	if len(staged) == 0 && !isStored {
		r, err := h.grade(ctx, task.Options)
		if err != nil {
			return run, fmt.Errorf("grade: %w", err)
		}
		p := h.publicationOf(ctx, r)
		last := r.RepeatOf(ctx, h.Store, p.Digest)
		if last != "" && task.Scheduled {
			return last, nil
		}
		if last == "" && len(r.Students)+len(r.Attention) > 0 {
			p.Subject = r.Headline()
			p.Message = r.Summary(h.Locate)
		}
		err = store.PutStream(ctx, h.Store, key, store.PutInput{Conditional: true, IfMatch: etag}, p.writeZip)
		if err != nil && !errors.Is(err, store.ErrChanged) {
			return run, err
		}
		if staged, _, err = store.Read(ctx, h.Store, key); err != nil {
			return run, err
		}
	}
	if len(staged) == 0 {
		return run, nil
	}
	p, err := readZip(staged)
	if err != nil {
		return run, fmt.Errorf("read %s: %w", key, err)
	}
	return run, h.publish(ctx, p, key, isStored)
}

// publicationOf also logs the report's metrics, which an unchanged run has too.
func (h *Handler) publicationOf(ctx context.Context, r *report.Report) publication {
	var problem error
	if !r.Complete {
		problem = errors.New(strings.TrimPrefix(r.Attention[0].Path+": "+r.Attention[0].Message, ": "))
	}
	values := []metric.Value{metric.Flag("incomplete", !r.Complete), metric.Count("attention", r.Totals.Attention)}
	metric.Log(ctx, h.Log, "report", problem, values, slog.String("run", r.Run))
	p := publication{Bundle: r.Bundle()}
	p.Digest = r.Digest()
	return p
}

// publish stores the report. The attempt that creates report.json does the rest. So does
// one that found it there from the start, since that attempt may have crashed.
func (h *Handler) publish(ctx context.Context, p publication, stagedKey string, isStored bool) error {
	if !isStored {
		err := p.Put(ctx, h.Store)
		if errors.Is(err, store.ErrChanged) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	if err := p.MoveLatest(ctx, h.Store); err != nil {
		return err
	}
	if p.Message != "" {
		if err := h.Announce(ctx, p.Subject, p.Message); err != nil {
			return fmt.Errorf("send the message: %w", err)
		}
	}
	_, err := h.Store.Put(ctx, stagedKey, store.PutInput{Body: strings.NewReader("")})
	return err
}

func (p publication) writeZip(w io.Writer) error {
	z := zip.NewWriter(w)
	z.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	first := report.File{Name: "publication.json", Write: func(w io.Writer) error { return json.NewEncoder(w).Encode(p) }}
	for _, file := range append([]report.File{first}, p.Files...) {
		member, err := z.Create(file.Name)
		if err != nil {
			return err
		}
		if err := file.Write(member); err != nil {
			return err
		}
	}
	return z.Close()
}

func readZip(content []byte) (p publication, _ error) {
	z, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return p, err
	}
	var files []report.File
	for _, member := range z.File {
		files = append(files, report.File{Name: member.Name, Write: func(w io.Writer) error {
			r, err := member.Open()
			if err != nil {
				return err
			}
			defer r.Close()
			return store.From(r)(w)
		}})
	}
	var first bytes.Buffer
	if err := files[0].Write(&first); err != nil {
		return p, err
	}
	p.Files = files[1:]
	err = json.Unmarshal(first.Bytes(), &p)
	return p, err
}
