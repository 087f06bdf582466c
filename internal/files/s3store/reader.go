package s3store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"example.com/tempter/internal/files/store"
)

const (
	// maxSkip is how many bytes are cheaper to read and discard than to request again.
	maxSkip = 1 << 20
	// maxDrain is how many unread bytes are cheaper to read than a new connection is to make.
	maxDrain = 16 << 10
	// readTimeout is how long a download may stall before it is resumed.
	readTimeout = 5 * time.Second
)

// An objectReader reads one version of an S3 object. It keeps its connection while
// reads move forward, and resumes from the same byte when that breaks or stalls, which
// the SDK does not do. It is not safe for concurrent use.
type objectReader struct {
	ctx       context.Context
	bucket    *Bucket
	key, etag string
	size      int64

	stream io.ReadCloser // at offset, or nil
	offset int64
	abort  context.CancelFunc
}

func (r *objectReader) open(offset int64) (*s3.GetObjectOutput, error) {
	in := &s3.GetObjectInput{Bucket: &r.bucket.name, Key: aws.String(r.bucket.base + r.key)}
	if r.etag != "" {
		in.IfMatch = quoteETag(r.etag)
		in.Range = aws.String(fmt.Sprintf("bytes=%d-", offset))
	}
	ctx, abort := context.WithCancel(context.WithValue(r.ctx, streamingKey{}, true))
	out, err := r.bucket.client.GetObject(ctx, in)
	if err != nil {
		abort()
		return nil, r.bucket.notFoundIfUnlisted(r.ctx, r.key, r.bucket.wrapError("read", r.key, err))
	}
	r.stream = out.Body
	r.offset = offset
	r.abort = abort
	return out, nil
}

// reopen continues at offset. It fails with [store.ErrChanged] if the object has been replaced.
func (r *objectReader) reopen(offset int64) error {
	_ = r.Close()
	out, err := r.open(offset)
	switch {
	case errors.Is(err, store.ErrNotFound), err == nil && unquoteETag(out.ETag) != r.etag:
		err = r.bucket.wrapError("read", r.key, store.ErrChanged)
	case err == nil && aws.ToInt64(out.ContentLength) != r.size-offset:
		err = r.bucket.wrapError("read", r.key, errors.New("the server ignored the range"))
	}
	if err != nil {
		_ = r.Close()
	}
	return err
}

// ReadAt expects p to be within the object, which a SectionReader ensures.
func (r *objectReader) ReadAt(p []byte, offset int64) (n int, _ error) {
	for failures := 0; n < len(p); {
		want := offset + int64(n)
		if r.stream == nil || want < r.offset || want > r.offset+maxSkip {
			err := r.reopen(want)
			if err != nil {
				return n, err
			}
		}
		into := p[n:]
		skipping := r.offset < want
		if skipping {
			into = into[:min(int64(len(into)), want-r.offset)]
		}
		read, err := r.read(into)
		if read > 0 && !skipping {
			n += read
			failures = 0
		}
		if err != nil && n < len(p) {
			_ = r.Close()
			failures++
			if r.ctx.Err() != nil {
				return n, r.bucket.wrapError("read", r.key, r.ctx.Err())
			}
			if failures >= maxAttempts {
				// As text, so that an EOF in it cannot be taken for the object's end.
				return n, r.bucket.wrapError("read", r.key, fmt.Errorf("%w: the connection keeps breaking at byte %d: %s", store.ErrUnreadable, want, err.Error()))
			}
		}
	}
	return n, nil
}

func (r *objectReader) read(p []byte) (int, error) {
	timer := time.AfterFunc(readTimeout, r.abort)
	defer timer.Stop()
	n, err := r.stream.Read(p)
	r.offset += int64(n)
	return n, err
}

func (r *objectReader) Close() error {
	if r.stream == nil {
		return nil
	}
	defer r.abort()
	stream := r.stream
	if r.size-r.offset <= maxDrain { // or the connection could not be used again
		_, _ = r.read(make([]byte, r.size-r.offset+1))
	}
	r.stream = nil
	return stream.Close()
}
