package local

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// This file works around three ways in which kumo differs from AWS: it drops the
// trailing slash of a key, it refuses a presigned POST with the older signature, and
// its queue URLs always name localhost:4566.

// folderMarkerSuffix is appended to a key that ends in a slash, so that kumo keeps
// the slash. Its leading space sorts it first in its folder, as the marker would.
const folderMarkerSuffix = " TempterFolderMark"

// folderMarkerUnescaper removes folderMarkerSuffix from a listing, whose keys may be URL-encoded.
var folderMarkerUnescaper = strings.NewReplacer(folderMarkerSuffix, "", url.QueryEscape(folderMarkerSuffix), "", url.PathEscape(folderMarkerSuffix), "")

// escapeFolderMarkers appends folderMarkerSuffix to each folder marker that a request names.
func escapeFolderMarkers(r *http.Request) {
	_, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if strings.HasSuffix(key, "/") {
		r.URL.Path += folderMarkerSuffix
		r.URL.RawPath = ""
	}
	if isBatchDelete(r) {
		body := bytes.ReplaceAll(requestBody(r), []byte("/</Key>"), []byte("/"+folderMarkerSuffix+"</Key>"))
		replaceRequestBody(r, body)
	}
}

// olderSignatureField matches the form fields of Signature Version 2, which is boto3's default.
var olderSignatureField = regexp.MustCompile(`(?i)(form-data; name=")(AWSAccessKeyId|signature)"`)

// ignoreOlderSignature renames those fields of a presigned POST, so that kumo
// does not look for them in the form's policy. The file, which comes last, is left alone.
func ignoreOlderSignature(r *http.Request) {
	if !isFormPost(r) {
		return
	}
	body := requestBody(r)
	fileStart := max(bytes.Index(body, []byte(`form-data; name="file"`)), 0)
	fields := olderSignatureField.ReplaceAll(body[:fileStart], []byte(`${1}x-ignore-${2}"`))
	replaceRequestBody(r, append(fields, body[fileStart:]...))
}

// queueURLOperations are the SQS operations whose responses contain queue URLs.
var queueURLOperations = []string{"AmazonSQS.CreateQueue", "AmazonSQS.GetQueueUrl", "AmazonSQS.ListQueues"}

// rewriteResponse removes folderMarkerSuffix from keys, and points queue URLs at the stack.
func (s *Stack) rewriteResponse(response *http.Response) error {
	r := response.Request
	_, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	containsKeys := key == "" && r.URL.Path != "/" && (r.Method == http.MethodGet || isBatchDelete(r))
	switch {
	case containsKeys:
		return replaceInBody(response, folderMarkerUnescaper)
	case slices.Contains(queueURLOperations, r.Header.Get("X-Amz-Target")):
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
