// Package queue sends the functions' tasks to SQS. Start with [Queue].
package queue

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"example.com/tempter/internal/parallel"
)

const (
	maxBatch             = 10 // the most messages that SQS takes in one request
	maxConcurrentBatches = 32
)

// A Queue is an SQS queue whose messages are the JSON of a Task.
type Queue[Task any] struct {
	Client *sqs.Client
	URL    string
}

// Send queues the tasks.
func (q Queue[Task]) Send(ctx context.Context, tasks []Task) error {
	return parallel.ForEach(ctx, maxConcurrentBatches, slices.Collect(slices.Chunk(tasks, maxBatch)), q.sendBatch)
}

func (q Queue[Task]) sendBatch(ctx context.Context, _ int, batch []Task) error {
	in := &sqs.SendMessageBatchInput{QueueUrl: &q.URL}
	for i, task := range batch {
		body, err := json.Marshal(task)
		if err != nil {
			return err
		}
		in.Entries = append(in.Entries, types.SendMessageBatchRequestEntry{Id: aws.String(strconv.Itoa(i)), MessageBody: aws.String(string(body))})
	}
	out, err := q.Client.SendMessageBatch(ctx, in)
	if err == nil && len(out.Failed) > 0 { // even though the call succeeded
		return fmt.Errorf("SQS refused %d messages: %s", len(out.Failed), aws.ToString(out.Failed[0].Code))
	}
	return err
}

// Redeliver makes a message that has been received visible again after a delay.
func (q Queue[_]) Redeliver(ctx context.Context, receiptHandle string, delay time.Duration) error {
	_, err := q.Client.ChangeMessageVisibility(ctx, &sqs.ChangeMessageVisibilityInput{
		QueueUrl:          &q.URL,
		ReceiptHandle:     &receiptHandle,
		VisibilityTimeout: int32(delay.Seconds()),
	})
	return err
}
