package results

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// write replaces the old results with out, on condition that they have not changed
// since they were read.
func (j *job) write(ctx context.Context, input version, old resultPair, out Output) error {
	digest, err := store.Digest(out.Out)
	if err != nil {
		return err
	}
	s := stamp{input: j.key, inputETag: input.ETag, format: formatVersion, solver: SolverVersion, outcome: out.Outcome, cases: out.Cases, digest: digest}
	if input.unreadable != "" {
		s.solver = noSolver
	}
	for _, file := range out.InWriteOrder(strings.TrimPrefix(j.key, layout.Inputs)) {
		replaced := old.out
		if layout.IsErrFile(file.Path) {
			replaced = old.err
		}
		err := j.replace(ctx, replaced, file.Content, s)
		if err != nil {
			return err
		}
	}
	return nil
}

// replace writes one result with the stamp s, or deletes it if content is nil.
func (j *job) replace(ctx context.Context, old result, content io.ReadSeeker, s stamp) error {
	if content == nil && !old.exists() || content != nil && old.stamp == s {
		return nil
	}
	meta := s.metadata()
	if old.isForeign {
		isAdopted, err := j.adoptOrBackUp(ctx, old.key, content)
		if errors.Is(err, store.ErrNotFound) {
			return store.ErrChanged
		}
		if err != nil {
			return err
		}
		if isAdopted {
			meta[metaAdopted] = "1"
		}
	}
	if content == nil {
		return j.store.Delete(ctx, old.key, old.etag)
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return err
	}
	contentType := "text/plain; charset=utf-8"
	if layout.IsArchive(old.key) {
		contentType = "application/zip"
	}
	_, err := j.store.Put(ctx, old.key, store.PutInput{Body: content, ContentType: contentType, Meta: meta, Conditional: true, IfMatch: old.etag})
	return err
}

// adoptOrBackUp makes sure that someone else's file at key is not lost. If it equals
// content it is adopted, and needs no backup yet. Otherwise it is backed up.
func (j *job) adoptOrBackUp(ctx context.Context, key string, content io.ReadSeeker) (isAdopted bool, _ error) {
	if content != nil {
		theirs, err := j.store.Get(ctx, key)
		if err != nil {
			return false, err
		}
		defer theirs.Close()
		theirDigest, theirErr := store.Digest(theirs.Body)
		ourDigest, err := store.Digest(content)
		if err := cmp.Or(theirErr, err); err != nil || theirDigest == ourDigest {
			return err == nil, err
		}
	}
	warning, err := store.BackUp(ctx, j.store, key)
	if err == nil {
		j.summary.Backups = append(j.summary.Backups, Backup{Key: key, Warning: warning})
	}
	return false, err
}
