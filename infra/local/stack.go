// Package local runs the stack of template.yaml in this process: S3, SQS and SNS
// from kumo, and each function's real binary, fed from its queue.
package local

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/sivchari/kumo"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/internal/files/s3store"
)

// Options adjust a stack.
type Options struct {
	Root    string    // the project's folder; by default the working one
	Name    string    // of the stack and its bucket; by default tempter
	Base    string    // the template's BasePrefix; Bucket is still the whole bucket
	Address string    // by default a free port on 127.0.0.1
	Logs    io.Writer // for the functions' output
	Idle    bool      // leaves the queues alone
	// Intercept wraps the functions' requests, to count, slow or break them.
	Intercept func(http.Handler) http.Handler
}

// A Stack is a running stack. It must be closed.
type Stack struct {
	Options
	URL       string
	Template  cfn.Template
	Bucket    *s3store.Bucket
	Functions map[string]*Function // by logical ID
	SQS       *sqs.Client

	server  http.Server
	stop    context.CancelFunc
	pollers sync.WaitGroup

	mu        sync.Mutex
	published []Message
}

// emulator serves every stack, since kumo keeps its state in global variables.
var emulator = sync.OnceValue(kumo.NewServer)

// Config returns the settings of a client that can reach only endpoint.
func Config(endpoint string) aws.Config {
	return aws.Config{
		Region:       cfn.Region,
		BaseEndpoint: &endpoint,
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
	}
}

// Start creates the stack. Two in one process need different names.
func Start(ctx context.Context, o Options) (_ *Stack, err error) {
	o.Name = cmp.Or(o.Name, "tempter")
	s := &Stack{Options: o, Functions: map[string]*Function{}}
	s.Template, err = cfn.Load(filepath.Join(o.Root, "template.yaml"), o.Name, map[string]string{"BucketName": o.Name, "BasePrefix": o.Base})
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(o.Address, "127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	s.URL = "http://" + listener.Addr().String()
	s.server = http.Server{Handler: s.gateway(emulator().URL), ReadHeaderTimeout: time.Minute}
	go s.server.Serve(listener) //nolint:errcheck // it ends with Close
	ctx, s.stop = context.WithCancel(ctx)
	defer func() {
		if err != nil {
			s.Close()
		}
	}()

	cfg := Config(s.URL)
	s.Bucket = s3store.New(s3store.NewClient(cfg), o.Name)
	s.SQS = sqs.NewFromConfig(cfg)
	if err := Provision(ctx, cfg, s.Template); err != nil {
		return nil, err
	}
	for _, id := range s.Template.OfType(cfn.FunctionType) {
		if err := s.addFunction(ctx, id); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Stack) addFunction(ctx context.Context, id string) error {
	properties := s.Template.Resources[id].Properties
	f := &Function{
		Timeout: time.Duration(properties.Timeout) * time.Second,
		env:     Variables(Environment(s.Template, id, s.URL)),
		logs:    s.Logs,
		binary:  sync.OnceValues(func() (string, error) { return Build(ctx, s.Root, id) }),
	}
	s.Functions[id] = f
	for _, trigger := range properties.Events {
		if trigger.Type != "SQS" || s.Idle {
			continue
		}
		if _, err := f.binary(); err != nil {
			return err
		}
		for range concurrency {
			s.pollers.Go(func() { Poll(ctx, s.SQS, trigger.Properties, f.Invoke) })
		}
	}
	return nil
}

// Feed passes an idle stack's shards to invoke, until there are no more.
func (s *Stack) Feed(ctx context.Context, invoke Invoker) error {
	polling, stop := context.WithCancel(ctx)
	var poller sync.WaitGroup
	trigger := s.Template.Resources["GradeFunction"].Properties.Events["Shards"].Properties
	poller.Go(func() { Poll(polling, s.SQS, trigger, invoke) })
	defer poller.Wait()
	defer stop()
	return s.Drain(ctx, "GradeQueue")
}

// Close stops the servers and the functions.
func (s *Stack) Close() {
	s.stop()
	s.pollers.Wait()
	for _, f := range s.Functions {
		f.Kill()
	}
	_ = s.server.Close()
}

// Depth counts the messages, waiting or in flight, in the queue with that logical ID.
func (s *Stack) Depth(ctx context.Context, queue string) (int, error) {
	out, err := s.SQS.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{
		QueueUrl:       aws.String(cfn.QueueURL(s.Name + "-" + queue)),
		AttributeNames: []types.QueueAttributeName{types.QueueAttributeNameAll},
	})
	if err != nil {
		return 0, err
	}
	waiting, err := strconv.Atoi(out.Attributes["ApproximateNumberOfMessages"])
	if err != nil {
		return 0, err
	}
	inFlight, err := strconv.Atoi(out.Attributes["ApproximateNumberOfMessagesNotVisible"])
	return waiting + inFlight, err
}

// Drain waits until the queue is empty. That proves its work done: a message is
// queued before the request that caused it returns, and counts until it is deleted.
func (s *Stack) Drain(ctx context.Context, queue string) error {
	for {
		depth, err := s.Depth(ctx, queue)
		if err != nil || depth == 0 {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// UntilDeadLetter returns a context that ends when that queue gets a message.
func (s *Stack) UntilDeadLetter(ctx context.Context, queue string) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for ctx.Err() == nil {
			depth, err := s.Depth(ctx, queue)
			if err == nil && depth > 0 {
				cancel(fmt.Errorf("a message went to %s", queue))
			}
			time.Sleep(200 * time.Millisecond)
		}
	}()
	return ctx, func() { cancel(nil) }
}
