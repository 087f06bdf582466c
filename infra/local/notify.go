package local

import (
	"context"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/infra/cfn"
)

// notify queues the template's notifications for a request that S3 has served,
// before its client hears of that. kumo would send them a moment later, and then
// an empty queue would not prove that all work is done.
func (s *Stack) notify(response *http.Response) error {
	r := response.Request
	key, inBucket := strings.CutPrefix(r.URL.Path, "/"+s.Name+"/")
	isPart := r.Method == http.MethodPut && r.URL.Query().Has("uploadId")
	isWhole := r.Method == http.MethodPut && !isPart || r.Method == http.MethodPost && r.URL.Query().Has("uploadId")
	if !inBucket || !isWhole || response.StatusCode != http.StatusOK {
		return nil
	}
	for _, c := range s.Template.Resources["Bucket"].Properties.NotificationConfiguration.QueueConfigurations {
		if c.Event != "s3:ObjectCreated:*" || !strings.HasPrefix(key, c.Filter.S3Key.Rules[0].Value) {
			continue
		}
		message := &sqs.SendMessageInput{QueueUrl: aws.String(cfn.QueueURL(c.Queue)), MessageBody: aws.String(string(PutEvent(s.Name, key)))}
		if _, err := s.SQS.SendMessage(context.WithoutCancel(r.Context()), message); err != nil {
			return err
		}
	}
	return nil
}
