package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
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
	// oldErrETag is that of the .err from before the upload. The same content may have been
	// given up then, and is now tried again.
	oldErrETag string
}

// A ConflictError says that an input can have no result, because of another in the bucket.
type ConflictError struct{ Key, Other string }

func (e ConflictError) Error() string {
	return layout.Printable(e.Key) + ": in the bucket, " + layout.ConflictMessage(e.Other)
}

// UploadAll stores the uploads concurrently, and returns a receipt for each input. It
// skips those that would conflict with an input in the bucket. It gives up when a
// request makes no progress for idleTimeout.
func UploadAll(ctx context.Context, s store.Store, uploads []Upload, idleTimeout time.Duration, progress func(bytes int64)) (receipts []Receipt, skipped []ConflictError, _ error) {
	idleTimeout = max(idleTimeout, minIdleTimeout)
	before, conflicts, err := findConflicts(ctx, s, uploads, idleTimeout)
	if err != nil {
		return nil, nil, err
	}
	etags := make([]string, len(uploads))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(Workers)
	for i, u := range uploads {
		if conflicts[u.Key] != "" {
			skipped = append(skipped, ConflictError{Key: u.Key, Other: conflicts[u.Key]})
			continue
		}
		group.Go(func() (err error) {
			etags[i], err = put(ctx, s, u, idleTimeout, progress)
			return err
		})
	}
	err = group.Wait()
	for i, u := range uploads {
		if conflicts[u.Key] == "" && u.OutputPath != "" {
			_, errKey := layout.ResultKeys(u.Key)
			receipts = append(receipts, Receipt{Upload: u, ETag: etags[i], oldErrETag: before.etags[errKey]})
		}
	}
	return receipts, skipped, err
}

// findConflicts maps the key of each upload that could get no result to the key of the
// stored input that prevents it. It also returns the listing that it went by.
func findConflicts(ctx context.Context, s store.Store, uploads []Upload, timeout time.Duration) (*snapshot, map[string]string, error) {
	keys, _ := inputsAmong(uploads)
	listCtx, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	snap, err := takeSnapshot(listCtx, s, prefixesCovering(keys), keys...)
	if err != nil && listCtx.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("listing the bucket made no progress for %v, and nothing was uploaded; check the connection", timeout)
	}
	if err != nil {
		return nil, nil, err
	}
	conflicts := map[string]string{}
	for _, key := range keys {
		if snap.conflicts[key] == "" {
			continue
		}
		_, conflicts[key], err = snap.findResults(ctx, key, "")
		if err != nil {
			return nil, nil, err
		}
	}
	return snap, conflicts, nil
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
