package e2e_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/s3store"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/storetest"
)

// deleteAtOnce deletes keys in one request, as `aws s3api delete-objects` does.
func deleteAtOnce(t *testing.T, s *local.Stack, keys ...string) {
	t.Helper()
	var batch types.Delete
	for _, key := range keys {
		batch.Objects = append(batch.Objects, types.ObjectIdentifier{Key: &key})
	}
	_, err := s3store.NewClient(local.Config(s.URL)).DeleteObjects(t.Context(), &s3.DeleteObjectsInput{Bucket: &s.Name, Delete: &batch})
	storetest.Check(t, err)
}

func TestAFolderMarkerKeepsItsSlash(t *testing.T) {
	s, _ := start(t, local.Options{})
	settle(t, s, "week 1/", "", "week 1/a.in", storetest.Yes, "week 2/", "")
	if keys := storetest.Keys(t, s.Bucket, "inputs/"); !slices.Equal(keys, []string{"inputs/week 1/", "inputs/week 1/a.in", "inputs/week 2/"}) {
		t.Errorf("the inputs are %q, want the markers as they were written", keys)
	}
	_, err := s.Grade(t.Context(), time.Now())
	storetest.Check(t, err)
	expect(t, s, 0, "week 1/a.out", "YES\n")

	storetest.Check(t, s.Bucket.Delete(t.Context(), "inputs/week 1/", ""))
	deleteAtOnce(t, s, "inputs/week 2/")
	if keys := storetest.Keys(t, s.Bucket, "inputs/"); !slices.Equal(keys, []string{"inputs/week 1/a.in"}) {
		t.Errorf("the inputs are %q, want the markers gone", keys)
	}
}

func TestQueueURLsNameTheStack(t *testing.T) {
	s, _ := start(t, local.Options{Idle: true})
	queue, err := s.SQS.GetQueueUrl(t.Context(), &sqs.GetQueueUrlInput{QueueName: aws.String(s.Name + "-SolveQueue")})
	storetest.Check(t, err)
	if !strings.HasPrefix(*queue.QueueUrl, s.URL+"/") {
		t.Fatalf("the URL is %s, want it at %s", *queue.QueueUrl, s.URL)
	}
	_, err = s.SQS.SendMessage(t.Context(), &sqs.SendMessageInput{QueueUrl: queue.QueueUrl, MessageBody: aws.String("a")})
	storetest.Check(t, err)
}

func TestRemovalsAreNotified(t *testing.T) {
	s, _ := start(t, local.Options{Idle: true})
	storetest.Check(t, s.Bucket.Delete(t.Context(), "inputs/a.in", ""))
	deleteAtOnce(t, s, "inputs/b.in", "outputs/b.out")
	batch, err := s.SQS.ReceiveMessage(t.Context(), &sqs.ReceiveMessageInput{QueueUrl: aws.String(cfn.QueueURL(s.Name + "-SolveQueue")), MaxNumberOfMessages: 10})
	storetest.Check(t, err)
	if len(batch.Messages) != 2 {
		t.Fatalf("%d messages, want one for each input", len(batch.Messages))
	}
	for _, message := range batch.Messages {
		if !strings.Contains(*message.Body, "ObjectRemoved:Delete") {
			t.Errorf("not a removal: %s", *message.Body)
		}
	}
}

// Here the functions get a 403 for every missing key, as they may on S3.
func TestTheWholePathUnderABase(t *testing.T) {
	const base = "c/algo/"
	s, _ := start(t, local.Options{Base: base})
	storetest.Write(t, s.Bucket, "inputs/outside.in", storetest.Yes)
	storetest.Write(t, s.Bucket, base+"inputs/a.in", storetest.Yes)
	storetest.Write(t, s.Bucket, base+"submissions/student1/a.out", "YES\n")
	storetest.Check(t, s.Drain(t.Context(), "SolveQueue"))
	storetest.Expect(t, s.Bucket, base+"outputs/a.out", "YES\n")
	expect(t, s, 0)

	run, err := s.Grade(t.Context(), time.Now())
	storetest.Check(t, err)
	storetest.ExpectPart(t, s.Bucket, base+report.Key(run, report.CSV), "student1,1,1,AC")
	messages := s.Published()
	if len(messages) != 1 {
		t.Fatalf("the messages are %q, want one", messages)
	}
	if !strings.Contains(messages[0].Text, base+report.Key(run, report.HTML)) {
		t.Errorf("the message does not say where the report is: %s", messages[0])
	}
}
