package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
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
// skips those that could get no result. It gives up when a request makes no progress for
// idleTimeout.
func UploadAll(ctx context.Context, s store.Store, uploads []Upload, idleTimeout time.Duration, progress func(bytes int64)) (_ []Receipt, skipped []RefusalError, _ error) {
	idleTimeout = max(idleTimeout, minIdleTimeout)
	listCtx, stop := context.WithTimeout(ctx, idleTimeout)
	defer stop()
	receipts, skipped, err := prepare(listCtx, s, uploads)
	if err != nil && listCtx.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("listing the bucket made no progress for %v, and nothing was uploaded; check the connection", idleTimeout)
	}
	if err != nil {
		return nil, nil, err
	}
	err = parallel.ForEach(ctx, Workers, receipts, func(ctx context.Context, i int, r Receipt) (err error) {
		receipts[i].ETag, err = put(ctx, s, r.Upload, idleTimeout, progress)
		return err
	})
	return slices.DeleteFunc(receipts, func(r Receipt) bool { return r.OutputPath == "" }), skipped, err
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
			if status, err = new(tracker).statusOf(ctx, s, snap, store.ListEntry{Key: u.Key}); err != nil {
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

var errStalled = errors.New("stalled")

// put stores one file, and gives up once no byte has been sent for idleTimeout.
func put(ctx context.Context, s store.Store, u Upload, idleTimeout time.Duration, progress func(bytes int64)) (etag string, _ error) {
	size, err := sizeOf(u.Path)
	if err != nil {
		return "", err
	}
	file, err := os.Open(u.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(idleTimeout, func() { cancel(errStalled) })
	defer timer.Stop()
	body := &progressReader{file: file, size: size, seen: map[int64]bool{}, onRead: func(newBytes int64) {
		timer.Reset(idleTimeout)
		progress(newBytes)
	}}
	etag, err = s.Put(ctx, u.Key, store.PutInput{Body: io.NewSectionReader(body, 0, size)})
	if err != nil && errors.Is(context.Cause(ctx), errStalled) {
		err = fmt.Errorf("the upload of %s made no progress for %v; check the connection, and submit it again", layout.Printable(u.Path), idleTimeout)
	}
	return etag, err
}

const blockSize = 256 << 10

// A progressReader calls onRead after each read, with the number of bytes not read
// before. A retry or a checksum reads the same bytes again, and the parts of a
// multipart upload are read concurrently.
type progressReader struct {
	file   io.ReaderAt
	size   int64
	onRead func(newBytes int64)

	mu   sync.Mutex
	seen map[int64]bool // by block
}

func (r *progressReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.file.ReadAt(p, offset)
	r.mu.Lock()
	defer r.mu.Unlock()
	var newBytes int64
	for i := offset / blockSize; i*blockSize < offset+int64(n); i++ {
		if !r.seen[i] {
			r.seen[i] = true
			newBytes += min(blockSize, r.size-i*blockSize)
		}
	}
	r.onRead(newBytes)
	return n, err
}
