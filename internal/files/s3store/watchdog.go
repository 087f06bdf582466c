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

// A watchdog gives a request up once no byte has moved for a while. It reads each
// response whole before the SDK sees it, because the SDK retries a request that
// fails, but not a response that breaks while it is being decoded.
type watchdog struct {
	next    aws.HTTPClient
	silence time.Duration
}

// streaming marks the context of a request for an object's content, which is too
// large to read whole. A body watches and resumes that itself.
type streaming struct{}

var errSilent = errors.New("the server went silent")

func (w watchdog) Do(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	timer := time.AfterFunc(w.silence, func() { cancel(errSilent) })
	defer timer.Stop()
	feed := func() { timer.Reset(w.silence) }

	request = request.WithContext(ctx)
	if request.Body != nil && request.Body != http.NoBody {
		request.Body = feeding{ReadCloser: request.Body, feed: feed}
	}
	response, err := w.next.Do(request)
	if err == nil && ctx.Value(streaming{}) != nil && response.StatusCode < http.StatusMultipleChoices {
		return response, nil // ctx ends with its parent, when the body is closed
	}
	defer cancel(nil)
	if err == nil {
		err = readWhole(response, feed)
	}
	switch {
	case err == nil:
		return response, nil
	case errors.Is(context.Cause(ctx), errSilent):
		return nil, fmt.Errorf("%w for %v", errSilent, w.silence)
	}
	return nil, err
}

func readWhole(response *http.Response, feed func()) error {
	defer response.Body.Close()
	content, err := io.ReadAll(feeding{ReadCloser: response.Body, feed: feed})
	response.Body = io.NopCloser(bytes.NewReader(content))
	return err
}

// feeding calls feed at each read.
type feeding struct {
	io.ReadCloser
	feed func()
}

func (f feeding) Read(p []byte) (int, error) {
	f.feed()
	return f.ReadCloser.Read(p)
}
