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
	in := b.listRequest(prefix)
	var listing []store.ListEntry
	for more := true; more; more = in.ContinuationToken != nil {
		page, next, err := b.page(ctx, in)
		if err != nil {
			return nil, b.fault("list", prefix, err)
		}
		listing = append(listing, page...)
		in.ContinuationToken = next
	}
	// S3 sorts them itself, but SeaweedFS goes folder by folder.
	slices.SortFunc(listing, func(a, b store.ListEntry) int { return cmp.Compare(a.Key, b.Key) })
	return listing, nil
}

func (b *Bucket) listRequest(prefix string) *s3.ListObjectsV2Input {
	// Unencoded, one control character in a key would spoil a whole page.
	return &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: aws.String(b.base + prefix), EncodingType: types.EncodingTypeUrl}
}

// page returns one page of a listing, and the token for the next if there is one.
func (b *Bucket) page(ctx context.Context, in *s3.ListObjectsV2Input) (listing []store.ListEntry, next *string, _ error) {
	page, err := b.wholePage(ctx, in)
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
		listing = append(listing, store.ListEntry{Key: strings.TrimPrefix(key, b.base), ETag: unquoted(object.ETag)})
	}
	if *page.IsTruncated {
		next = page.NextContinuationToken
	}
	return listing, next, nil
}

// wholePage fetches one page, and again if it was cut short. The SDK takes an empty
// response for an empty listing, which would make every student MISSING.
func (b *Bucket) wholePage(ctx context.Context, in *s3.ListObjectsV2Input) (*s3.ListObjectsV2Output, error) {
	for range maxTries {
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
