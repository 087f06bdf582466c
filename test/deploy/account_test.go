//go:build deploy

package deploy_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

// An account is one test's own MiniStack, with its root user's clients.
type account struct {
	t          *testing.T
	httpURL    string           // the emulator's own URL
	httpsProxy *httptest.Server // the same, behind HTTPS
	caBundle   string           // the path of the proxy's certificate
	s3         *s3.Client
	sqs        *sqs.Client
}

var rootUser = aws.Credentials{AccessKeyID: "test", SecretAccessKey: "test"}

func newAccount(t *testing.T) *account {
	t.Helper()
	port := proctest.FreePorts(t, 1)[0]
	address := "127.0.0.1:" + port
	a := &account{t: t, httpURL: "http://" + address}
	a.httpsProxy = httptest.NewTLSServer(local.BufferRequests(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme = "http"
			r.Out.URL.Host = address
			r.SetXForwarded()
		},
		ErrorLog: log.New(io.Discard, "", 0), // clients often disconnect
	}))
	t.Cleanup(a.httpsProxy.Close)
	a.caBundle = proctest.CABundle(t, a.httpsProxy)
	a.s3 = a.s3Client(rootUser, a.httpsProxy.URL)
	a.sqs = sqs.NewFromConfig(a.config(rootUser, a.httpsProxy.URL))
	a.startMiniStack(port)
	return a
}

// startMiniStack runs the emulator until the test ends. It inherits no environment
// variable, and so neither do the functions.
func (a *account) startMiniStack(port string) {
	python := proctest.ToolPath(a.t, "MINISTACK_PYTHON", "test-deploy")
	script, err := filepath.Abs("emulator.py")
	blackbox.Must(a.t, err)
	proctest.StartServer(a.t, port, append(a.environment(rootUser), "GATEWAY_PORT="+port), python, script)
}

// environment returns the variables that point a process at this account only.
func (a *account) environment(user aws.Credentials) []string {
	return local.EnvList(map[string]string{
		"AWS_ENDPOINT_URL":          a.httpsProxy.URL,
		"AWS_CA_BUNDLE":             a.caBundle,
		"AWS_REGION":                cfn.Region,
		"AWS_ACCESS_KEY_ID":         user.AccessKeyID,
		"AWS_SECRET_ACCESS_KEY":     user.SecretAccessKey,
		"AWS_EC2_METADATA_DISABLED": "true",
	})
}

func (a *account) config(user aws.Credentials, endpoint string) aws.Config {
	cfg := local.AWSConfig(endpoint)
	cfg.Credentials = credentials.StaticCredentialsProvider{Value: user}
	cfg.HTTPClient = a.httpsProxy.Client()
	return cfg
}

func (a *account) s3Client(user aws.Credentials, endpoint string) *s3.Client {
	return s3.NewFromConfig(a.config(user, endpoint), func(o *s3.Options) {
		o.UsePathStyle = true
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	})
}

// post sends a signed request as the root user. Calling the APIs directly keeps
// the SDK modules of services that only these tests use out of go.mod.
func (a *account) post(service string, header http.Header, body []byte) []byte {
	a.t.Helper()
	request, err := http.NewRequestWithContext(a.t.Context(), http.MethodPost, a.httpsProxy.URL+"/", bytes.NewReader(body))
	blackbox.Must(a.t, err)
	request.Header = header
	hash := sha256.Sum256(body)
	blackbox.Must(a.t, v4.NewSigner().SignHTTP(a.t.Context(), rootUser, request, hex.EncodeToString(hash[:]), service, cfn.Region, time.Now()))
	response, err := a.httpsProxy.Client().Do(request)
	blackbox.Must(a.t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	blackbox.Must(a.t, err)
	if response.StatusCode != http.StatusOK {
		a.t.Fatalf("%s answered %s: %s", service, response.Status, reply)
	}
	return reply
}

// callQueryAPI calls an API that takes a form, given as pairs of a name and a value.
func (a *account) callQueryAPI(service, action string, pairs ...string) xmlElement {
	a.t.Helper()
	form := url.Values{"Action": {action}}
	for pair := range slices.Chunk(pairs, 2) {
		form.Set(pair[0], pair[1])
	}
	reply := a.post(service, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, []byte(form.Encode()))
	var e xmlElement
	blackbox.Must(a.t, xml.Unmarshal(reply, &e))
	return e
}

// callJSONAPI calls an API that takes JSON.
func (a *account) callJSONAPI(service, target string, request map[string]string, reply any) {
	a.t.Helper()
	body, err := json.Marshal(request)
	blackbox.Must(a.t, err)
	header := http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {target}}
	blackbox.Must(a.t, json.Unmarshal(a.post(service, header, body), reply))
}

