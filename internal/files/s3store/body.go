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

// maxSkip is how many bytes are cheaper to read past than to ask again.
const maxSkip = 1 << 20

// A body reads one version of an S3 object, for one goroutine. It keeps its
// connection while reads move forward, and opens another from the same byte
// when one breaks or stalls, which the SDK does not do.
type body struct {
	ctx       context.Context
	from      *Bucket
	key, etag string
	size      int64

	stream io.ReadCloser // at offset, or nil
	offset int64
	abort  context.CancelFunc
}

func (b *body) open(offset int64) (*s3.GetObjectOutput, error) {
	in := &s3.GetObjectInput{Bucket: &b.from.name, Key: aws.String(b.from.base + b.key)}
	if b.etag != "" {
		in.IfMatch = quoted(b.etag)
		in.Range = aws.String(fmt.Sprintf("bytes=%d-", offset))
	}
	ctx, abort := context.WithCancel(context.WithValue(b.ctx, streaming{}, true))
	out, err := b.from.client.GetObject(ctx, in)
	if err != nil {
		abort()
		return nil, b.from.unlessMissing(b.ctx, b.key, b.from.fault("read", b.key, err))
	}
	b.stream = out.Body
	b.offset = offset
	b.abort = abort
	return out, nil
}

func (b *body) reopen(offset int64) error {
	_ = b.Close()
	out, err := b.open(offset)
	switch {
	case errors.Is(err, store.ErrNotFound), err == nil && unquoted(out.ETag) != b.etag:
		err = b.from.fault("read", b.key, store.ErrChanged)
	case err == nil && aws.ToInt64(out.ContentLength) != b.size-offset:
		err = b.from.fault("read", b.key, errors.New("the server ignored the range"))
	}
	if err != nil {
		_ = b.Close()
	}
	return err
}

// ReadAt expects p to lie within the object, which a SectionReader ensures.
func (b *body) ReadAt(p []byte, offset int64) (n int, _ error) {
	for fruitless := 0; n < len(p); {
		want := offset + int64(n)
		if b.stream == nil || want < b.offset || want > b.offset+maxSkip {
			if err := b.reopen(want); err != nil {
				return n, err
			}
		}
		into := p[n:]
		skipping := b.offset < want
		if skipping {
			into = into[:min(int64(len(into)), want-b.offset)]
		}
		read, err := b.read(into)
		if read > 0 && !skipping {
			n += read
			fruitless = 0
		}
		if err != nil && n < len(p) {
			_ = b.Close()
			fruitless++
			if b.ctx.Err() != nil {
				return n, b.from.fault("read", b.key, b.ctx.Err())
			}
			if fruitless >= maxTries {
				// As text, so that an EOF in it cannot pass for the object's end.
				return n, b.from.fault("read", b.key, fmt.Errorf("the connection keeps breaking at byte %d: %s", want, err.Error()))
			}
		}
	}
	return n, nil
}

func (b *body) read(p []byte) (int, error) {
	timer := time.AfterFunc(b.from.stall, b.abort)
	defer timer.Stop()
	n, err := b.stream.Read(p)
	b.offset += int64(n)
	return n, err
}

func (b *body) Close() error {
	if b.stream == nil {
		return nil
	}
	defer b.abort()
	stream := b.stream
	b.stream = nil
	return stream.Close()
}
