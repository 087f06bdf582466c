package s3store

import (
	"context"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"example.com/tempter/internal/parallel"
)

const (
	// A larger object is sent in parts. One PUT takes up to 5 GiB, but must start over if it breaks.
	multipartThreshold = 4 * partSize
	partSize           = 64 << 20
	maxParts           = 10_000
	partConcurrency    = 4
)

// putMultipart stores an object by a multipart upload, which it aborts if it fails.
func (b *Bucket) putMultipart(ctx context.Context, in *s3.PutObjectInput, body *io.SectionReader) (etag *string, err error) {
	started, err := b.client.CreateMultipartUpload(ctx, &s3.CreateMultipartUploadInput{
		Bucket: in.Bucket, Key: in.Key, ContentType: in.ContentType, Metadata: in.Metadata,
		ChecksumAlgorithm: types.ChecksumAlgorithmCrc32,
	})
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil { // or its parts would be billed until a lifecycle rule removes them
			_, _ = b.client.AbortMultipartUpload(context.WithoutCancel(ctx),
				&s3.AbortMultipartUploadInput{Bucket: in.Bucket, Key: in.Key, UploadId: started.UploadId})
		}
	}()
	size := max(partSize, body.Size()/maxParts+1)
	parts := make([]types.CompletedPart, (body.Size()+size-1)/size)
	err = parallel.ForEach(ctx, partConcurrency, parts, func(ctx context.Context, i int, _ types.CompletedPart) error {
		number := aws.Int32(int32(i + 1))
		offset := int64(i) * size
		sent, err := b.client.UploadPart(ctx, &s3.UploadPartInput{
			Bucket: in.Bucket, Key: in.Key, UploadId: started.UploadId, PartNumber: number,
			Body: io.NewSectionReader(body, offset, min(size, body.Size()-offset)), ChecksumAlgorithm: types.ChecksumAlgorithmCrc32,
		})
		if err == nil {
			parts[i] = types.CompletedPart{PartNumber: number, ETag: sent.ETag, ChecksumCRC32: sent.ChecksumCRC32}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	done, err := b.client.CompleteMultipartUpload(ctx, &s3.CompleteMultipartUploadInput{
		Bucket: in.Bucket, Key: in.Key, UploadId: started.UploadId, MultipartUpload: &types.CompletedMultipartUpload{Parts: parts},
	})
	if err != nil {
		return nil, err
	}
	return done.ETag, nil
}
