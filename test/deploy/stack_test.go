//go:build deploy

package deploy_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

const (
	stackName    = "tempter"
	artifacts    = "artifacts"
	current      = "../../template.yaml"
	firstRelease = "testdata/first-release.yaml"
)

// functions are in the order of their CodeUris in both templates.
var functions = []string{"SolveFunction", "GradeFunction"}

var bootstraps = sync.OnceValues(func() (map[string]string, error) {
	binaries := map[string]string{}
	for _, function := range functions {
		path, err := local.Build(context.Background(), blackbox.Root, function)
		if err != nil {
			return nil, err
		}
		binary, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		binaries[function] = string(binary)
	}
	return binaries, nil
})

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	blackbox.Must(t, err)
	return string(text)
}

// A stack is the one stack of an account.
type stack struct {
	*account
	parameters   map[string]string
	outputs      map[string]string
	bucket, base string
}

// newStack uploads the functions, as `sam deploy` would. The schedule is off, so
// that no test depends on the hour.
func (a *account) newStack(parameters map[string]string) *stack {
	binaries, err := bootstraps()
	blackbox.Must(a.t, err)
	a.createBucket(artifacts)
	for function, binary := range binaries {
		a.put(artifacts, function, blackbox.Files{"bootstrap": binary}.DeflatedZip())
	}
	s := &stack{account: a, parameters: map[string]string{"Architecture": local.HostArchitecture(), "GradeScheduleState": "DISABLED"}}
	maps.Copy(s.parameters, parameters)
	return s
}

func (a *account) put(bucket, key, content string) (version *string) {
	a.t.Helper()
	reply, err := a.s3.PutObject(a.t.Context(), &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader(content)})
	blackbox.Must(a.t, err)
	return reply.VersionId
}

// apply starts CreateStack or UpdateStack, and returns the status that it ends in.
func (s *stack) apply(action, template string) string {
	s.t.Helper()
	for _, function := range functions {
		template = strings.Replace(template, "CodeUri: .\n", "CodeUri: s3://"+artifacts+"/"+function+"\n", 1)
	}
	form := []string{"StackName", stackName, "TemplateBody", template, "Capabilities.member.1", "CAPABILITY_IAM", "Capabilities.member.2", "CAPABILITY_AUTO_EXPAND"}
	for i, name := range slices.Sorted(maps.Keys(s.parameters)) {
		member := fmt.Sprint("Parameters.member.", i+1)
		form = append(form, member+".ParameterKey", name, member+".ParameterValue", s.parameters[name])
	}
	s.query("cloudformation", action, form...)
	return s.settled()
}

// settled waits until nothing is in progress, takes the outputs, and returns the status.
func (s *stack) settled() (status string) {
	s.t.Helper()
	s.await("CloudFormation", func() bool {
		described := s.query("cloudformation", "DescribeStacks", "StackName", stackName)
		s.outputs = described.table("OutputKey", "OutputValue")
		status = described.text("StackStatus")
		return !strings.HasSuffix(status, "_IN_PROGRESS")
	})
	return status
}

func (s *stack) create(template string) {
	s.t.Helper()
	s.locate(s.apply("CreateStack", template), "CREATE_COMPLETE")
}

func (s *stack) update(template string) {
	s.t.Helper()
	s.locate(s.apply("UpdateStack", template), "UPDATE_COMPLETE")
}

// locate finds the folders of a stack, which must have the wanted status.
func (s *stack) locate(status, want string) {
	s.t.Helper()
	if status != want {
		s.t.Fatalf("the stack is %s, want %s:\n%s", status, want, s.failures())
	}
	s.bucket = s.outputs["BucketName"]
	if location, ok := s.outputs["Location"]; ok {
		s.bucket, s.base, _ = strings.Cut(strings.TrimPrefix(location, "s3://"), "/")
	}
}

func (s *stack) failures() string {
	return s.query("cloudformation", "DescribeStackEvents", "StackName", stackName).text("ResourceStatusReason")
}

