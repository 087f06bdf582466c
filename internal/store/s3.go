package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
)

// S3 is a bucket.
type S3 struct {
	client *s3.Client
	bucket string
	stall  time.Duration // how long a body may be silent before it is reopened
}

// NewS3 returns the bucket of that name, without looking at it.
func NewS3(client *s3.Client, bucket string) *S3 { return &S3{client, bucket, 5 * time.Second} }

// NewS3Client returns a client that suits S3 and its stand-ins.
func NewS3Client(cfg aws.Config) *s3.Client {
	return s3.NewFromConfig(cfg, func(o *s3.Options) {
		o.UsePathStyle = o.BaseEndpoint != nil
		// A checksum covers a whole object, and a resumed body is not one.
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	})
}

// Head implements [Store]. S3 answers the same for a missing bucket as for a
// missing key here, but not to Get.
func (s *S3) Head(ctx context.Context, key string) (Info, error) {
	out, err := s.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &s.bucket, Key: &key})
	if err != nil {
		return Info{}, s.fault("look at", key, err)
	}
	return Info{unquoted(out.ETag), out.Metadata}, nil
}

// Get implements [Store].
func (s *S3) Get(ctx context.Context, key string) (*Object, error) {
	b := &body{ctx: ctx, from: s, key: key}
	out, err := b.open(0)
	if err != nil {
		return nil, err
	}
	if out.ContentLength == nil {
		_ = b.Close()
		return nil, s.fault("read", key, errors.New("the server gave no length"))
	}
	b.etag, b.size = unquoted(out.ETag), *out.ContentLength
	return &Object{Info{ETag: b.etag}, io.NewSectionReader(b, 0, b.size), b}, nil
}

// Put implements [Store].
func (s *S3) Put(ctx context.Context, key string, w Write) (string, error) {
	in := &s3.PutObjectInput{Bucket: &s.bucket, Key: &key, Body: w.Body, Metadata: w.Meta}
	if w.ContentType != "" {
		in.ContentType = &w.ContentType
	}
	if w.Conditional {
		if in.IfMatch = quoted(w.Replaces); in.IfMatch == nil {
			in.IfNoneMatch = aws.String("*")
		}
	}
	out, err := s.client.PutObject(ctx, in)
	if err == nil {
		return unquoted(out.ETag), nil
	}
	if err = s.fault("write", key, err); errors.Is(err, ErrNotFound) { // If-Match on a deleted object
		err = s.fault("write", key, ErrChanged)
	}
	return "", err
}

// Delete implements [Store].
func (s *S3) Delete(ctx context.Context, key, etag string) error {
	_, err := s.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &s.bucket, Key: &key, IfMatch: quoted(etag)})
	if err = s.fault("delete", key, err); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}

// List implements [Store].
func (s *S3) List(ctx context.Context, folder string) (keys []string, _ error) {
	// Unencoded, one control character in a key would spoil a whole page.
	pages := s3.NewListObjectsV2Paginator(s.client, &s3.ListObjectsV2Input{Bucket: &s.bucket, Prefix: &folder, EncodingType: types.EncodingTypeUrl})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, s.fault("list", folder, err)
		}
		for _, object := range page.Contents {
			key := aws.ToString(object.Key)
			if page.EncodingType == types.EncodingTypeUrl {
				if key, err = url.QueryUnescape(key); err != nil {
					return nil, s.fault("list", folder, err)
				}
			}
			keys = append(keys, key)
		}
	}
	slices.Sort(keys) // S3 does, but SeaweedFS goes folder by folder
	return keys, nil
}

// fault names the object, and turns S3's codes into this package's errors.
func (s *S3) fault(verb, key string, err error) error {
	if err == nil {
		return nil
	}
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		switch code := api.ErrorCode(); {
		case code == "NoSuchKey" || code == "NotFound":
			err = ErrNotFound
		case code == "PreconditionFailed" || code == "ConditionalRequestConflict":
			err = ErrChanged
		case verb == "read" && (code == "AccessDenied" || code == "InvalidObjectState"):
			err = fmt.Errorf("%w: %w", ErrUnreadable, api)
		}
	}
	return fmt.Errorf("%s s3://%s/%s: %w", verb, s.bucket, key, err)
}

func unquoted(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }

func quoted(etag string) *string {
	if etag == "" {
		return nil
	}
	return aws.String(`"` + etag + `"`)
}
