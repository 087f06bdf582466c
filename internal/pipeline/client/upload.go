package client

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/parallel"
	"example.com/tempter/internal/pipeline/pending"
)

const (
	// Workers is how many requests run concurrently.
	Workers = 32
	// minIdleTimeout keeps a very short wait for results from failing healthy uploads.
	minIdleTimeout = 3 * time.Second
)

// A Receipt identifies one uploaded version of an input.
type Receipt struct {
	Upload
	ETag string
	// The same content may have been given up, or have failed, before the upload. That says
	// nothing of this try.
	oldErrETag  string
	oldFailures []store.ListEntry
}

// A RefusalError says that an input can have no result, because of its name.
type RefusalError string

func (e RefusalError) Error() string { return string(e) }

// UploadAll stores the uploads concurrently, and returns a receipt for each input. It
// skips those that could get no result. It gives up once no byte has been sent for idleTimeout.
func UploadAll(ctx context.Context, s store.Store, uploads []Upload, idleTimeout time.Duration, progress func(bytes int64)) (_ []Receipt, skipped []RefusalError, _ error) {
	idleTimeout = max(idleTimeout, minIdleTimeout)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(idleTimeout, func() {
		cancel(fmt.Errorf("the upload made no progress for %v; check the connection, and submit it again", idleTimeout))
	})
	defer timer.Stop()
	onRead := func(newBytes int64) {
		timer.Reset(idleTimeout)
		progress(newBytes)
	}
	receipts, skipped, err := prepare(ctx, s, uploads)
	if err == nil {
		err = parallel.ForEach(ctx, Workers, receipts, func(ctx context.Context, i int, r Receipt) (err error) {
			receipts[i].ETag, err = put(ctx, s, r.Upload, onRead)
			return err
		})
	}
	if err != nil {
		return nil, skipped, cmp.Or(context.Cause(ctx), err)
	}
	return slices.DeleteFunc(receipts, func(r Receipt) bool { return r.OutputPath == "" }), skipped, nil
}

// prepare returns a receipt without an ETag for each upload that should be made.
func prepare(ctx context.Context, s store.Store, uploads []Upload) (receipts []Receipt, skipped []RefusalError, _ error) {
	keys, _ := inputsAmong(uploads)
	snap, err := takeSnapshot(ctx, s, prefixesCovering(keys), keys...)
	if err != nil {
		return nil, nil, err
	}
	failures, err := listFailures(ctx, s, keys)
	if err != nil {
		return nil, nil, err
	}
	for _, u := range uploads {
		_, errKey := layout.ResultKeys(u.Key)
		var status InputStatus
		if u.OutputPath != "" && (snap.conflicts[u.Key] != "" || !store.Fits(s, errKey)) {
			if status, err = new(tracker).statusOf(ctx, s, snap, Receipt{Upload: u}); err != nil {
				return nil, nil, err
			}
		}
		if status.Message != "" {
			skipped = append(skipped, RefusalError(status.Message))
		} else {
			receipts = append(receipts, Receipt{Upload: u, oldErrETag: snap.listed[errKey].ETag, oldFailures: failures[pending.FailuresOf(u.Key)]})
		}
	}
	return receipts, skipped, nil
}

func put(ctx context.Context, s store.Store, u Upload, onRead func(newBytes int64)) (etag string, _ error) {
	size, err := sizeOf(u.Path)
	if err != nil {
		return "", err
	}
	file, err := os.Open(u.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	onRead(0) // an empty file has no read
	body := &progressReader{file: file, size: size, onRead: onRead}
	return s.Put(ctx, u.Key, store.PutInput{Body: io.NewSectionReader(body, 0, size)})
}

// A progressReader calls onRead after each read, with its bytes until those add up to the
// file's size. A retry or a checksum reads the same bytes again.
type progressReader struct {
	file   io.ReaderAt
	size   int64
	onRead func(newBytes int64)
	read   atomic.Int64 // the parts of a multipart upload are read concurrently
}

func (r *progressReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.file.ReadAt(p, offset)
	after := r.read.Add(int64(n))
	r.onRead(min(after, r.size) - min(after-int64(n), r.size))
	return n, err
}
