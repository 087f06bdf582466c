package blackbox

import (
	"context"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"example.com/tempter/infra/local"
)

// A Cloud is one test's local stack, with a client for its bucket.
type Cloud struct {
	*local.Stack
	S3      *s3.Client
	tb      testing.TB
	logPath string
}

// Start starts a stack under a new name, and closes it when the test ends.
func Start(tb testing.TB, options local.Options) *Cloud {
	tb.Helper()
	logs, err := os.Create(filepath.Join(tb.TempDir(), "functions.log"))
	Must(tb, err)
	tb.Cleanup(func() { _ = logs.Close() })
	options.Root = Root
	options.Name = strings.ToLower(rand.Text())
	options.Logs = logs
	stack, err := local.Start(tb.Context(), options)
	Must(tb, err)
	tb.Cleanup(func() { stack.Close() })
	client := s3.NewFromConfig(local.Config(stack.URL), func(o *s3.Options) {
		o.UsePathStyle = true
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	})
	return &Cloud{Stack: stack, S3: client, tb: tb, logPath: logs.Name()}
}

// Log returns what the functions have printed.
func (c *Cloud) Log() string {
	c.tb.Helper()
	text, err := os.ReadFile(c.logPath)
	Must(c.tb, err)
	return string(text)
}

// Write uploads files.
func (c *Cloud) Write(files Files) {
	c.tb.Helper()
	for key, content := range files {
		_, err := c.S3.PutObject(c.tb.Context(), &s3.PutObjectInput{Bucket: &c.Name, Key: &key, Body: strings.NewReader(content)})
		Must(c.tb, err)
	}
}

// Read returns the objects whose keys start with prefix.
func (c *Cloud) Read(prefix string) Files {
	c.tb.Helper()
	files := Files{}
	pages := s3.NewListObjectsV2Paginator(c.S3, &s3.ListObjectsV2Input{Bucket: &c.Name, Prefix: &prefix})
	for pages.HasMorePages() {
		page, err := pages.NextPage(c.tb.Context())
		Must(c.tb, err)
		for _, listed := range page.Contents {
			files[*listed.Key] = c.get(*listed.Key)
		}
	}
	return files
}

func (c *Cloud) get(key string) string {
	c.tb.Helper()
	object, err := c.S3.GetObject(c.tb.Context(), &s3.GetObjectInput{Bucket: &c.Name, Key: &key})
	Must(c.tb, err)
	defer object.Body.Close()
	content, err := io.ReadAll(object.Body)
	Must(c.tb, err)
	return string(content)
}

// Invoke returns a function's response to an event, which it must accept.
func (c *Cloud) Invoke(function, event string) string {
	c.tb.Helper()
	ctx, cancel := context.WithTimeout(c.tb.Context(), Patience)
	defer cancel()
	response, err := c.Functions[function].Invoke(ctx, []byte(event))
	Must(c.tb, err)
	return string(response)
}

// Settle waits until the queue with that logical ID has drained.
func (c *Cloud) Settle(queue string) {
	c.tb.Helper()
	ctx, cancel := context.WithTimeout(c.tb.Context(), Patience)
	defer cancel()
	Must(c.tb, c.Drain(ctx, queue))
}

// GradeByFunction has the grade function do a whole run, and returns its report.
// The stack must not be idle.
func (c *Cloud) GradeByFunction(event string) Report {
	c.tb.Helper()
	before := c.Read("reports/")
	c.Invoke("GradeFunction", event)
	c.Settle("GradeQueue")
	return NewReport(c.tb, before, c.Read("reports/"))
}

// GradeByCommand runs `tempter grade` on the bucket, which must succeed, and
// returns the run's report.
func (c *Cloud) GradeByCommand() Report {
	c.tb.Helper()
	before := c.Read("reports/")
	Run(c.tb, c.tb.TempDir(), "grade", "s3://"+c.Name, "--endpoint-url", c.URL).WantCode(c.tb, 0)
	return NewReport(c.tb, before, c.Read("reports/"))
}
