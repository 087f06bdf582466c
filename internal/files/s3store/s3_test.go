package s3store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"example.com/tempter/internal/files/store"
)

var content = strings.Repeat("0123456789", 1000)

// A pipeListener accepts in-memory connections, so that timeouts run on synctest's clock.
type pipeListener chan net.Conn

func (l pipeListener) Accept() (net.Conn, error) {
	conn, ok := <-l
	if !ok {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (l pipeListener) Close() error {
	close(l)
	return nil
}

func (pipeListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }

func (l pipeListener) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	l <- server
	return client, nil
}

// serve returns a bucket whose nth request, from 1, is answered by handle.
func serve(t *testing.T, handle func(n int64, w http.ResponseWriter, r *http.Request)) *Bucket {
	t.Helper()
	var requests atomic.Int64
	listener := make(pipeListener)
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(requests.Add(1), w, r) })}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	cfg := aws.Config{
		Region:       "us-east-1",
		BaseEndpoint: aws.String("https://127.0.0.1"), // so that uploads are encoded as for S3 itself
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
		HTTPClient:   &http.Client{Transport: &http.Transport{DialTLSContext: listener.dial}},
	}
	return New(NewClient(withTimeoutsAndRetries(cfg)), "b", "")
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

func readAll(t *testing.T, s *Bucket) (string, error) {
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
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, func(n int64, w http.ResponseWriter, r *http.Request) {
			send(w, r, "v1", 999)
			if n == 3 {
				<-r.Context().Done()
			}
		})
		got, err := readAll(t, s)
		if err != nil {
			t.Fatal(err)
		}
		if got != content {
			t.Errorf("got %d bytes", len(got))
		}
	})
}

func TestAnInterruptedBodyIsNeverTakenForComplete(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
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
			if err == nil || errors.Is(err, io.EOF) {
				t.Errorf("%s: it was taken for complete, with %v", name, err)
			}
			if errors.Is(err, store.ErrChanged) != c.changed {
				t.Errorf("%s: got %v", name, err)
			}
		}
	})
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
}

func TestS3ErrorCodesBecomeTheStoresErrors(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, c := range []struct {
			status   int
			code     string
			get, put error // nil for an error that is none of this package's
		}{
			{404, "NoSuchKey", store.ErrNotFound, store.ErrChanged},
			{404, "NoSuchBucket", nil, nil},
			{409, "ConditionalRequestConflict", nil, nil},
			{412, "PreconditionFailed", store.ErrChanged, store.ErrChanged},
			{403, "InvalidObjectState", store.ErrArchived, store.ErrArchived},
			{400, "InvalidRequest", store.ErrCustomerKey, nil},
			{400, "ExpiredToken", nil, nil},
			{501, "NotImplemented", nil, errNoConditions},
			{403, "AccessDenied", store.ErrAccessDenied, store.ErrAccessDenied},
		} {
			s := serve(t, func(_ int64, w http.ResponseWriter, _ *http.Request) { refuse(w, c.status, c.code) })
			_, get := s.Get(t.Context(), "k")
			_, put := s.Put(t.Context(), "k", store.PutInput{Body: strings.NewReader(""), Conditional: true, IfMatch: "v1"})
			if get == nil || put == nil {
				t.Fatalf("%s was taken for a success", c.code)
			}
			for _, known := range []error{store.ErrNotFound, store.ErrChanged, store.ErrAccessDenied, store.ErrArchived, store.ErrCustomerKey, errNoConditions} {
				if errors.Is(get, known) != errors.Is(c.get, known) {
					t.Errorf("%s: Get gave %v", c.code, get)
				}
				if errors.Is(put, known) != errors.Is(c.put, known) {
					t.Errorf("%s: Put gave %v", c.code, put)
				}
			}
		}
	})
}

func TestOddKeysAreSentAsTheyAre(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const key = "inputs//a/../b c+%.in"
		s := serve(t, func(_ int64, w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/b/"+key {
				refuse(w, 404, "NoSuchKey")
			}
		})
		_, err := s.Head(t.Context(), key)
		if err != nil {
			t.Error(err)
		}
	})
}

func TestAListPageThatBreaksIsFetchedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const page = "<ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>a</Key></Contents></ListBucketResult>"
		for name, respondBadly := range map[string]http.HandlerFunc{
			"empty":      func(http.ResponseWriter, *http.Request) {},
			"half of it": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page[:60]) },
			"broken off": func(w http.ResponseWriter, r *http.Request) { send(w, r, "", 10) },
			"stalled": func(w http.ResponseWriter, r *http.Request) {
				send(w, r, "", 10)
				<-r.Context().Done()
			},
		} {
			s := serve(t, func(n int64, w http.ResponseWriter, r *http.Request) {
				if n == 1 {
					respondBadly(w, r)
					return
				}
				fmt.Fprint(w, page)
			})
			keys, err := store.Keys(t.Context(), s, "")
			if len(keys) != 1 {
				t.Errorf("%s: got %q and %v", name, keys, err)
			}
		}
	})
}

func TestAWriteIsTriedAgainAfterAStallAndAConflict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stalled := make(chan struct{})
		defer close(stalled)
		s := serve(t, func(n int64, w http.ResponseWriter, r *http.Request) {
			if n == 1 {
				<-stalled // without reading the body
				return
			}
			_, _ = io.Copy(io.Discard, r.Body)
			if n == 2 {
				refuse(w, 409, "ConditionalRequestConflict")
			}
			w.Header().Set("ETag", `"stored"`)
		})
		large := strings.NewReader(strings.Repeat(content, 2000))
		etag, err := s.Put(t.Context(), "k", store.PutInput{Body: large, Conditional: true})
		if etag != "stored" {
			t.Errorf("got %q and %v", etag, err)
		}
	})
}

func TestUnderABasePrefixAListingTellsWhetherA403MeansMissing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, func(_ int64, w http.ResponseWriter, r *http.Request) {
			if !strings.HasPrefix(r.URL.Query().Get("prefix"), "base/") {
				refuse(w, 403, "AccessDenied")
				return
			}
			fmt.Fprint(w, "<ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>base/a.out</Key></Contents></ListBucketResult>")
		})
		s = New(s.client, "b", "/base")
		for key, want := range map[string]error{"a": store.ErrNotFound, "a.out": store.ErrAccessDenied, strings.Repeat("k", 1020): store.ErrKeyTooLong} {
			_, err := s.Head(t.Context(), key)
			if !errors.Is(err, want) {
				t.Errorf("Head of %.9s gave %v", key, err)
			}
			_, err = s.Get(t.Context(), key)
			if !errors.Is(err, want) {
				t.Errorf("Get of %.9s gave %v", key, err)
			}
		}
	})
}

// numberedParts reads as an object in which each part is filled with its own index.
type numberedParts struct{}

func (numberedParts) ReadAt(p []byte, offset int64) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(offset / partSize)}, len(p))), nil
}

func TestALargeObjectIsUploadedInPartsOrAborted(t *testing.T) {
	const size = multipartThreshold + 1
	for _, c := range []struct {
		failingPart    int
		lastCall, etag string
	}{
		{lastCall: http.MethodPost, etag: "whole"},
		{failingPart: 1, lastCall: http.MethodDelete},
	} {
		synctest.Test(t, func(t *testing.T) {
			var received atomic.Int64
			lastCall := make(chan string, 1)
			s := serve(t, func(_ int64, w http.ResponseWriter, r *http.Request) {
				part, _ := strconv.Atoi(r.URL.Query().Get("partNumber"))
				switch {
				case r.URL.Query().Has("uploads"):
					fmt.Fprint(w, "<R><UploadId>u</UploadId></R>")
				case part == 0:
					_, _ = io.Copy(io.Discard, r.Body)
					lastCall <- r.Method
					fmt.Fprint(w, "<R><ETag>whole</ETag></R>")
				case part == c.failingPart:
					_, _ = io.Copy(io.Discard, r.Body)
					refuse(w, 403, "AccessDenied")
				default:
					chunk := make([]byte, 32<<10)
					for err := error(nil); err == nil; {
						var n int
						n, err = r.Body.Read(chunk)
						received.Add(int64(bytes.Count(chunk[:n], []byte{byte(part - 1)})))
					}
				}
			})
			etag, err := s.Put(t.Context(), "k", store.PutInput{Body: io.NewSectionReader(numberedParts{}, 0, size)})
			if etag != c.etag || (err == nil) != (c.failingPart == 0) {
				t.Fatalf("with part %d failing: got %q and %v", c.failingPart, etag, err)
			}
			method := <-lastCall
			if method != c.lastCall {
				t.Errorf("with part %d failing: it ended with %s", c.failingPart, method)
			}
			if err == nil && received.Load() != size {
				t.Errorf("%d of %d bytes arrived in the right part", received.Load(), size)
			}
		})
	}
}
