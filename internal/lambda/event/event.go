// Package event decodes the payload of the solve function. Start with [Decode].
//
// It routes by the fields that name a payload's kind. The SDK's event types
// would decode any JSON as an empty event, and fail a whole batch for one bad
// timestamp or key.
package event

import (
	"encoding/json"
	"strconv"

	"example.com/tempter/internal/pipeline/split"
)

// An Event is one invocation's payload.
type Event struct {
	FromQueue bool
	Messages  []Message // just one, without an ID, unless FromQueue
}

// A Message is one S3 notification, or one task for a split input.
type Message struct {
	ID            string
	ReceiptHandle string
	Receives      int // how often SQS has delivered it, this time included
	Task          *split.Task
	Uploads       []Upload
	Ignored       []string // the kinds of event in it that need no work
	Err           error    // why it, or a part of it, cannot be understood
}

// An Upload names an object that may have changed. Its event may be late or repeated, so
// the event's other fields, such as the ETag, are not used.
type Upload struct{ Bucket, Key string }

type payload struct {
	Records []record
	Event   string // S3's test event

	split.Task

	TopicArn, Message string // SNS, in a queue

	Source     string // EventBridge
	DetailType string `json:"detail-type"`
	Detail     detail
}

// A detail is that of S3's own event, or of a call that CloudTrail has logged.
type detail struct {
	objectRef
	EventName         string
	RequestParameters struct{ BucketName, Key string }
}

type record struct {
	EventSource, EventName string
	S3                     objectRef
	SNS                    struct{ Message string }

	MessageID, ReceiptHandle, Body string // SQS
	Attributes                     struct{ ApproximateReceiveCount string }
}

// An objectRef is the object that an event is about.
type objectRef struct {
	Bucket struct{ Name string }
	Object struct{ Key string }
}

func (s objectRef) isIncomplete() bool { return s.Bucket.Name == "" || s.Object.Key == "" }

// Decode decodes a payload. It never fails as a whole: each message carries its own error.
func Decode(text []byte) Event {
	var p payload
	err := json.Unmarshal(text, &p)
	if err != nil || len(p.Records) == 0 || p.Records[0].EventSource != "aws:sqs" {
		var m Message
		m.Err = m.add(string(text))
		return Event{Messages: []Message{m}}
	}
	e := Event{FromQueue: true}
	for _, r := range p.Records {
		m := Message{ID: r.MessageID, ReceiptHandle: r.ReceiptHandle}
		m.Receives, _ = strconv.Atoi(r.Attributes.ApproximateReceiveCount) // an event that was made by hand has none
		m.Err = m.add(r.Body)
		e.Messages = append(e.Messages, m)
	}
	return e
}
