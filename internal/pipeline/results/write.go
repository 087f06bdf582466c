package results

import (
	"context"
	"errors"
	"io"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// write puts a draft in the place of the old results, on condition that they are
// still as they were found.
func (w *worker) write(ctx context.Context, old pair, d draft) error {
	s := stamp{input: w.Key, inputETag: w.etag, format: formatVersion, solver: solverVersion, outcome: d.outcome, cases: d.cases}
	return d.put(w.path, func(path string, content io.ReadSeeker) error {
		if layout.Outputs+path == old.out.key {
			return w.replace(ctx, old.out, content, s)
		}
		return w.replace(ctx, old.err, content, s)
	})
}

func (w *worker) replace(ctx context.Context, old found, content io.ReadSeeker, s stamp) error {
	if content == nil && !old.exists() || content != nil && old.stamp == s {
		return nil
	}
	meta := s.meta()
	if old.isForeign {
		adopted, err := w.adoptOrKeep(ctx, old, content)
		if errors.Is(err, store.ErrNotFound) {
			return store.ErrChanged
		}
		if err != nil {
			return err
		}
		if adopted {
			meta[adoptedMark] = "1"
		}
	}
	if content == nil {
		return w.Store.Delete(ctx, old.key, old.etag)
	}
	contentType := "text/plain; charset=utf-8"
	if layout.IsArchive(old.key) {
		contentType = "application/zip"
	}
	_, err := w.Store.Put(ctx, old.key, store.PutInput{Body: content, ContentType: contentType, Meta: meta, Conditional: true, IfMatch: old.etag})
	return err
}

// adoptOrKeep sees to it that someone else's file is not lost: either it holds
// just what is to be written, or it is kept under another name.
func (w *worker) adoptOrKeep(ctx context.Context, old found, content io.ReadSeeker) (adopted bool, _ error) {
	if content != nil {
		theirs, err := w.Store.Get(ctx, old.key)
		if err != nil {
			return false, err
		}
		defer theirs.Close()
		same, err := store.SameContent(theirs.Body, content)
		if err != nil {
			return false, err
		}
		if _, err := content.Seek(0, io.SeekStart); err != nil || same {
			return same, err
		}
	}
	warning, err := store.BackUp(ctx, w.Store, old.key)
	if err == nil {
		w.done.Kept = append(w.done.Kept, Kept{Key: old.key, Warning: warning})
	}
	return false, err
}
