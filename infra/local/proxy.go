package local

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
)

// newProxy returns a reverse proxy to kumo, which by itself cannot listen on a chosen
// address and checks no IAM policy.
func (s *Stack) newProxy(kumoURL string) http.Handler {
	target, _ := url.Parse(kumoURL) // a listener's URL always parses
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			escapeFolderMarkers(r.Out)
			ignoreOlderSignature(r.Out)
		},
		ModifyResponse: s.modifyResponse,
		Transport:      &http.Transport{MaxIdleConnsPerHost: 256, DisableCompression: true},
		ErrorLog:       log.New(io.Discard, "", 0), // clients often disconnect
	}
	forFunctions := EnforceIAM(s.Template, proxy)
	if s.Middleware != nil {
		forFunctions = s.Middleware(forFunctions)
	}
	return BufferRequests(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.isFromFunction(r) {
			forFunctions.ServeHTTP(w, r)
		} else {
			proxy.ServeHTTP(w, r)
		}
	}))
}

// modifyResponse adds the side effects and corrections that make kumo behave like AWS.
func (s *Stack) modifyResponse(response *http.Response) error {
	err := s.sendNotifications(response)
	if err != nil {
		return err
	}
	s.recordPublish(response)
	s.maskNotFound(response)
	return s.rewriteResponse(response)
}

// BufferRequests reads each request's body into memory before a proxy gets it. Otherwise
// the server may close a body that the proxy is still reading, and the response is lost.
func BufferRequests(proxy http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Go sends no 100 Continue for an empty body. boto3 then takes this response's
		// status for that of the connection's next request, and hangs.
		if strings.EqualFold(r.Header.Get("Expect"), "100-continue") {
			w.WriteHeader(http.StatusContinue)
			r.Header.Del("Expect") // or the proxy would relay a second one
		}
		body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
		_, err := body.ReadFrom(r.Body)
		if err != nil {
			return // the client has disconnected
		}
		setBody(r, body.Bytes())
		proxy.ServeHTTP(w, r)
	})
}

func setBody(r *http.Request, body []byte) {
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
}

func replaceRequestBody(r *http.Request, body []byte) {
	setBody(r, body)
	r.ContentLength = int64(len(body))
}

// requestBody returns the body of a request that has passed [BufferRequests], even after it was forwarded.
func requestBody(r *http.Request) []byte {
	reader, _ := r.GetBody() // it is in memory
	body, _ := io.ReadAll(reader)
	return body
}

func replaceBody(response *http.Response, body []byte) {
	_ = response.Body.Close() // it was only read
	response.Body = io.NopCloser(bytes.NewReader(body))
	response.ContentLength = int64(len(body))
	response.Header.Set("Content-Length", strconv.Itoa(len(body)))
}
