package local

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"example.com/tempter/infra/cfn"
)

const defaultPollers = 4

// An Invoker runs a function on a payload.
type Invoker func(ctx context.Context, payload []byte) ([]byte, error)

// PollQueue invokes a function with batches from its queue until ctx ends, like a
// Lambda event source mapping, except that a failed message is redelivered at once.
func PollQueue(ctx context.Context, client *sqs.Client, source cfn.EventSource, invoke Invoker) {
	queue := aws.String(cfn.QueueURL(source.Queue))
	for ctx.Err() == nil {
		batch, err := client.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{
			QueueUrl:                    queue,
			MaxNumberOfMessages:         int32(source.BatchSize),
			WaitTimeSeconds:             1,
			MessageSystemAttributeNames: []types.MessageSystemAttributeName{types.MessageSystemAttributeNameAll},
		})
		if err != nil {
			time.Sleep(10 * time.Millisecond)
			continue
		}
		if len(batch.Messages) == 0 {
			continue
		}
		failed := invokeBatch(ctx, source, batch.Messages, invoke)
		// If one of these calls fails, the message is redelivered.
		for _, m := range batch.Messages {
			if failed(*m.MessageId) {
				_, _ = client.ChangeMessageVisibility(ctx, &sqs.ChangeMessageVisibilityInput{QueueUrl: queue, ReceiptHandle: m.ReceiptHandle})
			} else {
				_, _ = client.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: queue, ReceiptHandle: m.ReceiptHandle})
			}
		}
	}
}

// invokeBatch invokes the function on a batch, and returns a test of whether a message failed.
func invokeBatch(ctx context.Context, source cfn.EventSource, messages []types.Message, invoke Invoker) (failed func(id string) bool) {
	var event events.SQSEvent
	for _, m := range messages {
		event.Records = append(event.Records, events.SQSMessage{
			MessageId:      *m.MessageId,
			ReceiptHandle:  *m.ReceiptHandle,
			Body:           *m.Body,
			Attributes:     m.Attributes,
			EventSource:    "aws:sqs",
			EventSourceARN: source.Queue,
			AWSRegion:      cfn.Region,
		})
	}
	payload, _ := json.Marshal(event) // strings always encode
	body, err := invoke(ctx, payload)
	var response events.SQSEventResponse
	if err == nil && slices.Contains(source.FunctionResponseTypes, "ReportBatchItemFailures") {
		err = json.Unmarshal(body, &response)
	}
	return func(id string) bool {
		return err != nil || slices.Contains(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: id})
	}
}

// QueueDepth counts the messages, waiting or in flight, in the queue with that logical ID.
func (s *Stack) QueueDepth(ctx context.Context, queue string) (int, error) {
	out, err := s.SQS.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{
		QueueUrl:       aws.String(cfn.QueueURL(s.Name + "-" + queue)),
		AttributeNames: []types.QueueAttributeName{types.QueueAttributeNameAll},
	})
	if err != nil {
		return 0, err
	}
	waiting, err := strconv.Atoi(out.Attributes["ApproximateNumberOfMessages"])
	if err != nil {
		return 0, err
	}
	inFlight, err := strconv.Atoi(out.Attributes["ApproximateNumberOfMessagesNotVisible"])
	return waiting + inFlight, err
}

// Drain waits until the queue is empty. That proves that its work is done: a message is
// queued before the request that caused it returns, and counts until it is deleted.
// The work of SolveQueue may go on in SolvePartQueue, so it then waits for that too.
func (s *Stack) Drain(ctx context.Context, queue string) error {
	err := s.waitUntilEmpty(ctx, queue)
	if err != nil || queue != "SolveQueue" {
		return err
	}
	return s.waitUntilEmpty(ctx, "SolvePartQueue")
}

// Purge deletes the messages in the queue with that logical ID.
func (s *Stack) Purge(ctx context.Context, queue string) error {
	_, err := s.SQS.PurgeQueue(ctx, &sqs.PurgeQueueInput{QueueUrl: aws.String(cfn.QueueURL(s.Name + "-" + queue))})
	return err
}

func (s *Stack) waitUntilEmpty(ctx context.Context, queue string) error {
	const maxDelay = 50 * time.Millisecond
	for delay := 2 * time.Millisecond; ; delay = min(2*delay, maxDelay) {
		depth, err := s.QueueDepth(ctx, queue)
		if err != nil || depth == 0 {
			return err
		}
		time.Sleep(delay)
	}
}

// CancelOnDeadLetter returns a context that is cancelled once that dead-letter queue has a message.
func (s *Stack) CancelOnDeadLetter(ctx context.Context, queue string) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for ctx.Err() == nil {
			depth, err := s.QueueDepth(ctx, queue)
			if err == nil && depth > 0 {
				cancel(fmt.Errorf("a message went to %s", queue))
			}
			time.Sleep(200 * time.Millisecond)
		}
	}()
	return ctx, func() { cancel(nil) }
}
