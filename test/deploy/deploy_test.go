//go:build deploy

package deploy_test

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

func TestANewBucket(t *testing.T) {
	t.Parallel()
	s := newAccount(t).newStack(map[string]string{"SolveTimeout": "900", "SolveMemory": "512", "GradeMemory": "512"})
	s.create(readFile(t, currentTemplate))
	s.exercise()

	plain := s.s3Client(s.createUser("plain", s.outputs["StaffPolicyArn"]), s.httpURL)
	_, err := plain.HeadObject(t.Context(), &s3.HeadObjectInput{Bucket: &s.bucket, Key: aws.String("reports/latest.json")})
	s.wantDenied(err, "staff read without TLS")

	s.deleteStack()
	_, found := s.read("reports/latest.json")
	if !found {
		t.Error("the reports were deleted with the stack")
	}
}

func TestAnExistingBucket(t *testing.T) {
	t.Parallel()
	const bucket = "campus"
	a := newAccount(t)
	key := a.createSharedBucket(bucket)
	a.put(bucket, "courses/algo/inputs/before.in", blackbox.No)
	before := a.settingsOf(bucket)
	boundary := a.callQueryAPI("iam", "CreatePolicy", "PolicyName", "boundary",
		"PolicyDocument", `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}`).text("Arn")

	s := a.newStack(map[string]string{
		"ExistingBucket":      bucket,
		"BasePrefix":          "courses/algo/",
		"KmsKeyArn":           key,
		"PermissionsBoundary": boundary,
	})
	s.create(readFile(t, currentTemplate))
	engineer := s.createUser("engineer", s.outputs["StaffPolicyArn"])
	s.runCLI(engineer, t.TempDir(), "retry", s.outputs["Location"], "--queue", s.outputs["SolveQueueUrl"]).WantStdout(t, "Inputs: 1. Sent: 1.\n")
	blackbox.Must(t, s.checkAnswer("before", "NO\n"))
	s.put(bucket, "inputs/outside.in", blackbox.Yes)
	s.exercise()

	if strings.Contains(s.logOf("SolveLogGroup"), "outside.in") {
		t.Error("the solve function was notified of a key outside the base")
	}
	staff := s.s3Client(s.createUser("curious", s.outputs["StaffPolicyArn"]), s.httpsProxy.URL)
	_, err := staff.ListObjectsV2(t.Context(), &s3.ListObjectsV2Input{Bucket: &s.bucket, Prefix: aws.String("courses/")})
	s.wantDenied(err, "staff list outside the base")
	boundaries := s.boundaries()
	if len(boundaries) != 3 {
		t.Errorf("the roles are %q, want those of two functions and the schedule", boundaries)
	}
	for role, given := range boundaries {
		if !strings.Contains(given, "PermissionsBoundary") {
			t.Errorf("%s has the boundary %q, want the parameter", role, given)
		}
	}
	after := s.settingsOf(bucket)
	if !reflect.DeepEqual(after, before) {
		t.Errorf("the bucket's settings went from %+v to %+v", before, after)
	}
}

func TestTheWholeOfAnExistingBucket(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	a.createSharedBucket("campus")
	s := a.newStack(map[string]string{"ExistingBucket": "campus", "BasePrefix": "/"})
	s.create(readFile(t, currentTemplate))
	if s.outputs["Location"] != "s3://campus/" {
		t.Errorf("the location is %s", s.outputs["Location"])
	}
	s.checkUploaderPolicy()
}

// createSharedBucket creates an encrypted bucket that has its own policy,
// and returns its KMS key.
func (a *account) createSharedBucket(name string) (keyARN string) {
	ctx := a.t.Context()
	var key struct{ KeyMetadata struct{ Arn string } }
	a.callJSONAPI("kms", "TrentService.CreateKey", map[string]string{}, &key)
	a.createBucket(name)
	encryption := &types.ServerSideEncryptionByDefault{SSEAlgorithm: types.ServerSideEncryptionAwsKms, KMSMasterKeyID: &key.KeyMetadata.Arn}
	_, err := a.s3.PutBucketEncryption(ctx, &s3.PutBucketEncryptionInput{
		Bucket:                            &name,
		ServerSideEncryptionConfiguration: &types.ServerSideEncryptionConfiguration{Rules: []types.ServerSideEncryptionRule{{ApplyServerSideEncryptionByDefault: encryption}}},
	})
	blackbox.Must(a.t, err)
	_, err = a.s3.PutBucketVersioning(ctx, &s3.PutBucketVersioningInput{
		Bucket:                  &name,
		VersioningConfiguration: &types.VersioningConfiguration{Status: types.BucketVersioningStatusEnabled},
	})
	blackbox.Must(a.t, err)
	_, err = a.s3.PutBucketNotificationConfiguration(ctx, &s3.PutBucketNotificationConfigurationInput{
		Bucket:                    &name,
		NotificationConfiguration: &types.NotificationConfiguration{EventBridgeConfiguration: &types.EventBridgeConfiguration{}},
	})
	blackbox.Must(a.t, err)
	policy := fmt.Sprintf(`{"Statement": [{"Effect": "Deny", "Principal": "*", "Action": "s3:DeleteObject", "Resource": "arn:aws:s3:::%s/archive/*"}]}`, name)
	_, err = a.s3.PutBucketPolicy(ctx, &s3.PutBucketPolicyInput{Bucket: &name, Policy: &policy})
	blackbox.Must(a.t, err)
	return key.KeyMetadata.Arn
}

