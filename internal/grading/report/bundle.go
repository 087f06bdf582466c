package report

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"path"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/parallel"
)

const (
	// maxConcurrentFiles is small, as each is buffered in Lambda's 512 MB of temporary space.
	maxConcurrentFiles = 8

	// The metadata of report.json in a bucket.
	metaDigest = "tempter-digest"
	metaWriter = "tempter-writer"
)

var contentTypes = map[string]string{
	".csv": "text/csv; charset=utf-8", ".html": "text/html; charset=utf-8", ".json": "application/json", ".zip": "application/zip",
}

// A Bundle is a finished report, as the files to store.
type Bundle struct {
	Run      string
	Digest   string // see [Report.Digest]
	Previous string // the run that latest.json named when this one began
	IsLatest bool   // it is complete, and covers all the inputs
	Files    []File `json:"-"` // report.json is the last
}

// A File is one file of a report.
type File struct {
	Name  string // within the run's folder
	Write func(io.Writer) error
}

// Save stores the files, and then moves latest.json.
func (b Bundle) Save(ctx context.Context, s store.Store) error {
	if err := b.Put(ctx, s); err != nil {
		return fmt.Errorf("save %s: %w", Key(b.Run, ""), err)
	}
	return b.MoveLatest(ctx, s)
}

// Put stores the files. A local folder appears whole or not at all. In a bucket, report.json
// comes last, and Put returns [store.ErrChanged] if someone else has created it first.
func (b Bundle) Put(ctx context.Context, s store.Store) error {
	if dir, isLocal := s.(*store.Dir); isLocal {
		return dir.CreateFolder(Key(b.Run, ""), func(folder store.Store) error { return putFiles(ctx, folder, "", b.Files, store.PutInput{}) })
	}
	last := len(b.Files) - 1
	if err := putFiles(ctx, s, Key(b.Run, ""), b.Files[:last], store.PutInput{}); err != nil {
		return err
	}
	meta := map[string]string{metaDigest: b.Digest, metaWriter: rand.Text()}
	err := putFiles(ctx, s, Key(b.Run, ""), b.Files[last:], store.PutInput{Meta: meta, Conditional: true})
	if !errors.Is(err, store.ErrChanged) {
		return err
	}
	// If a response is lost, the SDK's retry fails the condition on our own write.
	stored, headErr := s.Head(ctx, Key(b.Run, JSON))
	if headErr != nil || stored.Meta[metaWriter] == meta[metaWriter] {
		return headErr
	}
	return err
}

func putFiles(ctx context.Context, s store.Store, folder string, files []File, options store.PutInput) error {
	return parallel.ForEach(ctx, maxConcurrentFiles, files, func(ctx context.Context, _ int, file File) error {
		in := options
		in.ContentType = contentTypes[path.Ext(file.Name)]
		return store.PutStream(ctx, s, folder+file.Name, in, file.Write)
	})
}
