package event

import (
	"fmt"
	"strings"
	"testing"
)

func s3(name, key string) string {
	return fmt.Sprintf(`{"eventSource":"aws:s3","eventName":%q,"eventTime":"not a time","s3":{"bucket":{"name":"b"},"object":{"key":%q}}}`, name, key)
}

func bridge(kind, key string) string {
	return fmt.Sprintf(`{"source":"aws.s3","detail-type":%q,"detail":{"bucket":{"name":"b"},"object":{"key":%q}}}`, kind, key)
}

func trail(call, key string) string {
	return fmt.Sprintf(`{"source":"aws.s3","detail-type":"AWS API Call via CloudTrail","detail":{"eventName":%q,"requestParameters":{"bucketName":"b","key":%q}}}`, call, key)
}

func records(list ...string) string { return `{"Records":[` + strings.Join(list, ",") + `]}` }

func TestEachPayloadIsDecodedIgnoredOrRefused(t *testing.T) {
	for _, c := range []struct{ payload, uploads, ignored, refusal string }{
		{payload: records(s3("ObjectCreated:Put", "a+b%2B%2541%E8%BF%B7//..")), uploads: "{b a b+%41迷//..}"},
		{payload: records(s3("s3:ObjectCreated:Copy", "a")), uploads: "{b a}"},
		{payload: records(s3("ObjectCreated:Put", "%zz"), s3("ObjectCreated:Put", "a")), uploads: "{b a}", refusal: "not form-encoded"},
		{payload: records(s3("ObjectRemoved:Delete", "a"), s3("s3:LifecycleTransition", "b")), uploads: "{b a}", ignored: "LifecycleTransition"},
		{payload: `{"Event":"s3:TestEvent"}`, ignored: "s3:TestEvent"},
		{payload: fmt.Sprintf(`{"TopicArn":"arn","Message":%q}`, records(s3("ObjectCreated:Put", "a+b"))), uploads: "{b a b}"},
		{payload: records(fmt.Sprintf(`{"EventSource":"aws:sns","Sns":{"Message":%q}}`, bridge("Object Deleted", "a"))), uploads: "{b a}"},
		{payload: `{"TopicArn":"arn","Message":"{\"Event\":\"s3:TestEvent\"}"}`, ignored: "s3:TestEvent"},
		{payload: `{"TopicArn":"arn","Message":"hello"}`, refusal: "not an S3 notification"},
		{payload: bridge("Object Created", "a+b"), uploads: "{b a+b} {b a b}"},
		{payload: bridge("Object Created", "100%"), uploads: "{b 100%}"},
		{payload: bridge("Object Tags Added", "a"), ignored: "Object Tags Added"},
		{payload: bridge("Object Restore Completed", "a"), uploads: "{b a}"},
		{payload: records(s3("ObjectRestore:Post", "a"), s3("ObjectRestore:Completed", "b")), uploads: "{b b}", ignored: "ObjectRestore:Post"},
		{payload: bridge("Object Renamed", "a"), uploads: "{b a}"},
		{payload: trail("CompleteMultipartUpload", "a"), uploads: "{b a}"},
		{payload: trail("GetObject", "a"), ignored: "GetObject"},
		{payload: trail("DeleteObjects", ""), refusal: `"DeleteObjects" lacks`},
		{payload: bridge("Object Created", ""), refusal: "lacks"},
		{payload: `{"source":"aws.events","detail-type":"Scheduled Event","detail":{}}`, refusal: `from "aws.events"`},
		{payload: records(s3("ObjectCreated:Put", "")), refusal: "lacks"},
		{payload: records("{}"), refusal: "not supported"},
		{payload: records(), refusal: "without Records"},
		{payload: "null", refusal: "without Records"},
		{payload: `"hello"`, refusal: "not an S3 notification"},
		{payload: "", refusal: "not an S3 notification"},
	} {
		queued := records(fmt.Sprintf(`{"eventSource":"aws:sqs","messageId":"m","attributes":{"ApproximateReceiveCount":"2"},"body":%q}`, c.payload))
		for payload, fromQueue := range map[string]bool{c.payload: false, queued: true} {
			e := Decode([]byte(payload))
			m := e.Messages[0]
			if e.FromQueue != fromQueue {
				t.Errorf("%s: FromQueue is %v", payload, e.FromQueue)
			}
			if (m.Receives > 1) != fromQueue {
				t.Errorf("%s: it was received %d times", payload, m.Receives)
			}
			if (m.ID == "m") != fromQueue {
				t.Errorf("%s: the ID is %q", payload, m.ID)
			}
			if fmt.Sprint(m.Uploads) != "["+c.uploads+"]" {
				t.Errorf("%s: the uploads are %v, want [%s]", payload, m.Uploads, c.uploads)
			}
			if strings.Join(m.Ignored, " ") != c.ignored {
				t.Errorf("%s: ignored %v, want [%s]", payload, m.Ignored, c.ignored)
			}
			if c.refusal == "" && m.Err != nil {
				t.Errorf("%s: refused: %v", payload, m.Err)
			}
			if !strings.Contains(fmt.Sprint(m.Err), c.refusal) {
				t.Errorf("%s: the error is %v, want one with %q", payload, m.Err, c.refusal)
			}
		}
	}
}
