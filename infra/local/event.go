package local

import (
	"encoding/json"
	"net/url"

	"github.com/aws/aws-lambda-go/events"
)

// PutEvent returns the S3 event notification for an upload of keys.
func PutEvent(bucket string, keys ...string) []byte { return s3Event(objectCreated, bucket, keys...) }

// The names of S3's events.
const (
	objectCreated = "ObjectCreated:Put"
	objectPosted  = "ObjectCreated:Post"
	objectRemoved = "ObjectRemoved:Delete"
)

func s3Event(name, bucket string, keys ...string) []byte {
	var event events.S3Event
	for _, key := range keys {
		event.Records = append(event.Records, events.S3EventRecord{
			EventSource: "aws:s3",
			EventName:   name,
			S3: events.S3Entity{
				Bucket: events.S3Bucket{Name: bucket},
				Object: events.S3Object{Key: url.QueryEscape(key)},
			},
		})
	}
	payload, _ := json.Marshal(event) // cannot fail on strings and a zero time
	return payload
}

// FunctionFor returns the logical ID of the function that handles an event.
func FunctionFor(payload []byte) string {
	var event struct{ Task string }
	if err := json.Unmarshal(payload, &event); err == nil && event.Task != "" {
		return "GradeFunction"
	}
	return "SolveFunction"
}
