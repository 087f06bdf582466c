package queue

import (
	"context"
	"fmt"
	"net/url"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

// A Notification is the least of an S3 event that the solve function needs.
type Notification struct {
	Records [1]struct {
		EventSource string `json:"eventSource"`
		EventName   string `json:"eventName"`
		S3          struct {
			Bucket struct {
				Name string `json:"name"`
			} `json:"bucket"`
			Object struct {
				Key string `json:"key"`
			} `json:"object"`
		} `json:"s3"`
	}
}

// SendUploads tells the solve queue of each key under base, as S3 does of an upload.
func SendUploads(ctx context.Context, client *sqs.Client, queueURL, bucket, base string, keys []string) error {
	notifications := make([]Notification, len(keys))
	for i, key := range keys {
		record := &notifications[i].Records[0]
		record.EventSource = "aws:s3"
		record.EventName = "ObjectCreated:Put"
		record.S3.Bucket.Name = bucket
		record.S3.Object.Key = url.QueryEscape(base + key)
	}
	if err := (Queue[Notification]{Client: client, URL: queueURL}).Send(ctx, notifications); err != nil {
		return fmt.Errorf("send inputs to the solve queue, %s: %w", queueURL, err)
	}
	return nil
}
