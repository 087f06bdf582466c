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

	"example.com/tempter/internal/store"
)

// A Bucket is a store in S3.
type Bucket struct {
	client *s3.Client
	name   string
	stall  time.Duration // how long a body may be silent before it is reopened
}

// New returns the bucket of that name, without looking at it.
func New(client *s3.Client, name string) *Bucket {
	return &Bucket{client: client, name: name, stall: 5 * time.Second}
}

// Head implements [store.Store]. S3 answers the same for a missing bucket as for
// a missing key here, but not to Get.
func (b *Bucket) Head(ctx context.Context, key string) (store.Info, error) {
	out, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: &key})
	if err != nil {
		return store.Info{}, b.fault("look at", key, err)
	}
	return store.Info{ETag: unquoted(out.ETag), Meta: out.Metadata}, nil
}

// Get implements [store.Store].
func (b *Bucket) Get(ctx context.Context, key string) (*store.Object, error) {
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

// Put implements [store.Store].
func (b *Bucket) Put(ctx context.Context, key string, w store.Write) (string, error) {
	in := &s3.PutObjectInput{Bucket: &b.name, Key: &key, Body: w.Body, Metadata: w.Meta}
	if w.ContentType != "" {
		in.ContentType = &w.ContentType
	}
	switch {
	case w.Conditional && w.Replaces == "":
		in.IfNoneMatch = aws.String("*")
	case w.Conditional:
		in.IfMatch = quoted(w.Replaces)
	}
	out, err := b.client.PutObject(ctx, in)
	if err == nil {
		return unquoted(out.ETag), nil
	}
	err = b.fault("write", key, err)
	if errors.Is(err, store.ErrNotFound) { // If-Match on a deleted object
		err = b.fault("write", key, store.ErrChanged)
	}
	return "", err
}

// Delete implements [store.Store].
func (b *Bucket) Delete(ctx context.Context, key, etag string) error {
	_, err := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: &key, IfMatch: quoted(etag)})
	err = b.fault("delete", key, err)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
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
			err = fmt.Errorf("%w: %w", store.ErrForbidden, api)
		}
	}
	return fmt.Errorf("%s s3://%s/%s: %w", verb, b.name, key, err)
}

func unquoted(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }

func quoted(etag string) *string {
	if etag == "" {
		return nil
	}
	return aws.String(`"` + etag + `"`)
}
