package local

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"

	"example.com/tempter/infra/cfn"
)

// gateway is a proxy in front of kumo, which cannot listen on a chosen address and
// checks no policy.
func (s *Stack) gateway(kumo string) http.Handler {
	target, _ := url.Parse(kumo) // a listener's URL always parses
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			markFolders(r.Out)
		},
		ModifyResponse: s.finish,
		Transport:      &http.Transport{MaxIdleConnsPerHost: 256, DisableCompression: true},
		ErrorLog:       log.New(io.Discard, "", 0), // clients hang up all the time
	}
	guarded := Enforce(s.Template, proxy)
	if s.Intercept != nil {
		guarded = s.Intercept(guarded)
	}
	return Buffered(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.isFromFunction(r) {
			guarded.ServeHTTP(w, r)
		} else {
			proxy.ServeHTTP(w, r)
		}
	}))
}

// finish does for a request that kumo has served what AWS would have done too.
func (s *Stack) finish(response *http.Response) error {
	if err := s.notify(response); err != nil {
		return err
	}
	s.record(response)
	s.hideAbsence(response)
	return s.mend(response)
}

// hideAbsence turns a 404 into a 403 for a function that may not list the whole
// bucket. S3 may be kinder to one that may list a prefix, but does not promise it.
func (s *Stack) hideAbsence(response *http.Response) {
	r := response.Request
	isRead := r.Method == http.MethodGet || r.Method == http.MethodHead
	if response.StatusCode != http.StatusNotFound || !isRead || !s.isFromFunction(r) {
		return
	}
	if !s.Template.Allows(caller(r), "s3:ListBucket", "arn:aws:s3:::"+s.Name) {
		response.StatusCode = http.StatusForbidden
		replaceBody(response, []byte("<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"))
	}
}

func (s *Stack) isFromFunction(r *http.Request) bool {
	return s.Template.Resources[caller(r)].Type == cfn.FunctionType
}

// Buffered reads each request whole before a proxy gets it. Otherwise the server
// may close a body that the proxy is still reading, and the response is lost.
func Buffered(proxy http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
		if _, err := body.ReadFrom(r.Body); err != nil {
			return // the client has hung up
		}
		setBody(r, body.Bytes())
		proxy.ServeHTTP(w, r)
	})
}

func setBody(r *http.Request, body []byte) {
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
}

// bodyOf returns the body of a request that has passed [Buffered], even once it is sent.
func bodyOf(r *http.Request) []byte {
	reader, _ := r.GetBody() // it is in memory
	body, _ := io.ReadAll(reader)
	return body
}

// caller returns the access key that signed a request.
func caller(r *http.Request) string {
	_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	key, _, _ := strings.Cut(credential, "/")
	return key
}

// Enforce refuses each request of a function that its role does not allow, which
// kumo, moto and SeaweedFS would serve. It must stand behind [Buffered].
func Enforce(t cfn.Template, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		actions, resource := needs(r)
		for _, action := range actions {
			allowed := t.Allows(caller(r), action, resource)
			if action == "s3:ListBucket" {
				allowed = t.AllowsList(caller(r), resource, r.URL.Query().Get("prefix"))
			}
			if !allowed {
				w.WriteHeader(http.StatusForbidden)
				fmt.Fprintf(w, "<Error><Code>AccessDenied</Code><Message>template.yaml does not allow %s</Message></Error>", html.EscapeString(action+" on "+resource))
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

// needs returns the permissions that AWS asks of a request. For an unknown kind
// of request it returns one that no role has.
func needs(r *http.Request) (actions []string, resource string) {
	if operation, ok := strings.CutPrefix(r.Header.Get("X-Amz-Target"), "AmazonSQS."); ok {
		var request struct{ QueueURL string }
		_ = json.Unmarshal(bodyOf(r), &request) // a bad body names no queue, and so is refused
		queue := "arn:aws:sqs:" + cfn.Region + ":" + cfn.Account + ":" + cfn.NameOf(request.QueueURL)
		return []string{"sqs:" + strings.TrimSuffix(operation, "Batch")}, queue
	}
	if form := snsForm(r); form != nil {
		return []string{"sns:" + form.Get("Action")}, form.Get("TopicArn")
	}
	resource = "arn:aws:s3:::" + strings.TrimPrefix(r.URL.Path, "/")
	query := r.URL.Query()
	operation := query.Get("x-id")
	switch {
	case query.Has("list-type"):
		return []string{"s3:ListBucket"}, strings.TrimSuffix(resource, "/")
	case r.Method == http.MethodHead && len(query) == 0:
		return []string{"s3:GetObject"}, resource
	case len(query) != 1:
		return []string{r.Method + " " + r.URL.RawQuery}, resource
	case r.Header.Get("If-Match") != "":
		return []string{"s3:" + operation, "s3:GetObject"}, resource
	default:
		return []string{"s3:" + operation}, resource
	}
}
