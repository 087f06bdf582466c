package local

import (
	"context"
	"encoding/xml"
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
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil
	}
	name, keys := s.changes(response.Request)
	kind, _, _ := strings.Cut(name, ":")
	for _, c := range s.Template.Resources["Bucket"].Properties.NotificationConfiguration.QueueConfigurations {
		for _, key := range keys {
			key = strings.TrimSuffix(key, folderMark)
			if c.Event != "s3:"+kind+":*" || !strings.HasPrefix(key, c.Filter.S3Key.Rules[0].Value) {
				continue
			}
			message := &sqs.SendMessageInput{QueueUrl: aws.String(cfn.QueueURL(c.Queue)), MessageBody: aws.String(string(notification(name, s.Name, key)))}
			if _, err := s.SQS.SendMessage(context.WithoutCancel(response.Request.Context()), message); err != nil {
				return err
			}
		}
	}
	return nil
}

// changes returns the event that a request causes in the bucket, and its keys.
func (s *Stack) changes(r *http.Request) (name string, keys []string) {
	bucket, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	inParts := r.URL.Query().Has("uploadId")
	switch {
	case bucket != s.Name:
		return "", nil
	case r.Method == http.MethodPut && !inParts, r.Method == http.MethodPost && inParts:
		return created, []string{key}
	case r.Method == http.MethodDelete && !inParts:
		return removed, []string{key}
	case isBatchDelete(r):
		var batch struct {
			Keys []string `xml:"Object>Key"`
		}
		_ = xml.Unmarshal(bodyOf(r), &batch) // S3 has accepted it
		return removed, batch.Keys
	}
	return "", nil
}

func isBatchDelete(r *http.Request) bool {
	return r.Method == http.MethodPost && r.URL.Query().Has("delete")
}
