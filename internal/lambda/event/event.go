// Package event decodes what the solve function is invoked with.
//
// It routes by the fields that name a payload's kind. The SDK's event types
// would take any JSON for an empty success, and let one odd time stamp or key
// spoil a whole batch.
package event

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// An Event is one invocation's payload.
type Event struct {
	FromQueue bool
	Messages  []Message // just one, without an ID, unless FromQueue
}

// A Message is one S3 notification.
type Message struct {
	ID          string
	Redelivered bool
	Uploads     []Upload
	Ignored     []string // the kinds of event in it that need no work
	Err         error    // why it, or a part of it, cannot be understood
}

// An Upload names an object to look at. Its event may be late or repeated, so
// the event's other fields, such as the ETag, are not used.
type Upload struct{ Bucket, Key string }

type payload struct {
	Records    []record
	Event      string // S3's test event
	TopicArn   string // SNS, in a queue
	DetailType string `json:"detail-type"` // EventBridge
}

type record struct {
	EventSource, EventName string
	S3                     struct {
		Bucket struct{ Name string }
		Object struct{ Key string }
	}
	MessageID, Body string
	Attributes      struct{ ApproximateReceiveCount string }
}

// Decode never fails as a whole: each message carries its own error.
func Decode(text []byte) Event {
	p, err := parse(text)
	if err != nil || len(p.Records) == 0 || p.Records[0].EventSource != "aws:sqs" {
		return Event{Messages: []Message{notification(p, err)}}
	}
	e := Event{FromQueue: true}
	for _, r := range p.Records {
		m := notification(parse([]byte(r.Body)))
		count := r.Attributes.ApproximateReceiveCount
		m.ID = r.MessageID
		m.Redelivered = count != "" && count != "1"
		e.Messages = append(e.Messages, m)
	}
	return e
}

func parse(text []byte) (p payload, _ error) {
	if err := json.Unmarshal(text, &p); err != nil {
		return p, fmt.Errorf("not an S3 notification in JSON: %.80q: %w", text, err)
	}
	return p, nil
}

func notification(p payload, err error) (m Message) {
	switch {
	case err != nil:
		m.Err = err
	case p.Event == "s3:TestEvent":
		m.Ignored = []string{p.Event}
	case p.TopicArn != "":
		m.Err = unsupported("an SNS notification")
	case p.DetailType != "":
		m.Err = unsupported(fmt.Sprintf("an EventBridge event (%q)", p.DetailType))
	case len(p.Records) == 0:
		m.Err = unsupported("JSON without Records")
	default:
		// One bad record does not stop the others.
		for _, r := range p.Records {
			if err := m.add(r); err != nil {
				m.Err = errors.Join(m.Err, err)
			}
		}
	}
	return m
}

func (m *Message) add(r record) error {
	name := strings.TrimPrefix(r.EventName, "s3:")
	key, err := url.QueryUnescape(r.S3.Object.Key)
	switch {
	case r.EventSource != "aws:s3":
		return unsupported(fmt.Sprintf("a record from %q", r.EventSource))
	case name == "" || r.S3.Bucket.Name == "" || r.S3.Object.Key == "":
		return errors.New("an S3 record lacks its event name, bucket or key")
	case !strings.HasPrefix(name, "ObjectCreated:"):
		m.Ignored = append(m.Ignored, name)
	case err != nil:
		return fmt.Errorf("the key %q is not form-encoded: %w", r.S3.Object.Key, err)
	default:
		m.Uploads = append(m.Uploads, Upload{Bucket: r.S3.Bucket.Name, Key: key})
	}
	return nil
}

func unsupported(kind string) error {
	return fmt.Errorf("%s is not supported: send S3 notifications, through SQS or directly", kind)
}
