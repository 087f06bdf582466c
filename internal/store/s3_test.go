package store

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

var content = strings.Repeat("0123456789", 1000)

// serve answers the nth request, from 1, by calling handle.
func serve(t *testing.T, handle func(n int64, w http.ResponseWriter, r *http.Request)) *S3 {
	t.Helper()
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(requests.Add(1), w, r) }))
	t.Cleanup(server.Close)
	return NewS3(NewS3Client(aws.Config{Region: "us-east-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")}), "b")
}

// send serves the object, but only so many bytes of its body.
func send(w http.ResponseWriter, r *http.Request, etag string, bytes int) {
	whole := httptest.NewRecorder()
	whole.Header().Set("ETag", `"`+etag+`"`)
	http.ServeContent(whole, r, "", time.Time{}, strings.NewReader(content))
	w.Header().Set("ETag", `"`+etag+`"`)
	w.Header().Set("Content-Length", fmt.Sprint(whole.Body.Len()))
	w.WriteHeader(whole.Code)
	_, _ = w.Write(whole.Body.Next(bytes))
	_ = http.NewResponseController(w).Flush()
}

func readAll(t *testing.T, s *S3) (string, error) {
	t.Helper()
	object, err := s.Get(t.Context(), "k")
	if err != nil {
		return "", err
	}
	defer object.Close()
	got, err := io.ReadAll(object.Body)
	return string(got), err
}

func TestABodyThatBreaksOrStallsIsResumed(t *testing.T) {
	s := serve(t, func(n int64, w http.ResponseWriter, r *http.Request) {
		if send(w, r, "v1", 999); n == 3 {
			<-r.Context().Done()
		}
	})
	s.stall = 200 * time.Millisecond
	if got, err := readAll(t, s); err != nil || got != content {
		t.Errorf("%d bytes, and %v", len(got), err)
	}
}

func TestABodyIsWholeOrFails(t *testing.T) {
	for name, c := range map[string]struct {
		resume  func(http.ResponseWriter, *http.Request)
		changed bool
	}{
		"no progress": {func(w http.ResponseWriter, r *http.Request) { send(w, r, "v1", 0) }, false},
		"replaced":    {func(w http.ResponseWriter, r *http.Request) { send(w, r, "v2", len(content)) }, true},
		"deleted":     {func(w http.ResponseWriter, _ *http.Request) { refuse(w, 404, "NoSuchKey") }, true},
		"condition ignored": {func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("If-Match")
			send(w, r, "v2", len(content))
		}, true},
		"range ignored": {func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("Range")
			send(w, r, "v1", len(content))
		}, false},
	} {
		_, err := readAll(t, serve(t, func(n int64, w http.ResponseWriter, r *http.Request) {
			if n == 1 {
				send(w, r, "v1", 100)
			} else {
				c.resume(w, r)
			}
		}))
		if err == nil || errors.Is(err, io.EOF) || errors.Is(err, ErrChanged) != c.changed {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
}

func TestS3Codes(t *testing.T) {
	for _, c := range []struct {
		status   int
		code     string
		get, put error // nil for an error that is none of this package's
	}{
		{404, "NoSuchKey", ErrNotFound, ErrChanged},
		{404, "NoSuchBucket", nil, nil},
		{409, "ConditionalRequestConflict", ErrChanged, ErrChanged},
		{412, "PreconditionFailed", ErrChanged, ErrChanged},
		{403, "InvalidObjectState", ErrUnreadable, nil},
		{403, "InvalidAccessKeyId", nil, nil},
	} {
		s := serve(t, func(_ int64, w http.ResponseWriter, _ *http.Request) { refuse(w, c.status, c.code) })
		_, get := s.Get(t.Context(), "k")
		_, put := s.Put(t.Context(), "k", Write{Body: strings.NewReader("")})
		for _, known := range []error{ErrNotFound, ErrChanged, ErrUnreadable} {
			if get == nil || put == nil || errors.Is(get, known) != errors.Is(c.get, known) || errors.Is(put, known) != errors.Is(c.put, known) {
				t.Errorf("%s: got %v and %v", c.code, get, put)
			}
		}
	}
}

func TestOddKeysAreSentAsTheyAre(t *testing.T) {
	const key = "inputs//a/../b c+%.in"
	s := serve(t, func(_ int64, w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/b/"+key {
			refuse(w, 404, "NoSuchKey")
		}
	})
	if _, err := s.Head(t.Context(), key); err != nil {
		t.Error(err)
	}
}
