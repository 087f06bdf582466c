package event

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// add decodes a notification, as S3 sends it or as SNS or EventBridge pass it on.
func (m *Message) add(text string) error {
	var p payload
	err := json.Unmarshal([]byte(text), &p)
	switch {
	case err != nil:
		return fmt.Errorf("not an S3 notification in JSON: %.80q: %w", text, err)
	case p.Event == "s3:TestEvent":
		m.Ignored = append(m.Ignored, p.Event)
		return nil
	case p.Key != "": // a task
		m.Task = &p.Task
		return nil
	case p.TopicArn != "":
		return m.add(p.Message)
	case p.DetailType != "":
		return m.addEventBridge(p)
	case len(p.Records) == 0:
		return unsupported("JSON without Records")
	}
	var errs []error // one bad record does not stop the others
	for _, r := range p.Records {
		errs = append(errs, m.addRecord(r))
	}
	return errors.Join(errs...)
}

// harmlessEvents are the name prefixes of the events that leave a key's content as it was, and
// as readable. Any other is looked at, or fails its message. The function's own reads must be
// among them, or with a trail each would cause another.
var harmlessEvents = []string{
	"ObjectTagging:", "ObjectAcl:", "ObjectRestore:Post", "ObjectRestore:Delete", "LifecycleTransition", "IntelligentTiering", "Replication:",
	"Object Tags", "Object ACL", "Object Restore Initiated", "Object Restore Expired", "Object Storage Class", "Object Access Tier",
	"Get", "Head", "List", "Select", "CreateMultipartUpload", "UploadPart", "AbortMultipartUpload", "CreateBucket", "PutBucket", "DeleteBucket",
}

func isHarmless(name string) bool {
	return slices.ContainsFunc(harmlessEvents, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (m *Message) addRecord(r record) error {
	name := strings.TrimPrefix(r.EventName, "s3:")
	switch {
	case r.EventSource == "aws:sns":
		return m.add(r.SNS.Message)
	case r.EventSource != "aws:s3":
		return unsupported(fmt.Sprintf("a record from %q", r.EventSource))
	case name == "" || r.S3.isIncomplete():
		return errors.New("an S3 record lacks its event name, bucket or key")
	case isHarmless(name):
		m.Ignored = append(m.Ignored, name)
		return nil
	}
	key, err := url.QueryUnescape(r.S3.Object.Key)
	if err != nil {
		return fmt.Errorf("the key %q is not form-encoded: %w", r.S3.Object.Key, err)
	}
	m.Uploads = append(m.Uploads, Upload{Bucket: r.S3.Bucket.Name, Key: key})
	return nil
}

// addEventBridge adds the key both as it is given and decoded. Sources differ
// on whether it is encoded, and both "a+b" and "a b" may exist.
func (m *Message) addEventBridge(p payload) error {
	name := cmp.Or(p.Detail.EventName, p.DetailType)
	call := p.Detail.RequestParameters
	given := Upload{Bucket: cmp.Or(p.Detail.Bucket.Name, call.BucketName), Key: cmp.Or(p.Detail.Object.Key, call.Key)}
	switch {
	case p.Source != "aws.s3":
		return unsupported(fmt.Sprintf("an EventBridge event from %q", p.Source))
	case isHarmless(name):
		m.Ignored = append(m.Ignored, name)
		return nil
	case given.Bucket == "" || given.Key == "":
		return fmt.Errorf("the EventBridge event %q lacks its bucket or key", name)
	}
	m.Uploads = append(m.Uploads, given)
	decoded, err := url.QueryUnescape(given.Key)
	if err == nil && decoded != given.Key {
		m.Uploads = append(m.Uploads, Upload{Bucket: given.Bucket, Key: decoded})
	}
	return nil
}

func unsupported(kind string) error {
	return fmt.Errorf("%s is not supported: send S3's notifications, as they are or by SNS or EventBridge", kind)
}
