package local

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"example.com/tempter/infra/cfn"
)

// concurrency is how many batches of each queue run at once.
const concurrency = 4

// An Invoker runs a function on a payload.
type Invoker func(ctx context.Context, payload []byte) ([]byte, error)

// Poll feeds a function from its queue until ctx ends, as Lambda does, except
// that a failed message comes again at once.
func Poll(ctx context.Context, client *sqs.Client, trigger cfn.Trigger, invoke Invoker) {
	queue := aws.String(cfn.QueueURL(trigger.Queue))
	for ctx.Err() == nil {
		batch, err := client.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{
			QueueUrl:                    queue,
			MaxNumberOfMessages:         int32(trigger.BatchSize),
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
		failed := deliver(ctx, trigger, batch.Messages, invoke)
		// If one of these calls fails, the message just comes again.
		for _, m := range batch.Messages {
			if failed(*m.MessageId) {
				_, _ = client.ChangeMessageVisibility(ctx, &sqs.ChangeMessageVisibilityInput{QueueUrl: queue, ReceiptHandle: m.ReceiptHandle})
			} else {
				_, _ = client.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: queue, ReceiptHandle: m.ReceiptHandle})
			}
		}
	}
}

// deliver invokes the function on a batch, and tells which messages have failed.
func deliver(ctx context.Context, trigger cfn.Trigger, messages []types.Message, invoke Invoker) (failed func(id string) bool) {
	var event events.SQSEvent
	for _, m := range messages {
		event.Records = append(event.Records, events.SQSMessage{
			MessageId:      *m.MessageId,
			ReceiptHandle:  *m.ReceiptHandle,
			Body:           *m.Body,
			Attributes:     m.Attributes,
			EventSource:    "aws:sqs",
			EventSourceARN: trigger.Queue,
			AWSRegion:      cfn.Region,
		})
	}
	payload, _ := json.Marshal(event) // strings always encode
	body, err := invoke(ctx, payload)
	var response events.SQSEventResponse
	if err == nil && slices.Contains(trigger.FunctionResponseTypes, "ReportBatchItemFailures") {
		err = json.Unmarshal(body, &response)
	}
	return func(id string) bool {
		return err != nil || slices.Contains(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: id})
	}
}
