package s3store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// An idleTimeoutClient cancels a request once no byte has moved for idleTimeout. It
// buffers each response before the SDK sees it, because the SDK retries a request
// that fails, but not a response that breaks while it is being decoded.
type idleTimeoutClient struct{ next aws.HTTPClient }

// streamingKey marks the context of a request for an object's content, which is too
// large to buffer. An objectReader has its own timeout, and resumes by itself.
type streamingKey struct{}

var errIdle = errors.New("the server did not respond")

func (c idleTimeoutClient) Do(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	timer := time.AfterFunc(idleTimeout, func() { cancel(errIdle) })
	defer timer.Stop()
	resetTimer := func() { timer.Reset(idleTimeout) }

	request = request.WithContext(ctx)
	if request.Body != nil && request.Body != http.NoBody {
		request.Body = activityReader{ReadCloser: request.Body, onRead: resetTimer}
	}
	response, err := c.next.Do(request)
	if err == nil && ctx.Value(streamingKey{}) != nil && response.StatusCode < http.StatusMultipleChoices {
		return response, nil // ctx ends with its parent, when the body is closed
	}
	defer cancel(nil)
	if err == nil {
		err = bufferBody(response, resetTimer)
	}
	switch {
	case err == nil:
		return response, nil
	case errors.Is(context.Cause(ctx), errIdle):
		return nil, fmt.Errorf("%w for %v", errIdle, idleTimeout)
	}
	return nil, err
}

func bufferBody(response *http.Response, onRead func()) error {
	defer response.Body.Close()
	content, err := io.ReadAll(activityReader{ReadCloser: response.Body, onRead: onRead})
	response.Body = io.NopCloser(bytes.NewReader(content))
	return err
}

// An activityReader calls onRead before each read.
type activityReader struct {
	io.ReadCloser
	onRead func()
}

func (r activityReader) Read(p []byte) (int, error) {
	r.onRead()
	return r.ReadCloser.Read(p)
}
