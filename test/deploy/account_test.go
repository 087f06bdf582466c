//go:build deploy

package deploy_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"encoding/pem"
	"encoding/xml"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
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
)

func TestMain(m *testing.M) { blackbox.Main(m) }

// An account is one test's own MiniStack, with its root user's clients.
type account struct {
	t      *testing.T
	plain  string           // the emulator's own URL
	front  *httptest.Server // the same, behind HTTPS
	bundle string           // the file of front's certificate
	s3     *s3.Client
	sqs    *sqs.Client
}

var root = aws.Credentials{AccessKeyID: "test", SecretAccessKey: "test"}

func newAccount(t *testing.T) *account {
	t.Helper()
	address := freeAddress(t)
	a := &account{t: t, plain: "http://" + address, bundle: filepath.Join(t.TempDir(), "ca.pem")}
	a.front = httptest.NewTLSServer(local.Buffered(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme = "http"
			r.Out.URL.Host = address
			r.SetXForwarded()
		},
		ErrorLog: log.New(io.Discard, "", 0), // clients hang up all the time
	}))
	t.Cleanup(a.front.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.front.Certificate().Raw})
	blackbox.Must(t, os.WriteFile(a.bundle, certificate, 0o600))
	a.s3 = a.s3As(root, a.front.URL)
	a.sqs = sqs.NewFromConfig(a.config(root, a.front.URL))
	a.launch(address)
	return a
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	blackbox.Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// launch runs the emulator until the test ends. It inherits no variable, and so
// neither do the functions.
func (a *account) launch(address string) {
	python := os.Getenv("MINISTACK_PYTHON")
	if python == "" {
		a.t.Fatal("MINISTACK_PYTHON is not set: run `make test-deploy`")
	}
	script, err := filepath.Abs("emulator.py")
	blackbox.Must(a.t, err)
	_, port, err := net.SplitHostPort(address)
	blackbox.Must(a.t, err)
	logs := new(local.Log)
	cmd := exec.CommandContext(a.t.Context(), python, script)
	cmd.Dir = a.t.TempDir()
	cmd.Env = append(a.environment(root), "GATEWAY_PORT="+port, "HOME="+cmd.Dir, "TMPDIR="+cmd.Dir)
	cmd.Stdout = logs
	cmd.Stderr = logs
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	blackbox.Must(a.t, cmd.Start())
	exited, exit := context.WithCancelCause(context.Background())
	go func() { exit(cmd.Wait()) }()
	a.t.Cleanup(func() {
		<-exited.Done()
		if a.t.Failed() {
			text := logs.String()
			a.t.Logf("MiniStack ended with:\n%s", text[max(0, len(text)-6000):])
		}
	})
	a.await("MiniStack", func() bool {
		blackbox.Must(a.t, context.Cause(exited))
		return strings.Contains(logs.String(), "Running on "+a.plain)
	})
}

// environment leads a process to this account, and nowhere else.
func (a *account) environment(user aws.Credentials) []string {
	return local.Variables(map[string]string{
		"AWS_ENDPOINT_URL":          a.front.URL,
		"AWS_CA_BUNDLE":             a.bundle,
		"AWS_REGION":                cfn.Region,
		"AWS_ACCESS_KEY_ID":         user.AccessKeyID,
		"AWS_SECRET_ACCESS_KEY":     user.SecretAccessKey,
		"AWS_EC2_METADATA_DISABLED": "true",
	})
}

func (a *account) config(user aws.Credentials, endpoint string) aws.Config {
	cfg := local.Config(endpoint)
	cfg.Credentials = credentials.StaticCredentialsProvider{Value: user}
	cfg.HTTPClient = a.front.Client()
	return cfg
}

func (a *account) s3As(user aws.Credentials, endpoint string) *s3.Client {
	return s3.NewFromConfig(a.config(user, endpoint), func(o *s3.Options) {
		o.UsePathStyle = true
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	})
}

// await polls for a fact. Its deadline only guards against a hang.
func (a *account) await(what string, holds func() bool) {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), 2*blackbox.Patience)
	defer cancel()
	for !holds() {
		select {
		case <-ctx.Done():
			a.t.Fatal("still waiting for " + what)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// post sends a signed request as the root user. With query and call, it spares
// go.mod an SDK module for each service that only these tests use.
func (a *account) post(service string, header http.Header, body []byte) []byte {
	a.t.Helper()
	request, err := http.NewRequestWithContext(a.t.Context(), http.MethodPost, a.front.URL+"/", bytes.NewReader(body))
	blackbox.Must(a.t, err)
	request.Header = header
	hash := sha256.Sum256(body)
	blackbox.Must(a.t, v4.NewSigner().SignHTTP(a.t.Context(), root, request, hex.EncodeToString(hash[:]), service, cfn.Region, time.Now()))
	response, err := a.front.Client().Do(request)
	blackbox.Must(a.t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	blackbox.Must(a.t, err)
	if response.StatusCode != http.StatusOK {
		a.t.Fatalf("%s answered %s: %s", service, response.Status, reply)
	}
	return reply
}

// query calls an API that takes a form, given as pairs of a name and a value.
func (a *account) query(service, action string, pairs ...string) document {
	a.t.Helper()
	form := url.Values{"Action": {action}}
	for pair := range slices.Chunk(pairs, 2) {
		form.Set(pair[0], pair[1])
	}
	reply := a.post(service, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, []byte(form.Encode()))
	var d document
	blackbox.Must(a.t, xml.Unmarshal(reply, &d))
	return d
}

// call calls an API that takes JSON.
func (a *account) call(service, target string, request map[string]string, reply any) {
	a.t.Helper()
	body, err := json.Marshal(request)
	blackbox.Must(a.t, err)
	header := http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {target}}
	blackbox.Must(a.t, json.Unmarshal(a.post(service, header, body), reply))
}

// A document is an element of an XML reply.
type document struct {
	XMLName  xml.Name
	Text     string     `xml:",chardata"`
	Children []document `xml:",any"`
}

// all returns the texts of the elements of that name, at any depth.
func (d document) all(name string) (texts []string) {
	if d.XMLName.Local == name {
		return []string{d.Text}
	}
	for _, child := range d.Children {
		texts = append(texts, child.all(name)...)
	}
	return texts
}

// text returns the text of an element that occurs once.
func (d document) text(name string) string { return strings.Join(d.all(name), "\n") }

// table maps each key element's text to that of the value element in its place.
func (d document) table(key, value string) map[string]string {
	table := map[string]string{}
	values := d.all(value)
	for i, name := range d.all(key) {
		table[name] = values[i]
	}
	return table
}

// user creates a user who has one policy.
func (a *account) user(name, policy string) aws.Credentials {
	a.query("iam", "CreateUser", "UserName", name)
	a.query("iam", "AttachUserPolicy", "UserName", name, "PolicyArn", policy)
	key := a.query("iam", "CreateAccessKey", "UserName", name)
	return aws.Credentials{AccessKeyID: key.text("AccessKeyId"), SecretAccessKey: key.text("SecretAccessKey")}
}

// tempter runs the command line as a user.
func (a *account) tempter(user aws.Credentials, dir string, args ...string) blackbox.Outcome {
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
	a.query("sns", "Subscribe", "TopicArn", topic, "Protocol", "sqs", "Endpoint", arn)
	return *queue.QueueUrl
}

func (a *account) send(queue, body string) {
	_, err := a.sqs.SendMessage(a.t.Context(), &sqs.SendMessageInput{QueueUrl: &queue, MessageBody: &body})
	blackbox.Must(a.t, err)
}

// receive takes the bodies of the messages that wait in a queue.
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
