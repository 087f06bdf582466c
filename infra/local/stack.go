// Package local runs the stack of template.yaml on this machine, without AWS or
// Docker. The emulator kumo serves S3, SQS and SNS inside this process, and each
// function's real binary runs as a child process that is invoked from its queue.
//
// Start with [Start], upload to [Stack.Bucket], and wait with [Stack.Drain].
package local

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/sivchari/kumo"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/internal/files/s3store"
)

// Loopback is the host that a stack listens on by default.
const Loopback = "127.0.0.1"

// Options configure a stack.
type Options struct {
	Root       string    // the project's directory; by default the working directory
	Name       string    // of the stack and its bucket; by default tempter
	BasePrefix string    // the template's parameter; Stack.Bucket is still the whole bucket
	Address    string    // by default a free port on 127.0.0.1
	Logs       io.Writer // for the functions' output
	NoPolling  bool      // messages stay in their queues, so a function runs only when it is invoked directly
	// Parameters are the template's other parameters, such as SolveTimeout.
	Parameters map[string]string
	Pollers    int // how many batches of each queue are processed concurrently; by default 4
	// FunctionEnv has more NAME=value pairs for the functions' environment.
	FunctionEnv []string
	// Middleware wraps the handler of the functions' AWS requests, to count, delay or fail them.
	Middleware func(http.Handler) http.Handler
}

// A Stack is a running stack. It must be closed.
type Stack struct {
	Options
	URL       string
	Template  cfn.Template
	Bucket    *s3store.Bucket
	Functions map[string]*Function // by logical ID
	SQS       *sqs.Client

	server      http.Server
	stop        context.CancelFunc
	stopPolling context.CancelFunc
	pollers     sync.WaitGroup

	mu        sync.Mutex
	published []SNSMessage
}

// emulator serves every stack, since kumo keeps its state in global variables.
var emulator = sync.OnceValue(kumo.NewServer)

// AWSConfig returns an SDK configuration with dummy credentials that reaches only endpoint.
func AWSConfig(endpoint string) aws.Config {
	return aws.Config{
		Region:       cfn.Region,
		BaseEndpoint: &endpoint,
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
	}
}

// Start creates the stack. Two stacks in one process need different names.
func Start(ctx context.Context, o Options) (_ *Stack, err error) {
	o.Name = cmp.Or(o.Name, "tempter")
	s := &Stack{Options: o, Functions: map[string]*Function{}}
	parameters := map[string]string{"BucketName": o.Name, "BasePrefix": o.BasePrefix}
	for name, value := range o.Parameters {
		_, isOption := parameters[name]
		if isOption || name == "ExistingBucket" {
			return nil, fmt.Errorf("the local stack sets %s itself", name)
		}
		parameters[name] = value
	}
	s.Template, err = cfn.Load(filepath.Join(o.Root, "template.yaml"), o.Name, parameters)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(o.Address, Loopback+":0"))
	if err != nil {
		return nil, err
	}
	s.URL = "http://" + listener.Addr().String()
	s.server = http.Server{Handler: s.newProxy(emulator().URL), ReadHeaderTimeout: time.Minute}
	go s.server.Serve(listener) //nolint:errcheck // it returns when Close is called
	ctx, s.stop = context.WithCancel(ctx)
	defer func() {
		if err != nil {
			s.Close()
		}
	}()

	cfg := AWSConfig(s.URL)
	s.Bucket = s3store.New(s3store.NewClient(cfg), o.Name, "")
	s.SQS = sqs.NewFromConfig(cfg)
	err = Provision(ctx, cfg, s.Template)
	if err != nil {
		return nil, err
	}
	for _, id := range s.Template.OfType(cfn.FunctionType) {
		s.Functions[id] = &Function{
			Timeout: time.Duration(s.Template.Resources[id].Properties.Timeout) * time.Second,
			env:     append(EnvList(FunctionEnv(s.Template, id, s.URL)), o.FunctionEnv...),
			logs:    s.Logs,
			binary:  sync.OnceValues(func() (string, error) { return BuildFunction(ctx, s.Root, id) }),
		}
	}
	if o.NoPolling {
		return s, nil
	}
	return s, s.StartPolling(ctx)
}

// StartPolling invokes each function from its queues, until ctx ends or the stack is
// closed. Only a stack with NoPolling needs the call.
func (s *Stack) StartPolling(ctx context.Context) error {
	ctx, s.stopPolling = context.WithCancel(ctx)
	for id, f := range s.Functions {
		// Build now, because a poller could not report a compile error.
		_, err := f.binary()
		if err != nil {
			return err
		}
		for _, source := range s.Template.Resources[id].Properties.Events {
			if source.Type != "SQS" {
				continue
			}
			for range cmp.Or(s.Pollers, defaultPollers) {
				s.pollers.Go(func() { PollQueue(ctx, s.SQS, source.Properties, f.Invoke) })
			}
		}
	}
	return nil
}

// AlsoListen serves the stack on a second address, until it is closed.
func (s *Stack) AlsoListen(ctx context.Context, address string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	go s.server.Serve(listener) //nolint:errcheck // it returns when Close is called
	return nil
}

// Close stops the servers and the functions.
func (s *Stack) Close() {
	s.stop()
	if s.stopPolling != nil {
		s.stopPolling()
	}
	s.pollers.Wait()
	for _, f := range s.Functions {
		f.Kill()
	}
	_ = s.server.Close()
}
