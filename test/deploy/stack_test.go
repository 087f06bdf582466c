//go:build deploy

package deploy_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

const (
	stackName       = "tempter"
	artifactBucket  = "artifacts"
	currentTemplate = "../../template.yaml"
)

// functions are in the order of their CodeUris in every template.
var functions = []string{"SolveFunction", "GradeFunction"}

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
	a.createBucket(artifactBucket)
	for _, function := range functions {
		binary, err := local.BuildFunction(a.t.Context(), proctest.ModuleRoot(a.t), function)
		blackbox.Must(a.t, err)
		a.put(artifactBucket, function, blackbox.Files{"bootstrap": readFile(a.t, binary)}.DeflatedZip())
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
		template = strings.Replace(template, "CodeUri: .\n", "CodeUri: s3://"+artifactBucket+"/"+function+"\n", 1)
	}
	form := []string{"StackName", stackName, "TemplateBody", template, "Capabilities.member.1", "CAPABILITY_IAM", "Capabilities.member.2", "CAPABILITY_AUTO_EXPAND"}
	for i, name := range slices.Sorted(maps.Keys(s.parameters)) {
		member := fmt.Sprint("Parameters.member.", i+1)
		form = append(form, member+".ParameterKey", name, member+".ParameterValue", s.parameters[name])
	}
	s.callQueryAPI("cloudformation", action, form...)
	return s.waitForStack()
}

// waitForStack waits until nothing is in progress, saves the outputs, and returns the status.
func (s *stack) waitForStack() (status string) {
	s.t.Helper()
	proctest.WaitFor(s.t, "CloudFormation", func() bool {
		described := s.callQueryAPI("cloudformation", "DescribeStacks", "StackName", stackName)
		s.outputs = described.table("OutputKey", "OutputValue")
		status = described.text("StackStatus")
		return !strings.HasSuffix(status, "_IN_PROGRESS")
	})
	return status
}

func (s *stack) create(template string) {
	s.t.Helper()
	s.requireStatus(s.apply("CreateStack", template), "CREATE_COMPLETE")
}

func (s *stack) update(template string) {
	s.t.Helper()
	s.requireStatus(s.apply("UpdateStack", template), "UPDATE_COMPLETE")
}

// requireStatus ends the test unless the stack has the wanted status. Then it reads the
// bucket and the base prefix from the outputs.
func (s *stack) requireStatus(status, want string) {
	s.t.Helper()
	if status != want {
		s.t.Fatalf("the stack is %s, want %s:\n%s", status, want, s.failureReasons())
	}
	s.bucket = s.outputs["BucketName"]
	location, ok := s.outputs["Location"]
	if ok {
		s.bucket, s.base, _ = strings.Cut(strings.TrimPrefix(location, "s3://"), "/")
	}
}

func (s *stack) failureReasons() string {
	return s.callQueryAPI("cloudformation", "DescribeStackEvents", "StackName", stackName).text("ResourceStatusReason")
}

func (s *stack) deleteStack() {
	s.callQueryAPI("cloudformation", "DeleteStack", "StackName", stackName)
	proctest.WaitFor(s.t, "the stack to be deleted", func() bool {
		return !slices.Contains(s.callQueryAPI("cloudformation", "DescribeStacks").all("StackName"), stackName)
	})
}

// resources returns the physical IDs by the logical ones.
func (s *stack) resources() map[string]string {
	return s.callQueryAPI("cloudformation", "DescribeStackResources", "StackName", stackName).table("LogicalResourceId", "PhysicalResourceId")
}

// boundaries returns the boundary of each role after the SAM transform.
// MiniStack drops that property as it creates a role, so IAM cannot be asked.
func (s *stack) boundaries() map[string]string {
	var processed struct {
		Resources map[string]struct {
			Type       string
			Properties struct{ PermissionsBoundary json.RawMessage }
		}
	}
	body := s.callQueryAPI("cloudformation", "GetTemplate", "StackName", stackName, "TemplateStage", "Processed").text("TemplateBody")
	blackbox.Must(s.t, json.Unmarshal([]byte(body), &processed))
	boundaries := map[string]string{}
	for id, resource := range processed.Resources {
		if resource.Type == "AWS::IAM::Role" {
			boundaries[id] = string(resource.Properties.PermissionsBoundary)
		}
	}
	return boundaries
}

// write and read take keys under the base prefix.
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
	proctest.WaitFor(s.t, queue+" to drain", func() bool {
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
	s.callJSONAPI("logs", "Logs_20140328.FilterLogEvents", map[string]string{"logGroupName": s.outputs[output]}, &reply)
	var text strings.Builder
	for _, event := range reply.Events {
		text.WriteString(event.Message + "\n")
	}
	return text.String()
}

var (
	errNotNotified = errors.New("the solve function was never notified")
	errDeadLetter  = errors.New("its message is a dead letter")
)

// checkAnswer waits for the queue to drain, and returns an error that explains why
// outputs/STEM.out does not hold the wanted answer.
func (s *stack) checkAnswer(stem, want string) error {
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
		return fmt.Errorf("%s has no answer: %w", stem, errNotNotified)
	}
	return fmt.Errorf("%s has the answer %q, want %q\n%s", stem, got, want, log)
}
