package local

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"strings"

	"example.com/tempter/infra/cfn"
)

// maskNotFound turns a 404 into a 403 for a function that may not list the whole
// bucket. S3 may answer 404 to a role that may list only a prefix, but does not promise to.
func (s *Stack) maskNotFound(response *http.Response) {
	r := response.Request
	isRead := r.Method == http.MethodGet || r.Method == http.MethodHead
	if response.StatusCode != http.StatusNotFound || !isRead || !s.isFromFunction(r) {
		return
	}
	if !s.Template.Allows(accessKeyID(r), "s3:ListBucket", "arn:aws:s3:::"+s.Name) {
		response.StatusCode = http.StatusForbidden
		replaceBody(response, []byte("<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"))
	}
}

// isFromFunction reports whether a function signed the request. See [FunctionEnv].
func (s *Stack) isFromFunction(r *http.Request) bool {
	return s.Template.Resources[accessKeyID(r)].Type == cfn.FunctionType
}

// accessKeyID returns the access key ID that signed a request.
func accessKeyID(r *http.Request) string {
	_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	key, _, _ := strings.Cut(credential, "/")
	return key
}

// EnforceIAM denies each request that the calling function's role does not allow.
// kumo, moto and SeaweedFS would serve it. The handler must be wrapped in [BufferRequests].
func EnforceIAM(t cfn.Template, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		actions, resource := requiredPermissions(r)
		for _, action := range actions {
			allowed := t.Allows(accessKeyID(r), action, resource)
			if action == "s3:ListBucket" {
				allowed = t.AllowsList(accessKeyID(r), resource, r.URL.Query().Get("prefix"))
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

// requiredPermissions returns the IAM actions and the resource that a request needs.
// For an unknown kind of request it returns an action that no role has.
func requiredPermissions(r *http.Request) (actions []string, resource string) {
	sqsOperation, isSQS := strings.CutPrefix(r.Header.Get("X-Amz-Target"), "AmazonSQS.")
	if isSQS {
		var request struct{ QueueURL string }
		_ = json.Unmarshal(requestBody(r), &request) // a malformed body names no queue, so it is denied
		queue := "arn:aws:sqs:" + cfn.Region + ":" + cfn.Account + ":" + cfn.NameOf(request.QueueURL)
		return []string{"sqs:" + strings.TrimSuffix(sqsOperation, "Batch")}, queue
	}
	form := snsParameters(r)
	if form != nil {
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