func (s *stack) remove() {
	s.query("cloudformation", "DeleteStack", "StackName", stackName)
	s.await("the stack to go", func() bool {
		return !slices.Contains(s.query("cloudformation", "DescribeStacks").all("StackName"), stackName)
	})
}

// resources returns the physical IDs by the logical ones.
func (s *stack) resources() map[string]string {
	return s.query("cloudformation", "DescribeStackResources", "StackName", stackName).table("LogicalResourceId", "PhysicalResourceId")
}

// boundaries returns the boundary of each role that the SAM transform leaves.
// MiniStack drops that property as it creates a role, so IAM cannot be asked.
func (s *stack) boundaries() map[string]string {
	var processed struct {
		Resources map[string]struct {
			Type       string
			Properties struct{ PermissionsBoundary json.RawMessage }
		}
	}
	body := s.query("cloudformation", "GetTemplate", "StackName", stackName, "TemplateStage", "Processed").text("TemplateBody")
	blackbox.Must(s.t, json.Unmarshal([]byte(body), &processed))
	boundaries := map[string]string{}
	for id, resource := range processed.Resources {
		if resource.Type == "AWS::IAM::Role" {
			boundaries[id] = string(resource.Properties.PermissionsBoundary)
		}
	}
	return boundaries
}

// write and read take keys under the base.
func (s *stack) write(key, content string) (version *string) {
	s.t.Helper()
	return s.put(s.bucket, s.base+key, content)
}

func (s *stack) read(key string) (content string, found bool) {
	s.t.Helper()
	object, err := s.s3.GetObject(s.t.Context(), &s3.GetObjectInput{Bucket: &s.bucket, Key: aws.String(s.base + key)})
	if errors.As(err, new(*types.NoSuchKey)) {
		return "", false
	}
	blackbox.Must(s.t, err)
	defer object.Body.Close()
	text, err := io.ReadAll(object.Body)
	blackbox.Must(s.t, err)
	return string(text), true
}

// drain waits until a queue holds no message, waiting or in flight.
func (s *stack) drain(queue string) {
	s.t.Helper()
	s.await(queue+" to drain", func() bool {
		reply, err := s.sqs.GetQueueAttributes(s.t.Context(), &sqs.GetQueueAttributesInput{
			QueueUrl:       &queue,
			AttributeNames: []sqstypes.QueueAttributeName{sqstypes.QueueAttributeNameAll},
		})
		blackbox.Must(s.t, err)
		return reply.Attributes["ApproximateNumberOfMessages"] == "0" && reply.Attributes["ApproximateNumberOfMessagesNotVisible"] == "0"
	})
}

// logOf returns the log of the group that an output names.
func (s *stack) logOf(output string) string {
	var reply struct{ Events []struct{ Message string } }
	s.call("logs", "Logs_20140328.FilterLogEvents", map[string]string{"logGroupName": s.outputs[output]}, &reply)
	var text strings.Builder
	for _, event := range reply.Events {
		text.WriteString(event.Message + "\n")
	}
	return text.String()
}

var (
	errUnheard    = errors.New("the solve function never heard of it")
	errDeadLetter = errors.New("its message is a dead letter")
)

// answered waits for the queue to drain, and says why the input of that stem does
// not then have the wanted answer.
func (s *stack) answered(stem, want string) error {
	s.drain(s.outputs["SolveQueueUrl"])
	got, _ := s.read("outputs/" + stem + ".out")
	if got == want {
		return nil
	}
	log := s.logOf("SolveLogGroup")
	if len(s.receive(s.outputs["SolveDeadLetterQueueUrl"])) > 0 {
		return fmt.Errorf("%s has no answer: %w\n%s", stem, errDeadLetter, log)
	}
	if !strings.Contains(log, "inputs/"+stem+".in") {
		return fmt.Errorf("%s has no answer: %w", stem, errUnheard)
	}
	return fmt.Errorf("%s has the answer %q, want %q\n%s", stem, got, want, log)
}
