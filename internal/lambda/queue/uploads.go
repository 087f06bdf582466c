package queue

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

// notification is the least of an S3 event that the solve function needs.
const notification = `{"Records":[{"eventSource":"aws:s3","eventName":"ObjectCreated:Put","s3":{"bucket":{"name":%q},"object":{"key":%q}}}]}`

// SendUploads tells the solve queue of each key under base, as S3 does of an upload.
func SendUploads(ctx context.Context, client *sqs.Client, queueURL, bucket, base string, keys []string) error {
	notifications := make([]json.RawMessage, len(keys))
	for i, key := range keys {
		notifications[i] = fmt.Appendf(nil, notification, bucket, url.QueryEscape(base+key))
	}
	if err := (Queue[json.RawMessage]{Client: client, URL: queueURL}).Send(ctx, notifications); err != nil {
		return fmt.Errorf("send inputs to the solve queue, %s: %w", queueURL, err)
	}
	return nil
}
