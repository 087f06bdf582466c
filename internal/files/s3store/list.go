package s3store

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"

	"example.com/tempter/internal/files/store"
)

// List implements [store.Store].
func (b *Bucket) List(ctx context.Context, prefix string) ([]store.ListEntry, error) {
	return b.ListPages(ctx, prefix, func([]store.ListEntry) error { return nil })
}

// ListPages implements [store.Pager].
func (b *Bucket) ListPages(ctx context.Context, prefix string, use func([]store.ListEntry) error) ([]store.ListEntry, error) {
	if !store.Fits(b, prefix) {
		return nil, nil
	}
	in := b.listRequest(prefix)
	var listing []store.ListEntry
	for {
		page, next, err := b.listPage(ctx, in)
		if err != nil {
			return nil, b.wrapError("list", prefix, err)
		}
		if err := use(page); err != nil {
			return nil, err
		}
		listing = append(listing, page...)
		if next == nil {
			break
		}
		in.ContinuationToken = next
	}
	// S3 sorts them itself, but SeaweedFS goes folder by folder.
	slices.SortFunc(listing, func(a, b store.ListEntry) int { return cmp.Compare(a.Key, b.Key) })
	return listing, nil
}

func (b *Bucket) listRequest(prefix string) *s3.ListObjectsV2Input {
	// Unencoded, one control character in a key would make a whole page unparsable.
	return &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: aws.String(b.base + prefix), EncodingType: types.EncodingTypeUrl}
}

// listPage returns one page of a listing, and the token for the next if there is one.
func (b *Bucket) listPage(ctx context.Context, in *s3.ListObjectsV2Input) (listing []store.ListEntry, next *string, _ error) {
	page, err := b.fetchPage(ctx, in)
	if err != nil {
		return nil, nil, err
	}
	for _, object := range page.Contents {
		key := aws.ToString(object.Key)
		if page.EncodingType == types.EncodingTypeUrl {
			key, err = url.QueryUnescape(key)
		}
		if err != nil {
			return nil, nil, err
		}
		listing = append(listing, store.ListEntry{
			Key:      strings.TrimPrefix(key, b.base),
			ETag:     unquoteETag(object.ETag),
			Size:     aws.ToInt64(object.Size),
			Modified: aws.ToTime(object.LastModified),
		})
	}
	if *page.IsTruncated {
		next = page.NextContinuationToken
	}
	return listing, next, nil
}

// fetchPage fetches one page, and retries if it was cut short. The SDK takes an empty
// response for an empty listing, which would hide every object.
func (b *Bucket) fetchPage(ctx context.Context, in *s3.ListObjectsV2Input) (*s3.ListObjectsV2Output, error) {
	for range maxAttempts {
		page, err := b.client.ListObjectsV2(ctx, in)
		switch {
		case errors.As(err, new(*smithy.DeserializationError)):
		case err != nil:
			return nil, err
		case page.IsTruncated == nil:
		case *page.IsTruncated && aws.ToString(page.NextContinuationToken) == "":
		default:
			return page, nil
		}
	}
	return nil, errors.New("the server keeps cutting the listing short")
}