// bucketSettings are the settings that a stack might overwrite.
type bucketSettings struct {
	policy      string
	eventBridge bool
	queues      []types.QueueConfiguration
}

func (a *account) settingsOf(bucket string) bucketSettings {
	policy, err := a.s3.GetBucketPolicy(a.t.Context(), &s3.GetBucketPolicyInput{Bucket: &bucket})
	blackbox.Must(a.t, err)
	events, err := a.s3.GetBucketNotificationConfiguration(a.t.Context(), &s3.GetBucketNotificationConfigurationInput{Bucket: &bucket})
	blackbox.Must(a.t, err)
	return bucketSettings{policy: *policy.Policy, eventBridge: events.EventBridgeConfiguration != nil, queues: events.QueueConfigurations}
}

func TestAnUpdateFromTheFirstRelease(t *testing.T) {
	t.Parallel()
	s := newAccount(t).newStack(nil)
	s.create(readFile(t, "testdata/0da329f.yaml"))
	s.updateInPlace(readFile(t, currentTemplate))
	s.exercise()
}

func TestAnUpdateFromTheSecondReleaseAndARollback(t *testing.T) {
	t.Parallel()
	released := readFile(t, "testdata/a03327e.yaml")
	s := newAccount(t).newStack(nil)
	s.create(released)
	before := s.resources()
	s.updateInPlace(readFile(t, currentTemplate))
	if !s.settingsOf(s.bucket).eventBridge {
		t.Error("the update left EventBridge off")
	}
	s.exercise()

	s.parameters["GradeScheduleState"] = "DISABLED"
	s.update(released)
	s.wantKept(before)
	s.write("inputs/later.in", blackbox.No)
	blackbox.Must(t, s.checkAnswer("later", "NO\n"))
}

func TestAnUpdateOfAStackThatHasReports(t *testing.T) {
	t.Parallel()
	s := newAccount(t).newStack(nil)
	s.create(readFile(t, "testdata/0314b56.yaml"))
	blackbox.Restore(t, s.s3, s.bucket, "../released/testdata/0314b56")
	before := s.resources()
	s.update(readFile(t, currentTemplate))
	s.wantKept(before)
	if queue := s.resources()["GradeQueue"]; queue != "" {
		t.Errorf("%s is still there", queue)
	}
	s.write("submissions/102/week1/a.out", "YES\nNO\n")

	_, folder := s.runSchedule()

	text, _ := s.read(folder + "report.json")
	r := blackbox.DecodeJSON[blackbox.Report](t, text)
	want := []blackbox.Change{{Student: "twostudent_102", Input: "week1/a.in", Before: "WA", After: "AC"}}
	if r.Previous != "20260105T020000.000Z" || !slices.Equal(r.Changes, want) {
		t.Errorf("it compared with %q, and found the changes %v", r.Previous, r.Changes)
	}
}

// updateInPlace updates a stack that is in use, and checks that it loses nothing.
func (s *stack) updateInPlace(template string) {
	s.t.Helper()
	s.write("inputs/old.in", blackbox.No)
	blackbox.Must(s.t, s.checkAnswer("old", "NO\n"))
	// A queue that was replaced would have the same name here, but not this message.
	s.send(s.outputs["SolveDeadLetterQueueUrl"], "kept")
	before := s.resources()

	s.update(template)
	s.wantKept(before)
	dead := s.receive(s.outputs["SolveDeadLetterQueueUrl"])
	if len(dead) != 1 {
		s.t.Errorf("the dead letters are %q, want the one from before", dead)
	}
	blackbox.Must(s.t, s.checkAnswer("old", "NO\n"))
}

