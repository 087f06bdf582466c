package blackbox

import (
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// Headers are those that a release stored an object with.
type Headers struct {
	ContentType *string
	Metadata    map[string]string
}

// StoredHeaders reads the headers in a release's folder of test/released/testdata.
func StoredHeaders(tb testing.TB, release string) map[string]Headers {
	tb.Helper()
	text, err := os.ReadFile(release + "/bucket-headers.json")
	Must(tb, err)
	return DecodeJSON[map[string]Headers](tb, string(text))
}

// Restore uploads the bucket in a release's folder, and returns its files. Those with headers
// go first, so that the solve function finds an input's results when it is notified.
func Restore(tb testing.TB, client *s3.Client, bucket, release string) Files {
	tb.Helper()
	stored := ReadFiles(tb, release+"/bucket")
	headers := StoredHeaders(tb, release)
	for _, wantsHeaders := range []bool{true, false} {
		for key, content := range stored {
			if h, hasHeaders := headers[key]; hasHeaders == wantsHeaders {
				in := &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader(content), ContentType: h.ContentType, Metadata: h.Metadata}
				_, err := client.PutObject(tb.Context(), in)
				Must(tb, err)
			}
		}
	}
	return stored
}
