package local

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// folderMark ends the key under which kumo stores a folder marker, since it would
// drop a last slash. With its space it sorts first in its folder, as the marker does.
const folderMark = " TempterFolderMark"

// unmark takes folderMark out of a listing, whose keys may be URL-encoded.
var unmark = strings.NewReplacer(folderMark, "", url.QueryEscape(folderMark), "", url.PathEscape(folderMark), "")

// markFolders adds folderMark to each folder marker that a request names.
func markFolders(r *http.Request) {
	_, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if strings.HasSuffix(key, "/") {
		r.URL.Path += folderMark
		r.URL.RawPath = ""
	}
	if isBatchDelete(r) {
		body := bytes.ReplaceAll(bodyOf(r), []byte("/</Key>"), []byte("/"+folderMark+"</Key>"))
		setBody(r, body)
		r.ContentLength = int64(len(body))
	}
}

// namesQueues are the requests whose replies hold queues' URLs.
var namesQueues = []string{"AmazonSQS.CreateQueue", "AmazonSQS.GetQueueUrl", "AmazonSQS.ListQueues"}

// mend takes folderMark out of replies, and gives queues' URLs the stack's address.
func (s *Stack) mend(response *http.Response) error {
	r := response.Request
	_, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	namesKeys := key == "" && r.URL.Path != "/" && (r.Method == http.MethodGet || isBatchDelete(r))
	switch {
	case namesKeys:
		return replaceInBody(response, unmark)
	case slices.Contains(namesQueues, r.Header.Get("X-Amz-Target")):
		return replaceInBody(response, strings.NewReplacer("http://localhost:4566", s.URL))
	}
	return nil
}

func replaceInBody(response *http.Response, replacer *strings.Replacer) error {
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	replaceBody(response, []byte(replacer.Replace(string(body))))
	return nil
}

func replaceBody(response *http.Response, body []byte) {
	_ = response.Body.Close() // it was only read
	response.Body = io.NopCloser(bytes.NewReader(body))
	response.ContentLength = int64(len(body))
	response.Header.Set("Content-Length", strconv.Itoa(len(body)))
}