// wantKept checks that the stack still has each of these resources, under the same physical ID.
func (s *stack) wantKept(before map[string]string) {
	s.t.Helper()
	if before["Bucket"] == "" {
		s.t.Fatalf("the resources were %q, with no bucket", before)
	}
	after := s.resources()
	for id, physicalID := range before {
		isRetired := id == "GradeQueue" || strings.HasPrefix(id, "GradeFunctionShards") || strings.HasPrefix(id, "GradeFunctionSweep")
		if after[id] != physicalID && !isRetired {
			s.t.Errorf("%s went from %q to %q", id, physicalID, after[id])
		}
	}
}

func TestTheDocumentedRuleAnnouncesResults(t *testing.T) {
	t.Parallel()
	s := newAccount(t).newStack(nil)
	s.create(readFile(t, currentTemplate))
	example := regexp.MustCompile("(?s)```yaml\n(# results.yaml\n.*?)```").FindStringSubmatch(readFile(t, "../../docs/operating.md"))
	if example == nil {
		t.Fatal("docs/operating.md has no results.yaml")
	}
	s.callQueryAPI("cloudformation", "CreateStack", "StackName", "results", "TemplateBody", strings.Replace(example[1], "BUCKET", s.bucket, 1))
	var described xmlElement
	proctest.WaitFor(t, "the rule's stack", func() bool {
		described = s.callQueryAPI("cloudformation", "DescribeStacks", "StackName", "results")
		return !strings.HasSuffix(described.text("StackStatus"), "_IN_PROGRESS")
	})
	inbox := s.subscribe(described.text("OutputValue"))

	blackbox.Must(t, s.checkUpload())
	messages := s.receive(inbox)
	if len(messages) != 1 || !strings.Contains(messages[0], "outputs/week 1/a+b.out") {
		t.Errorf("the messages are %q, want one that names the result", messages)
	}
}

// editedTemplate returns the current template with the first match of pattern replaced.
func editedTemplate(t *testing.T, pattern, replacement string) string {
	t.Helper()
	template := readFile(t, currentTemplate)
	match := regexp.MustCompile(pattern).FindString(template)
	if match == "" {
		t.Fatalf("the template has no %s", pattern)
	}
	return strings.Replace(template, match, replacement, 1)
}

func TestAFailedFirstDeployDoesNotBlockTheSecond(t *testing.T) {
	t.Parallel()
	const broken = `
  Broken:
    Type: AWS::S3::Bucket
    DependsOn: BucketPolicy
    Properties:
      NotificationConfiguration:
        QueueConfigurations: [{Event: "s3:ObjectCreated:*", Queue: "arn:aws:sqs:us-east-1:000000000000:missing"}]
Outputs:
`
	s := newAccount(t).newStack(nil)
	status := s.apply("CreateStack", editedTemplate(t, `\nOutputs:\n`, broken))
	if status != "ROLLBACK_COMPLETE" {
		t.Fatalf("the broken stack is %s, want it rolled back", status)
	}
	failureReasons := s.failureReasons()
	if !strings.Contains(failureReasons, "NotificationConfiguration") {
		t.Fatalf("it failed for another reason, perhaps before it had a bucket:\n%s", failureReasons)
	}
	s.deleteStack()
	s.create(readFile(t, currentTemplate))
}

func TestAnUploadFailsWithoutAPermissionAndStaffRetryIt(t *testing.T) {
	t.Parallel()
	s := newAccount(t).newStack(nil)
	s.create(editedTemplate(t, `\$\{Base\}outputs/\* \$\{Base\}runs/split`, "${Base}runs/split")) // the solve role's
	err := s.checkUpload()
	if !errors.Is(err, errDeadLetter) {
		t.Fatalf("got %v, want a dead letter", err)
	}
	if !regexp.MustCompile(`AccessDenied.*s3:PutObject`).MatchString(err.Error()) {
		t.Errorf("the log does not name the missing permission: %v", err)
	}
	uploader := s.createUser("uploader", s.outputs["UploaderPolicyArn"])
	s.runCLI(uploader, t.TempDir(), "status", s.outputs["Location"], "--wait").WantInStdout(t, "try 10 failed")

	s.update(readFile(t, currentTemplate))
	staff := s.createUser("staff", s.outputs["StaffPolicyArn"])
	s.runCLI(staff, t.TempDir(), "retry", s.outputs["Location"], "--queue", s.outputs["SolveQueueUrl"]).WantCode(t, 0)
	s.runCLI(staff, t.TempDir(), "status", s.outputs["Location"], "--wait").WantCode(t, 0)
}

func TestAnUploadFailsWithoutTheNotification(t *testing.T) {
	t.Parallel()
	s := newAccount(t).newStack(nil)
	s.create(editedTemplate(t, `      NotificationConfiguration:\n(        .*\n)+`, ""))
	err := s.checkUpload()
	if !errors.Is(err, errNotNotified) {
		t.Errorf("got %v, want an upload without a notification", err)
	}
}
