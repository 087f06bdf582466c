// Stack is the command behind `make run`, `make local`, `make invoke` and
// `make run-grading`. Each starts the stack of package local; dispatch lists them.
// It must run in the project's root directory.
package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/pipeline/client"
)

// fixtureDir holds the objects that the events in events/ name.
const fixtureDir = "events/bucket"

// outageFile makes an outage for as long as it exists.
const outageFile = "bin/outage"

// errInputRefused sets the exit code. It is not printed, because the .err file already was.
var errInputRefused = errors.New("refused")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := dispatch(ctx, os.Args[1:])
	if err != nil && !errors.Is(err, errInputRefused) && ctx.Err() == nil {
		fmt.Fprintln(os.Stderr, err)
	}
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func dispatch(ctx context.Context, args []string) error {
	switch {
	case len(args) == 3 && args[0] == "run":
		return solveFile(ctx, args[1], parseParameters(args[2]))
	case len(args) == 3 && args[0] == "local":
		return serve(ctx, args[1], parseParameters(args[2]))
	case len(args) == 1 && args[0] == "grading":
		return gradeExample(ctx)
	case len(args) == 3 && args[0] == "invoke":
		return invoke(ctx, args[1], args[2])
	}
	return errors.New("see `make help`")
}

// parseParameters reads Name=value pairs. The stack refuses any that is not valid.
func parseParameters(text string) map[string]string {
	parameters := map[string]string{}
	for pair := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(pair, "=")
		parameters[name] = value
	}
	return parameters
}

// solveFile uploads a file to a new stack, and prints its results.
func solveFile(ctx context.Context, path string, parameters map[string]string) error {
	key, err := client.Key("", path)
	if err != nil {
		return err
	}
	var logs local.LogBuffer
	s, err := local.Start(ctx, local.Options{Logs: &logs, Parameters: parameters})
	if err != nil {
		return err
	}
	defer s.Close()
	etag, err := s.Upload(ctx, key, path)
	if err != nil {
		return err
	}
	ctx, stop := s.CancelOnDeadLetter(ctx, "SolveDeadLetterQueue")
	defer stop()
	err = s.WaitForResults(ctx, key, etag, printResults)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w:\n%s", context.Cause(ctx), logs.String())
	}
	return err
}

func printResults(r client.Results) error {
	err := r.Print(os.Stdout, os.Stderr)
	if err != nil {
		return err
	}
	if r.Refused {
		return errInputRefused
	}
	return nil
}

// seedAndSolve uploads a folder, and waits for its inputs' results.
func seedAndSolve(ctx context.Context, s *local.Stack, folder string) error {
	err := s.Seed(ctx, folder)
	if err != nil {
		return err
	}
	return s.Drain(ctx, "SolveQueue")
}

// serve keeps a stack running on a port until ctx ends.
func serve(ctx context.Context, port string, parameters map[string]string) error {
	s, err := local.Start(ctx, local.Options{Address: net.JoinHostPort(local.Loopback, port), Logs: os.Stderr, Parameters: parameters, Middleware: denyDuringOutage})
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("port %s is in use; choose another with PORT=", port)
	}
	if err != nil {
		return err
	}
	defer s.Close()
	_ = os.Remove(outageFile) // there is seldom one
	samHint, err := listenForSAM(ctx, s, port)
	if err != nil {
		return err
	}
	err = seedAndSolve(ctx, s, fixtureDir)
	if err != nil {
		return err
	}
	fmt.Printf(`The local stack is up at %[1]s, with the bucket %[2]s. In another terminal:

  export AWS_ENDPOINT_URL=%[1]s AWS_REGION=us-east-1 AWS_DEFAULT_REGION=us-east-1
  export AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_EC2_METADATA_DISABLED=true
  aws s3 cp examples/sample.in s3://%[2]s/inputs/mine.in
  aws s3 cp s3://%[2]s/outputs/mine.out -

SolveQueueUrl is %[5]s

%[4]s

The bucket starts with the files of %[3]s. It keeps everything in memory. Ctrl-C stops it.
`, s.URL, s.Name, fixtureDir, samHint, cfn.QueueURL(s.Name+"-SolveQueue"))
	<-ctx.Done()
	return nil
}

// denyDuringOutage keeps the functions from writing results, as a wrong bucket policy would.
func denyDuringOutage(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := os.Stat(outageFile); err == nil && r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/"+layout.Outputs) {
			http.Error(w, "<Error><Code>AccessDenied</Code><Message>"+outageFile+" exists</Message></Error>", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// listenForSAM lets the containers of `sam local invoke` reach the stack, and returns
// what to tell the user about that command.
func listenForSAM(ctx context.Context, s *local.Stack, port string) (hint string, _ error) {
	if port != local.SAMPort {
		return "`sam local invoke` reaches only a stack on port " + local.SAMPort + ".", nil
	}
	host, dockerRuns := local.HostForContainers(ctx)
	if !dockerRuns {
		return "For `sam local invoke`, start Docker before this stack.", nil
	}
	hint = "Or run a function in Docker:\n\n  sam build\n  sam local invoke SolveFunction -e events/s3-put.json"
	if host == local.Loopback {
		return hint, nil
	}
	return hint, s.AlsoListen(ctx, net.JoinHostPort(host, port))
}
