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
		Rewrite:        func(r *httputil.ProxyRequest) { r.SetURL(target) },
		ModifyResponse: s.notify,
		Transport:      &http.Transport{MaxIdleConnsPerHost: 256, DisableCompression: true},
		ErrorLog:       log.New(io.Discard, "", 0), // clients hang up all the time
	}
	guarded := Enforce(s.Template, proxy)
	if s.Intercept != nil {
		guarded = s.Intercept(guarded)
	}
	return Buffered(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.Template.Resources[caller(r)].Type == cfn.FunctionType {
			guarded.ServeHTTP(w, r)
		} else {
			proxy.ServeHTTP(w, r)
		}
	}))
}

// Buffered reads each request whole before a proxy gets it. Otherwise the server
// may close a body that the proxy is still reading, and the response is lost.
func Buffered(proxy http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
		if _, err := body.ReadFrom(r.Body); err != nil {
			return // the client has hung up
		}
		r.Body = io.NopCloser(body)
		proxy.ServeHTTP(w, r)
	})
}

// caller returns the access key that signed a request.
func caller(r *http.Request) string {
	_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	key, _, _ := strings.Cut(credential, "/")
	return key
}

// Enforce refuses each request of a function that its role does not allow. No
// stand-in for AWS checks that itself.
func Enforce(t cfn.Template, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		actions, resource := needs(r)
		for _, action := range actions {
			if !t.Allows(caller(r), action, resource) {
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
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		var request struct{ QueueURL string }
		_ = json.Unmarshal(body, &request) // a bad body names no queue, and so is refused
		queue := "arn:aws:sqs:" + cfn.Region + ":" + cfn.Account + ":" + cfn.NameOf(request.QueueURL)
		return []string{"sqs:" + strings.TrimSuffix(operation, "Batch")}, queue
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
