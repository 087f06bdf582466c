package cfn

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const example = `
Parameters:
  Seconds: {Type: Number, Default: 30}
  Email: {Type: String, Default: ""}
Conditions:
  HasEmail: !Not [!Equals [!Ref Email, ""]]
Resources:
  Bucket:
    Type: AWS::S3::Bucket
    Properties:
      BucketName: !Sub ${AWS::StackName}-${AWS::AccountId}
  Work:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: !Ref Seconds
  Dead:
    Type: AWS::SQS::Queue
  Topic:
    Type: AWS::SNS::Topic
    Condition: HasEmail
  People:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Statement:
          - {Effect: Allow, Action: [s3:GetObject], Resource: [!Sub ["${B}/*", {B: !GetAtt Bucket.Arn}]]}
          - {Effect: Deny, Action: [s3:GetObject], Resource: [!Sub "${Bucket.Arn}/secret/*"]}
          - {Effect: Allow, Action: [s3:ListBucket], Resource: [!GetAtt Bucket.Arn], Condition: {StringLike: {s3:prefix: [a/*, b]}}}
          - !If [HasEmail, {Effect: Allow, Action: [sns:Publish], Resource: [!Ref Topic]}, !Ref AWS::NoValue]
  Role:
    Type: AWS::IAM::Role
    Properties:
      Policies:
        - PolicyDocument:
            Statement:
              - {Effect: Allow, Action: [s3:GetObject], Resource: [!Sub "${Bucket.Arn}/inputs/*"]}
              - {Effect: Allow, Action: [s3:ListBucket], Resource: [!GetAtt Bucket.Arn]}
              - {Effect: Deny, Action: [s3:DeleteObject], Resource: ["*"]}
              - {Effect: Allow, Action: [s3:PutObject], Resource: ["*"], Condition: {Bool: {aws:SecureTransport: "true"}}}
  Function:
    Type: AWS::Serverless::Function
    Properties:
      Role: !GetAtt Role.Arn
      Environment:
        Variables:
          BUCKET: !Ref Bucket
          QUEUE_URL: !Ref Work
          QUEUE_ARN: !GetAtt Work.Arn
          NOTIFY: !If [HasEmail, !Ref Email, nobody]
`

func load(t *testing.T, text string, parameters map[string]string) (Template, error) {
	path := filepath.Join(t.TempDir(), "template.yaml")
	err := os.WriteFile(path, []byte(text), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return Load(path, "demo", parameters)
}

func loadExample(t *testing.T, parameters map[string]string) Template {
	template, err := load(t, example, parameters)
	if err != nil {
		t.Fatal(err)
	}
	return template
}

func TestReferencesAreResolved(t *testing.T) {
	template := loadExample(t, nil)
	variables := template.Resources["Function"].Properties.Environment.Variables
	for name, want := range map[string]string{
		"BUCKET":    "demo-000000000000",
		"QUEUE_URL": "http://localhost/000000000000/demo-Work",
		"QUEUE_ARN": "arn:aws:sqs:us-east-1:000000000000:demo-Work",
		"NOTIFY":    "nobody",
	} {
		got := variables[name]
		if got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	for _, reference := range []string{variables["QUEUE_URL"], variables["QUEUE_ARN"], "demo-Work"} {
		got := NameOf(reference)
		if got != "demo-Work" {
			t.Errorf("NameOf(%q) = %q", reference, got)
		}
		timeout := template.Lookup(reference).VisibilityTimeout
		if timeout != 30 {
			t.Errorf("Lookup(%q) has a timeout of %d, want 30", reference, timeout)
		}
	}
	got := template.OfType(QueueType)
	if !slices.Equal(got, []string{"Dead", "Work"}) {
		t.Errorf("the queues are %v", got)
	}
}

func TestGivenParametersReplaceDefaults(t *testing.T) {
	template := loadExample(t, map[string]string{"Seconds": "5", "Email": "a@example.com"})
	got := template.Resources["Work"].Properties.VisibilityTimeout
	if got != 5 {
		t.Errorf("the timeout is %d, want 5", got)
	}
	notify := template.Resources["Function"].Properties.Environment.Variables["NOTIFY"]
	if notify != "a@example.com" {
		t.Errorf("NOTIFY is %q, want the address", notify)
	}
}

func TestAllows(t *testing.T) {
	const bucket = "arn:aws:s3:::demo-000000000000"
	template := loadExample(t, nil)
	for _, c := range []struct {
		action, resource string
		want             bool
	}{
		{action: "s3:GetObject", resource: bucket + "/inputs/a.in", want: true},
		{action: "s3:GetObject", resource: bucket + "/outputs/a.out", want: false},
		{action: "s3:ListBucket", resource: bucket, want: true},
		{action: "s3:ListBucket", resource: bucket + "-other", want: false},
		{action: "s3:DeleteObject", resource: bucket + "/inputs/a.in", want: false},
		{action: "s3:PutObject", resource: bucket + "/inputs/a.in", want: false},
	} {
		got := template.Allows("Function", c.action, c.resource)
		if got != c.want {
			t.Errorf("%s on %s: got %v", c.action, c.resource, got)
		}
	}
}

func TestAManagedPolicy(t *testing.T) {
	const bucket = "arn:aws:s3:::demo-000000000000"
	template := loadExample(t, nil)
	for key, want := range map[string]bool{"/open/a": true, "/secret/a": false} {
		got := template.Allows("People", "s3:GetObject", bucket+key)
		if got != want {
			t.Errorf("reading %s: got %v", key, got)
		}
	}
	for prefix, want := range map[string]bool{"a/": true, "a/x": true, "b": true, "": false, "a": false, "bb": false} {
		got := template.AllowsList("People", bucket, prefix)
		if got != want {
			t.Errorf("listing %q: got %v", prefix, got)
		}
	}
}

func TestAFalseConditionOmitsResourcesAndStatements(t *testing.T) {
	for email, want := range map[string]int{"": 0, "a@example.com": 1} {
		template := loadExample(t, map[string]string{"Email": email})
		got := len(template.OfType(TopicType))
		if got != want {
			t.Errorf("with %q there are %d topics, want %d", email, got, want)
		}
		got = len(template.Statements("People"))
		if got != 3+want {
			t.Errorf("with %q there are %d statements, want %d", email, got, 3+want)
		}
	}
}

func TestUnsupportedTemplatesAreErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "is not YAML",
		"a: [":                   "is not YAML",
		"a: !Join [x, [y]]":      "line 1: !Join is not supported",
		"a: !Ref Missing":        "Missing is not defined",
		"a: !If [Missing, x, y]": "a condition is not defined",
		"Resources: [x]":         "cannot unmarshal",
	} {
		_, err := load(t, text, nil)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want an error with %q", text, err, want)
		}
	}
}
