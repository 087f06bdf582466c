package local

import (
	"bytes"
	"context"
	"encoding/xml"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/infra/cfn"
)

// sendNotifications queues the bucket's event notifications for a successful S3
// request, before the client gets its response. kumo would send them asynchronously,
// and then an empty queue would not prove that all work is done.
func (s *Stack) sendNotifications(response *http.Response) error {
	// A form may ask for its success to be a 303.
	if response.StatusCode >= http.StatusMultipleChoices && response.StatusCode != http.StatusSeeOther {
		return nil
	}
	name, keys := s.eventFor(response.Request)
	kind, _, _ := strings.Cut(name, ":")
	for _, c := range s.Template.Resources["Bucket"].Properties.NotificationConfiguration.QueueConfigurations {
		for _, key := range keys {
			key = strings.TrimSuffix(key, folderMarkerSuffix)
			if c.Event != "s3:"+kind+":*" || !strings.HasPrefix(key, c.Filter.S3Key.Rules[0].Value) {
				continue
			}
			message := &sqs.SendMessageInput{QueueUrl: aws.String(cfn.QueueURL(c.Queue)), MessageBody: aws.String(string(s3Event(name, s.Name, key)))}
			_, err := s.SQS.SendMessage(context.WithoutCancel(response.Request.Context()), message)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// eventFor returns the name of the S3 event that a request causes, and the keys that it affects.
func (s *Stack) eventFor(r *http.Request) (name string, keys []string) {
	bucket, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	isMultipart := r.URL.Query().Has("uploadId")
	switch {
	case bucket != s.Name:
		return "", nil
	case r.Method == http.MethodPut && !isMultipart, r.Method == http.MethodPost && isMultipart:
		return objectCreated, []string{key}
	case r.Method == http.MethodDelete && !isMultipart:
		return objectRemoved, []string{key}
	case isBatchDelete(r):
		var batch struct {
			Keys []string `xml:"Object>Key"`
		}
		_ = xml.Unmarshal(requestBody(r), &batch) // kumo has already parsed it
		return objectRemoved, batch.Keys
	case isFormPost(r):
		return objectPosted, postedKeys(r)
	}
	return "", nil
}

// postedKeys returns the key that a presigned POST wrote.
func postedKeys(r *http.Request) []string {
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // without a boundary, ReadForm fails
	body := requestBody(r)
	form, err := multipart.NewReader(bytes.NewReader(body), parameters["boundary"]).ReadForm(int64(len(body)))
	if err != nil || len(form.Value["key"]) == 0 || len(form.File["file"]) == 0 {
		return nil
	}
	return []string{strings.ReplaceAll(form.Value["key"][0], "${filename}", form.File["file"][0].Filename)}
}

func isBatchDelete(r *http.Request) bool {
	return r.Method == http.MethodPost && r.URL.Query().Has("delete")
}

func isFormPost(r *http.Request) bool {
	_, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	return r.Method == http.MethodPost && key == "" && strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/form-data")
}
