package grade

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
)

// A Queue is the SQS queue of shards.
type Queue struct {
	Client *sqs.Client
	URL    string
}

// Send queues the orders.
func (q Queue) Send(ctx context.Context, orders []Order) error {
	for batch := range slices.Chunk(orders, 10) {
		in := &sqs.SendMessageBatchInput{QueueUrl: &q.URL}
		for i, order := range batch {
			body, err := json.Marshal(order)
			if err != nil {
				return err
			}
			in.Entries = append(in.Entries, types.SendMessageBatchRequestEntry{Id: aws.String(strconv.Itoa(i)), MessageBody: aws.String(string(body))})
		}
		out, err := q.Client.SendMessageBatch(ctx, in)
		if err != nil {
			return err
		}
		if len(out.Failed) > 0 { // even though the call succeeded
			return fmt.Errorf("SQS refused %d shards: %s", len(out.Failed), aws.ToString(out.Failed[0].Code))
		}
	}
	return nil
}
