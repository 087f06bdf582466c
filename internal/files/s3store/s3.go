// Package s3store is a [store.Store] in S3, and loads the AWS settings that every
// Tempter program uses. Start with [LoadConfig], [NewClient] and [New].
package s3store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

var errNoConditions = errors.New("the server does not support conditional writes (If-Match and If-None-Match), which Tempter needs; upgrade it, or use another")

// A Bucket is a store in S3: a whole bucket, or all that is under a base prefix.
type Bucket struct {
	client *s3.Client
	name   string
	base   string // empty, or ends in a slash
}

// New returns the part of a bucket under the folder base, or all of it if base is
// empty. It does not check that the bucket exists.
func New(client *s3.Client, name, base string) *Bucket {
	return &Bucket{client: client, name: name, base: layout.AsFolder(base)}
}

// URL returns the s3:// URL of a key.
func (b *Bucket) URL(key string) string { return "s3://" + b.name + "/" + b.base + key }

// Base returns the prefix of all its keys.
func (b *Bucket) Base() string { return b.base }

// fullKey returns a key with the base prefix.
func (b *Bucket) fullKey(key string) (*string, error) {
	if !store.Fits(b, key) {
		return nil, b.wrapError("use", key, store.ErrKeyTooLong)
	}
	return aws.String(b.base + key), nil
}

// Head implements [store.Store]. Unlike Get, it cannot tell a missing bucket from a
// missing key.
func (b *Bucket) Head(ctx context.Context, key string) (store.Info, error) {
	fullKey, err := b.fullKey(key)
	if err != nil {
		return store.Info{}, err
	}
	out, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: fullKey})
	if err != nil {
		return store.Info{}, b.notFoundIfUnlisted(ctx, key, b.wrapError("check", key, err))
	}
	return store.Info{ETag: unquoteETag(out.ETag), Meta: out.Metadata}, nil
}

// Get implements [store.Store].
func (b *Bucket) Get(ctx context.Context, key string) (*store.Object, error) {
	_, err := b.fullKey(key)
	if err != nil {
		return nil, err
	}
	content := &objectReader{ctx: ctx, bucket: b, key: key}
	out, err := content.open(0)
	if err != nil {
		return nil, err
	}
	if out.ContentLength == nil {
		_ = content.Close()
		return nil, b.wrapError("read", key, errors.New("the server gave no length"))
	}
	content.etag = unquoteETag(out.ETag)
	content.size = *out.ContentLength
	return &store.Object{
		Info:     store.Info{ETag: content.etag},
		Modified: aws.ToTime(out.LastModified),
		Body:     io.NewSectionReader(content, 0, content.size),
		Closer:   content,
	}, nil
}

// Put implements [store.Store]. A large Body that is an [*io.SectionReader] is sent as a
// multipart upload, unless the write is conditional. It must then allow concurrent reads.
func (b *Bucket) Put(ctx context.Context, key string, input store.PutInput) (string, error) {
	fullKey, err := b.fullKey(key)
	if err != nil {
		return "", err
	}
	in := &s3.PutObjectInput{Bucket: &b.name, Key: fullKey, Body: input.Body, Metadata: input.Meta}
	if input.ContentType != "" {
		in.ContentType = &input.ContentType
	}
	section, _ := input.Body.(*io.SectionReader)
	switch {
	case input.Conditional && input.IfMatch == "":
		in.IfNoneMatch = aws.String("*")
	case input.Conditional:
		in.IfMatch = quoteETag(input.IfMatch)
	case section != nil && section.Size() > multipartThreshold:
		etag, err := b.putMultipart(ctx, in, section)
		return unquoteETag(etag), b.wrapError("write", key, err)
	}
	out, err := b.client.PutObject(ctx, in)
	if err == nil {
		return unquoteETag(out.ETag), nil
	}
	if input.Conditional && statusOf(err) == http.StatusNotImplemented {
		err = errNoConditions
	}
	err = b.wrapError("write", key, err)
	if in.IfMatch != nil && errors.Is(b.notFoundIfUnlisted(ctx, key, err), store.ErrNotFound) {
		err = b.wrapError("write", key, store.ErrChanged) // If-Match on a deleted object
	}
	return "", err
}

// Delete implements [store.Store].
func (b *Bucket) Delete(ctx context.Context, key, etag string) error {
	fullKey, err := b.fullKey(key)
	if err != nil {
		return err
	}
	_, err = b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: fullKey, IfMatch: quoteETag(etag)})
	if etag != "" && statusOf(err) == http.StatusNotImplemented {
		err = errNoConditions
	}
	err = b.notFoundIfUnlisted(ctx, key, b.wrapError("delete", key, err))
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// notFoundIfUnlisted turns a 403 for a key that does not exist into ErrNotFound. S3
// returns that to a caller who may not list the whole bucket, as under a base prefix or
// with the stack's policies for people.
func (b *Bucket) notFoundIfUnlisted(ctx context.Context, key string, err error) error {
	if !errors.Is(err, store.ErrAccessDenied) {
		return err
	}
	request := b.listRequest(key)
	request.MaxKeys = aws.Int32(1) // the key itself would come first
	page, _, listErr := b.listPage(ctx, request)
	if listErr != nil || len(page) > 0 && page[0].Key == key {
		return err
	}
	return b.wrapError("check", key, store.ErrNotFound)
}

// wrapError adds the action and the object's URL, and turns S3's codes into the store's errors.
func (b *Bucket) wrapError(verb, key string, err error) error {
	if err == nil {
		return nil
	}
	api, ok := errors.AsType[smithy.APIError](err)
	if ok {
		code := api.ErrorCode()
		switch {
		case code == "NoSuchKey" || code == "NotFound":
			err = store.ErrNotFound
		case code == "PreconditionFailed":
			err = store.ErrChanged
		case code == "InvalidObjectState":
			err = store.ErrArchived
		case verb == "read" && (code == "InvalidRequest" || code == "InvalidArgument"): // by S3, and by SeaweedFS
			err = store.ErrCustomerKey
		case statusOf(err) == http.StatusForbidden:
			err = fmt.Errorf("%w: %w", store.ErrAccessDenied, api)
		case (verb == "read" || verb == "check") && code != "NoSuchBucket":
			err = fmt.Errorf("%w: %s (%s)", store.ErrUnreadable, api.ErrorMessage(), code)
		}
	}
	return fmt.Errorf("%s %s: %w", verb, b.URL(key), err)
}

// statusOf returns the HTTP status that caused an error, or 0.
func statusOf(err error) int {
	if response, ok := errors.AsType[*awshttp.ResponseError](err); ok {
		return response.HTTPStatusCode()
	}
	return 0
}

func unquoteETag(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }

func quoteETag(etag string) *string {
	if etag == "" {
		return nil
	}
	return aws.String(`"` + etag + `"`)
}
