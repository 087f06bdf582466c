package s3store

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"example.com/tempter/internal/files/store"
)

var content = strings.Repeat("0123456789", 1000)

// serve answers the nth request, from 1, by calling handle.
func serve(t *testing.T, handle func(n int64, w http.ResponseWriter, r *http.Request)) *Bucket {
	t.Helper()
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(requests.Add(1), w, r) }))
	t.Cleanup(server.Close)
	cfg := aws.Config{
		Region:       "us-east-1",
		BaseEndpoint: &server.URL,
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
		HTTPClient:   server.Client(),
	}
	return New(NewClient(bounded(cfg, time.Second, time.Millisecond)), "b")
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
	s := serve(t, func(n int64, w http.ResponseWriter, r *http.Request) {
		send(w, r, "v1", 999)
		if n == 3 {
			<-r.Context().Done()
		}
	})
	s.stall = 200 * time.Millisecond
	got, err := readAll(t, s)
	if err != nil {
		t.Fatal(err)
	}
	if got != content {
		t.Errorf("got %d bytes", len(got))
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
		if err == nil || errors.Is(err, io.EOF) {
			t.Errorf("%s: it passed for whole, with %v", name, err)
		}
		if errors.Is(err, store.ErrChanged) != c.changed {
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
		{404, "NoSuchKey", store.ErrNotFound, store.ErrChanged},
		{404, "NoSuchBucket", nil, nil},
		{409, "ConditionalRequestConflict", nil, nil},
		{412, "PreconditionFailed", store.ErrChanged, store.ErrChanged},
		{403, "InvalidObjectState", store.ErrAccessDenied, store.ErrAccessDenied},
		{403, "AccessDenied", store.ErrAccessDenied, store.ErrAccessDenied},
	} {
		s := serve(t, func(_ int64, w http.ResponseWriter, _ *http.Request) { refuse(w, c.status, c.code) })
		_, get := s.Get(t.Context(), "k")
		_, put := s.Put(t.Context(), "k", store.PutInput{Body: strings.NewReader(""), Conditional: true, IfMatch: "v1"})
		if get == nil || put == nil {
			t.Fatalf("%s passed for a success", c.code)
		}
		for _, known := range []error{store.ErrNotFound, store.ErrChanged, store.ErrAccessDenied} {
			if errors.Is(get, known) != errors.Is(c.get, known) {
				t.Errorf("%s: Get gave %v", c.code, get)
			}
			if errors.Is(put, known) != errors.Is(c.put, known) {
				t.Errorf("%s: Put gave %v", c.code, put)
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

func TestAListPageThatBreaksIsFetchedAgain(t *testing.T) {
	const page = "<ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>a</Key></Contents></ListBucketResult>"
	for name, spoil := range map[string]http.HandlerFunc{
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
				spoil(w, r)
				return
			}
			fmt.Fprint(w, page)
		})
		if keys, err := store.Keys(t.Context(), s, ""); len(keys) != 1 {
			t.Errorf("%s: got %q and %v", name, keys, err)
		}
	}
}

func TestAWriteIsTriedAgainAfterAStallAndAConflict(t *testing.T) {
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
	if etag, err := s.Put(t.Context(), "k", store.PutInput{Body: large, Conditional: true}); etag != "stored" {
		t.Errorf("got %q and %v", etag, err)
	}
}

func TestUnderABaseA403IsSettledByListing(t *testing.T) {
	s := serve(t, func(_ int64, w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Query().Get("prefix"), "base/") {
			refuse(w, 403, "AccessDenied")
			return
		}
		fmt.Fprint(w, "<ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>base/a.out</Key></Contents></ListBucketResult>")
	}).Under("/base")
	for key, want := range map[string]error{"a": store.ErrNotFound, "a.out": store.ErrAccessDenied, strings.Repeat("k", 1020): store.ErrKeyTooLong} {
		if _, err := s.Head(t.Context(), key); !errors.Is(err, want) {
			t.Errorf("Head of %.9s gave %v", key, err)
		}
		if _, err := s.Get(t.Context(), key); !errors.Is(err, want) {
			t.Errorf("Get of %.9s gave %v", key, err)
		}
	}
}

func TestALargeObjectGoesInPartsAndLeavesNoneBehind(t *testing.T) {
	for _, failingPart := range []string{"none", "3"} {
		var mu sync.Mutex
		parts := make([]string, 11)
		var ending string
		s := serve(t, func(_ int64, w http.ResponseWriter, r *http.Request) {
			sent, _ := io.ReadAll(r.Body)
			number, _ := strconv.Atoi(r.URL.Query().Get("partNumber"))
			mu.Lock()
			defer mu.Unlock()
			switch {
			case r.URL.Query().Has("uploads"):
				fmt.Fprint(w, "<R><UploadId>u</UploadId></R>")
			case fmt.Sprint(number) == failingPart:
				refuse(w, 403, "AccessDenied")
			case number > 0:
				parts[number-1] = string(sent)
			default:
				ending = r.Method
				fmt.Fprint(w, "<R><ETag>whole</ETag></R>")
			}
		})
		s.partSize = 999
		etag, err := s.Put(t.Context(), "k", store.PutInput{Body: io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))})
		mu.Lock()
		got := fmt.Sprint(ending, " ", etag, " ", err == nil, strings.Join(parts, "") == content)
		mu.Unlock()
		if want := map[string]string{"none": "POST whole true true", "3": "DELETE  false false"}[failingPart]; got != want {
			t.Errorf("with part %s failing: got %q, want %q", failingPart, got, want)
		}
	}
}
