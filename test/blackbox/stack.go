package blackbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/proctest"
)

// A Stack is one test's local stack, with methods that end the test on an error.
type Stack struct {
	*local.Stack
	S3   *s3.Client
	tb   testing.TB
	logs *local.LogBuffer
}

// StartStack starts a stack, and closes it when the test ends. Unless options name
// it, it gets a random name. If the test fails, the functions' output is logged.
func StartStack(tb testing.TB, options local.Options) *Stack {
	tb.Helper()
	logs := new(local.LogBuffer)
	options.Root = proctest.ModuleRoot(tb)
	options.Name = cmp.Or(options.Name, strings.ToLower(rand.Text()))
	options.Logs = logs
	stack, err := local.Start(tb.Context(), options)
	Must(tb, err)
	tb.Cleanup(func() {
		stack.Close()
		if tb.Failed() {
			tb.Logf("the functions printed:\n%s", logs)
		}
	})
	client := s3.NewFromConfig(local.AWSConfig(stack.URL), func(o *s3.Options) {
		o.UsePathStyle = true
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	})
	return &Stack{Stack: stack, S3: client, tb: tb, logs: logs}
}

// Log returns what the functions have printed.
func (s *Stack) Log() string { return s.logs.String() }

// RunCLI runs tempter in dir, with this stack as its endpoint.
func (s *Stack) RunCLI(dir string, args ...string) proctest.Result {
	s.tb.Helper()
	return Run(s.tb, dir, append(args, "--endpoint-url", s.URL)...)
}

// Write uploads files.
func (s *Stack) Write(files Files) {
	s.tb.Helper()
	for key, content := range files {
		_, err := s.S3.PutObject(s.tb.Context(), &s3.PutObjectInput{Bucket: &s.Name, Key: &key, Body: strings.NewReader(content)})
		Must(s.tb, err)
	}
}

// Delete removes an object.
func (s *Stack) Delete(key string) {
	s.tb.Helper()
	_, err := s.S3.DeleteObject(s.tb.Context(), &s3.DeleteObjectInput{Bucket: &s.Name, Key: &key})
	Must(s.tb, err)
}

// Read returns the objects whose keys start with prefix.
func (s *Stack) Read(prefix string) Files {
	s.tb.Helper()
	files := Files{}
	pages := s3.NewListObjectsV2Paginator(s.S3, &s3.ListObjectsV2Input{Bucket: &s.Name, Prefix: &prefix})
	for pages.HasMorePages() {
		page, err := pages.NextPage(s.tb.Context())
		Must(s.tb, err)
		for _, listed := range page.Contents {
			files[*listed.Key] = s.get(*listed.Key)
		}
	}
	return files
}

func (s *Stack) get(key string) string {
	s.tb.Helper()
	object, err := s.S3.GetObject(s.tb.Context(), &s3.GetObjectInput{Bucket: &s.Name, Key: &key})
	Must(s.tb, err)
	defer object.Body.Close()
	content, err := io.ReadAll(object.Body)
	Must(s.tb, err)
	return string(content)
}

// Invoke runs a function on an event, and returns its response. The function must succeed.
func (s *Stack) Invoke(function, event string) string {
	s.tb.Helper()
	ctx, cancel := context.WithTimeout(s.tb.Context(), Timeout)
	defer cancel()
	response, err := s.Functions[function].Invoke(ctx, []byte(event))
	Must(s.tb, err)
	return string(response)
}

// WaitForQueue waits until the queue with that logical ID is empty.
func (s *Stack) WaitForQueue(queue string) {
	s.tb.Helper()
	ctx, cancel := context.WithTimeout(s.tb.Context(), Timeout)
	defer cancel()
	Must(s.tb, s.Drain(ctx, queue))
}

// GradeWithLambda invokes the grade function, and returns the run's report.
func (s *Stack) GradeWithLambda(event string) Report {
	s.tb.Helper()
	before := s.Read("reports/")
	s.Invoke("GradeFunction", event)
	return AddedReport(s.tb, before, s.Read("reports/"))
}

// GradeWithCLI runs `tempter grade` on the bucket, which must succeed, and
// returns the run's report.
func (s *Stack) GradeWithCLI() Report {
	s.tb.Helper()
	before := s.Read("reports/")
	s.RunCLI(s.tb.TempDir(), "grade", "s3://"+s.Name).WantCode(s.tb, 0)
	return AddedReport(s.tb, before, s.Read("reports/"))
}
