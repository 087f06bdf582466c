package infra_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/s3store"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/storetest"
)

// deleteObjects deletes keys in one request, as `aws s3api delete-objects` does.
func deleteObjects(t *testing.T, s *blackbox.Stack, keys ...string) {
	t.Helper()
	var batch types.Delete
	for _, key := range keys {
		batch.Objects = append(batch.Objects, types.ObjectIdentifier{Key: &key})
	}
	_, err := s.S3.DeleteObjects(t.Context(), &s3.DeleteObjectsInput{Bucket: &s.Name, Delete: &batch})
	storetest.Check(t, err)
}

func TestAFolderMarkerKeepsItsSlash(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{})
	s.Write(blackbox.Files{"inputs/week 1/": "", "inputs/week 1/a.in": blackbox.Yes, "inputs/week 2/": ""})
	s.WaitForQueue("SolveQueue")
	keys := storetest.Keys(t, s.Bucket, "inputs/")
	if !slices.Equal(keys, []string{"inputs/week 1/", "inputs/week 1/a.in", "inputs/week 2/"}) {
		t.Errorf("the inputs are %q, want the markers as they were written", keys)
	}
	_, err := s.RunSchedule(t.Context(), time.Now())
	storetest.Check(t, err)
	outputs := s.Read("outputs/")
	if !maps.Equal(outputs, blackbox.Files{"outputs/week 1/a.out": "YES\n"}) {
		t.Errorf("the outputs are %q, want no result for a marker", outputs)
	}
	dead, err := s.QueueDepth(t.Context(), "SolveDeadLetterQueue")
	storetest.Check(t, err)
	if dead > 0 {
		t.Errorf("%d dead letters, want none", dead)
	}

	s.Delete("inputs/week 1/")
	deleteObjects(t, s, "inputs/week 2/")
	keys = storetest.Keys(t, s.Bucket, "inputs/")
	if !slices.Equal(keys, []string{"inputs/week 1/a.in"}) {
		t.Errorf("the inputs are %q, want the markers gone", keys)
	}
}

func TestQueueURLsPointAtTheStack(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{NoPolling: true})
	queue, err := s.SQS.GetQueueUrl(t.Context(), &sqs.GetQueueUrlInput{QueueName: aws.String(s.Name + "-SolveQueue")})
	storetest.Check(t, err)
	if !strings.HasPrefix(*queue.QueueUrl, s.URL+"/") {
		t.Fatalf("the URL is %s, want it at %s", *queue.QueueUrl, s.URL)
	}
	_, err = s.SQS.SendMessage(t.Context(), &sqs.SendMessageInput{QueueUrl: queue.QueueUrl, MessageBody: aws.String("a")})
	storetest.Check(t, err)
}

func TestDeletesSendNotifications(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{NoPolling: true})
	s.Delete("inputs/a.in")
	deleteObjects(t, s, "inputs/b.in", "outputs/b.out")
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

func TestKumoMeetsTheStoreContract(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{NoPolling: true})
	storetest.Contract(t, s.Bucket)
}

func TestIAMPoliciesAreEnforced(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{NoPolling: true})
	cfg := local.AWSConfig(s.URL)
	cfg.Credentials = credentials.NewStaticCredentialsProvider("SolveFunction", "test", "")
	asFunction := s3store.New(s3store.NewClient(cfg), s.Name, "")
	for key, allowed := range map[string]bool{"outputs/a": true, "inputs/a": false} {
		_, err := asFunction.Put(t.Context(), key, store.PutInput{Body: strings.NewReader("")})
		if (err == nil) != allowed {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

func TestAnInvocationEndsAtSolveTimeout(t *testing.T) {
	t.Parallel()
	neverAnswer := func(http.Handler) http.Handler {
		return http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	}
	s := blackbox.StartStack(t, local.Options{NoPolling: true, Middleware: neverAnswer, Parameters: map[string]string{"SolveTimeout": "3"}})
	_, err := local.BuildFunction(t.Context(), s.Root, "SolveFunction")
	storetest.Check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // less than the default timeout
	defer cancel()
	_, err = s.Functions["SolveFunction"].Invoke(ctx, local.PutEvent(s.Name, "inputs/a.in"))
	if err == nil {
		t.Error("the invocation succeeded without S3")
	}
	if ctx.Err() != nil {
		t.Error("the invocation outlasted SolveTimeout")
	}
}

func TestAPresignedPOSTIsAnswered(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{})
	policy := base64.StdEncoding.EncodeToString([]byte(`{"expiration": "2999-01-01T00:00:00Z", "conditions": [{"key": "inputs/boto3.in"}]}`))
	for name, fields := range map[string]map[string]string{
		"named":      {"key": "inputs/named.in"},
		"boto3":      {"key": "inputs/boto3.in", "policy": policy, "AWSAccessKeyId": "test", "signature": "test"},
		"from file":  {"key": "inputs/${filename}"},
		"redirected": {"key": "inputs/redirected.in", "success_action_redirect": s.URL + "/" + s.Name},
	} {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		for field, value := range fields {
			storetest.Check(t, form.WriteField(field, value))
		}
		file, err := form.CreateFormFile("file", name+".in")
		storetest.Check(t, err)
		_, err = io.WriteString(file, blackbox.Yes)
		storetest.Check(t, err)
		storetest.Check(t, form.Close())
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+"/"+s.Name, &body)
		storetest.Check(t, err)
		request.Header.Set("Content-Type", form.FormDataContentType())
		response, err := http.DefaultClient.Do(request)
		storetest.Check(t, err)
		storetest.Check(t, response.Body.Close())

		s.WaitForQueue("SolveQueue")
		storetest.Expect(t, s.Bucket, "outputs/"+name+".out", "YES\n")
	}
}

func TestAPUTThatExpectsItGetsOneContinue(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{NoPolling: true})
	for _, content := range []string{"", blackbox.Yes} {
		var interim []int
		ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{
			Got1xxResponse: func(code int, _ textproto.MIMEHeader) error {
				interim = append(interim, code)
				return nil
			},
		})
		request, err := http.NewRequestWithContext(ctx, http.MethodPut, s.URL+"/"+s.Name+"/inputs/a.in", strings.NewReader(content))
		storetest.Check(t, err)
		request.Header.Set("Expect", "100-continue")
		response, err := http.DefaultClient.Do(request)
		storetest.Check(t, err)
		storetest.Check(t, response.Body.Close())
		if !slices.Equal(interim, []int{http.StatusContinue}) {
			t.Errorf("%d bytes: the interim responses are %v, want one 100", len(content), interim)
		}
		storetest.Expect(t, s.Bucket, "inputs/a.in", content)
	}
}