// An xmlElement is an element of an XML response.
type xmlElement struct {
	XMLName  xml.Name
	Text     string       `xml:",chardata"`
	Children []xmlElement `xml:",any"`
}

// all returns the texts of the elements of that name, at any depth.
func (e xmlElement) all(name string) (texts []string) {
	if e.XMLName.Local == name {
		return []string{e.Text}
	}
	for _, child := range e.Children {
		texts = append(texts, child.all(name)...)
	}
	return texts
}

// text returns the text of an element that occurs once.
func (e xmlElement) text(name string) string { return strings.Join(e.all(name), "\n") }

// table maps each key element's text to that of the value element at the same index.
func (e xmlElement) table(key, value string) map[string]string {
	table := map[string]string{}
	values := e.all(value)
	for i, name := range e.all(key) {
		table[name] = values[i]
	}
	return table
}

// createUser creates a user who has one policy.
func (a *account) createUser(name, policy string) aws.Credentials {
	a.callQueryAPI("iam", "CreateUser", "UserName", name)
	a.callQueryAPI("iam", "AttachUserPolicy", "UserName", name, "PolicyArn", policy)
	key := a.callQueryAPI("iam", "CreateAccessKey", "UserName", name)
	return aws.Credentials{AccessKeyID: key.text("AccessKeyId"), SecretAccessKey: key.text("SecretAccessKey")}
}

// runCLI runs the command line as a user.
func (a *account) runCLI(user aws.Credentials, dir string, args ...string) proctest.Result {
	a.t.Helper()
	command := blackbox.NewCommand(a.t, dir, args...)
	command.Env = append(command.Env, a.environment(user)...)
	return command.Finish()
}

func (a *account) createBucket(name string) {
	_, err := a.s3.CreateBucket(a.t.Context(), &s3.CreateBucketInput{Bucket: &name})
	blackbox.Must(a.t, err)
}

// subscribe returns the URL of a new queue that gets a topic's messages.
func (a *account) subscribe(topic string) string {
	arn := "arn:aws:sqs:" + cfn.Region + ":" + cfn.Account + ":inbox"
	policy := fmt.Sprintf(`{"Statement": [{"Effect": "Allow", "Principal": {"Service": "sns.amazonaws.com"}, "Action": "sqs:SendMessage", "Resource": %q}]}`, arn)
	queue, err := a.sqs.CreateQueue(a.t.Context(), &sqs.CreateQueueInput{QueueName: aws.String("inbox"), Attributes: map[string]string{"Policy": policy}})
	blackbox.Must(a.t, err)
	a.callQueryAPI("sns", "Subscribe", "TopicArn", topic, "Protocol", "sqs", "Endpoint", arn)
	return *queue.QueueUrl
}

func (a *account) send(queue, body string) {
	_, err := a.sqs.SendMessage(a.t.Context(), &sqs.SendMessageInput{QueueUrl: &queue, MessageBody: &body})
	blackbox.Must(a.t, err)
}

// receive deletes a queue's waiting messages, and returns their bodies.
func (a *account) receive(queue string) (bodies []string) {
	batch, err := a.sqs.ReceiveMessage(a.t.Context(), &sqs.ReceiveMessageInput{QueueUrl: &queue, MaxNumberOfMessages: 10})
	blackbox.Must(a.t, err)
	for _, message := range batch.Messages {
		bodies = append(bodies, *message.Body)
		_, err := a.sqs.DeleteMessage(a.t.Context(), &sqs.DeleteMessageInput{QueueUrl: &queue, ReceiptHandle: message.ReceiptHandle})
		blackbox.Must(a.t, err)
	}
	return bodies
}
