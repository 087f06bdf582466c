// Package s3store is a [store.Store] in S3, and loads the AWS settings that every
// Tempter program uses.
package s3store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// A Bucket is a store in S3: a whole bucket, or all that is under a base prefix.
type Bucket struct {
	client   *s3.Client
	name     string
	base     string        // empty, or ends in a slash
	stall    time.Duration // how long a body may be silent before it is reopened
	partSize int64
}

// New returns the bucket of that name, without looking at it.
func New(client *s3.Client, name string) *Bucket {
	return &Bucket{client: client, name: name, stall: 5 * time.Second, partSize: partSize}
}

// Under returns the part of the bucket that lies in the folder base.
func (b *Bucket) Under(base string) *Bucket {
	part := *b
	part.base += layout.AsFolder(base)
	return &part
}

// URL returns where a key is, as people and the AWS CLI write it.
func (b *Bucket) URL(key string) string { return "s3://" + b.name + "/" + b.base + key }

// wholeKey returns the key by which S3 knows an object.
func (b *Bucket) wholeKey(key string) (*string, error) {
	if len(b.base)+len(key) > store.MaxKeyLength {
		return nil, b.fault("use", key, store.ErrKeyTooLong)
	}
	return aws.String(b.base + key), nil
}

// Head implements [store.Store]. S3 answers the same for a missing bucket as for
// a missing key here, but not to Get.
func (b *Bucket) Head(ctx context.Context, key string) (store.Info, error) {
	whole, err := b.wholeKey(key)
	if err != nil {
		return store.Info{}, err
	}
	out, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: whole})
	if err != nil {
		return store.Info{}, b.unlessMissing(ctx, key, b.fault("look at", key, err))
	}
	return store.Info{ETag: unquoted(out.ETag), Meta: out.Metadata}, nil
}

// Get implements [store.Store].
func (b *Bucket) Get(ctx context.Context, key string) (*store.Object, error) {
	if _, err := b.wholeKey(key); err != nil {
		return nil, err
	}
	content := &body{ctx: ctx, from: b, key: key}
	out, err := content.open(0)
	if err != nil {
		return nil, err
	}
	if out.ContentLength == nil {
		_ = content.Close()
		return nil, b.fault("read", key, errors.New("the server gave no length"))
	}
	content.etag = unquoted(out.ETag)
	content.size = *out.ContentLength
	return &store.Object{
		Info:   store.Info{ETag: content.etag},
		Body:   io.NewSectionReader(content, 0, content.size),
		Closer: content,
	}, nil
}

// Put implements [store.Store]. A large Body that is an [*io.SectionReader] goes
// in parts, unless the write is conditional, and must then allow reads side by side.
func (b *Bucket) Put(ctx context.Context, key string, w store.PutInput) (string, error) {
	whole, err := b.wholeKey(key)
	if err != nil {
		return "", err
	}
	in := &s3.PutObjectInput{Bucket: &b.name, Key: whole, Body: w.Body, Metadata: w.Meta}
	if w.ContentType != "" {
		in.ContentType = &w.ContentType
	}
	switch section, _ := w.Body.(*io.SectionReader); {
	case w.Conditional && w.IfMatch == "":
		in.IfNoneMatch = aws.String("*")
	case w.Conditional:
		in.IfMatch = quoted(w.IfMatch)
	case section != nil && section.Size() > partsFrom*b.partSize:
		etag, err := b.putInParts(ctx, in, section)
		return unquoted(etag), b.fault("write", key, err)
	}
	out, err := b.client.PutObject(ctx, in)
	if err == nil {
		return unquoted(out.ETag), nil
	}
	err = b.fault("write", key, err)
	if in.IfMatch != nil && errors.Is(b.unlessMissing(ctx, key, err), store.ErrNotFound) {
		err = b.fault("write", key, store.ErrChanged) // If-Match on a deleted object
	}
	return "", err
}

// Delete implements [store.Store].
func (b *Bucket) Delete(ctx context.Context, key, etag string) error {
	whole, err := b.wholeKey(key)
	if err != nil {
		return err
	}
	_, err = b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: whole, IfMatch: quoted(etag)})
	err = b.unlessMissing(ctx, key, b.fault("delete", key, err))
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// unlessMissing turns a 403 for a key that does not exist into ErrNotFound. S3
// gives that to a caller who may not list the whole bucket, as under a base or
// with the stack's policies for people.
func (b *Bucket) unlessMissing(ctx context.Context, key string, err error) error {
	if !errors.Is(err, store.ErrAccessDenied) {
		return err
	}
	request := b.listRequest(key)
	request.MaxKeys = aws.Int32(1) // the key itself would come first
	page, _, listErr := b.page(ctx, request)
	if listErr != nil || len(page) > 0 && page[0].Key == key {
		return err
	}
	return b.fault("look at", key, store.ErrNotFound)
}

// fault names the object, and turns S3's codes into the store's errors.
func (b *Bucket) fault(verb, key string, err error) error {
	if err == nil {
		return nil
	}
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		response, _ := errors.AsType[*awshttp.ResponseError](err)
		switch code := api.ErrorCode(); {
		case code == "NoSuchKey" || code == "NotFound":
			err = store.ErrNotFound
		case code == "PreconditionFailed":
			err = store.ErrChanged
		case response != nil && response.HTTPStatusCode() == http.StatusForbidden:
			err = fmt.Errorf("%w: %w", store.ErrAccessDenied, api)
		}
	}
	return fmt.Errorf("%s %s: %w", verb, b.URL(key), err)
}

func unquoted(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }

func quoted(etag string) *string {
	if etag == "" {
		return nil
	}
	return aws.String(`"` + etag + `"`)
}
