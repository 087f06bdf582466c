// Package infra_test holds the tests of the template, and of the whole path.
package infra_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/internal/lambda/metric"
	"example.com/tempter/internal/layout"
)

func load(t *testing.T, parameters map[string]string) cfn.Template {
	t.Helper()
	template, err := cfn.Load("../template.yaml", "stack", parameters)
	if err != nil {
		t.Fatal(err)
	}
	return template
}

func must(t *testing.T, holds bool, rule string) {
	t.Helper()
	if !holds {
		t.Error("not so: " + rule)
	}
}

func TestTheBucket(t *testing.T) {
	for _, name := range []string{"", "chosen"} {
		template := load(t, map[string]string{"BucketName": name})
		b := template.Resources["Bucket"].Properties
		arn := "arn:aws:s3:::" + b.BucketName
		must(t, template.Resources["Bucket"].DeletionPolicy == "Retain", "it outlives the stack")
		must(t, slices.Equal(slices.Collect(maps.Values(b.PublicAccessBlockConfiguration)), []bool{true, true, true, true}), "it is private")
		must(t, b.BucketEncryption.ServerSideEncryptionConfiguration[0].ServerSideEncryptionByDefault.SSEAlgorithm == "AES256", "it is encrypted, in the way that keeps equal files' ETags equal")
		must(t, b.VersioningConfiguration.Status == "Enabled", "it is versioned")

		old := b.LifecycleConfiguration.Rules[0]
		working := b.LifecycleConfiguration.Rules[1]
		must(t, old.Status == "Enabled", "the rule for old versions is on")
		must(t, old.Prefix == "", "the rule for old versions covers every key")
		must(t, old.NoncurrentVersionExpiration.NoncurrentDays > 0, "old versions expire")
		must(t, old.ExpirationInDays == 0, "current versions do not expire")
		must(t, working.Status == "Enabled", "the rule for working files is on")
		must(t, working.Prefix == layout.Runs, "the rule for working files covers only them")
		must(t, working.ExpirationInDays > 0, "working files expire")
		must(t, len(b.LifecycleConfiguration.Rules) == 2, "there is no other lifecycle rule")

		tls := template.Resources["BucketPolicy"].Properties.PolicyDocument.Statement[0]
		must(t, tls.Effect == "Deny", "its policy denies")
		must(t, tls.Condition["Bool"]["aws:SecureTransport"] == "false", "the denial is of requests without TLS")
		must(t, slices.Equal(tls.Action, []string{"s3:*"}), "the denial covers every action")
		must(t, slices.Equal(tls.Resource, []string{arn, arn + "/*"}), "the denial covers the bucket and its objects")

		events := b.NotificationConfiguration.QueueConfigurations
		must(t, len(events) == 1, "it has one notification")
		must(t, slices.Equal(events[0].Filter.S3Key.Rules, []cfn.Pair{{Name: "prefix", Value: layout.Inputs}}), "only inputs/ notifies")
		send := template.Resources["SolveQueuePolicy"].Properties.PolicyDocument.Statement[0]
		must(t, send.Condition["ArnEquals"]["aws:SourceArn"] == arn, "only this bucket may send to the queue")
		must(t, send.Condition["StringEquals"]["aws:SourceAccount"] == cfn.Account, "only this account may send to the queue")
		must(t, send.Resource[0] == events[0].Queue, "the queue's policy is for the queue that it notifies")
	}
}

func TestEachFunction(t *testing.T) {
	template := load(t, map[string]string{"BucketName": "b"})
	alarmed := map[cfn.Pair]bool{}
	for _, id := range template.OfType("AWS::CloudWatch::Alarm") {
		alarm := template.Resources[id].Properties
		alarmed[cfn.Pair{Name: alarm.Namespace + " " + alarm.MetricName, Value: alarm.Dimensions[0].Value}] = len(alarm.AlarmActions) > 0
	}
	must(t, alarmed[cfn.Pair{Name: "AWS/SQS ApproximateAgeOfOldestMessage", Value: "stack-SolveQueue"}], "a backlog raises an alarm")
	must(t, alarmed[cfn.Pair{Name: metric.Namespace + " incomplete", Value: "stack-GradeFunction"}], "an incomplete run raises an alarm")
	must(t, template.Globals.Function.Runtime == "provided.al2023", "the runtime is provided.al2023")
	must(t, !template.Allows("SolveFunction", "s3:GetObject", "arn:aws:s3:::b/submissions/a"), "solve cannot read submissions")

	queues := map[string]bool{}
	for _, id := range template.OfType(cfn.FunctionType) {
		f := template.Resources[id].Properties
		must(t, template.Lookup(f.LoggingConfig.LogGroup).RetentionInDays > 0, id+"'s logs expire")
		must(t, template.Allows(id, "s3:ListBucket", "arn:aws:s3:::b"), id+" can tell a missing key from a forbidden one")
		for _, s := range template.Lookup(f.Role).Policies[0].PolicyDocument.Statement {
			must(t, !strings.Contains(strings.Join(s.Action, ""), "*"), id+" has no wildcard action")
			must(t, !slices.Contains(s.Resource, "*"), id+" has no wildcard resource")
		}
		for _, action := range []string{"s3:PutObject", "s3:DeleteObject"} {
			must(t, !template.Allows(id, action, "arn:aws:s3:::b/inputs/a"), id+" may not "+action+" in inputs/")
			must(t, !template.Allows(id, action, "arn:aws:s3:::b/submissions/a"), id+" may not "+action+" in submissions/")
		}
		for _, event := range f.Events {
			if event.Type != "SQS" {
				must(t, event.Properties.OmitName, "schedules of two stacks do not collide")
				continue
			}
			queue := template.Lookup(event.Properties.Queue)
			dead := template.Lookup(queue.RedrivePolicy.DeadLetterTargetArn)
			must(t, !queues[event.Properties.Queue], id+" has a queue of its own")
			queues[event.Properties.Queue] = true
			must(t, slices.Contains(event.Properties.FunctionResponseTypes, "ReportBatchItemFailures"), id+" fails message by message")
			must(t, queue.VisibilityTimeout >= 6*f.Timeout, id+"'s messages stay hidden for six timeouts")
			must(t, queue.RedrivePolicy.MaxReceiveCount >= 5, id+"'s messages get five tries")
			must(t, dead.MessageRetentionPeriod > queue.MessageRetentionPeriod, id+"'s dead letters outlast its messages")
			must(t, queue.SqsManagedSseEnabled, id+"'s queue is encrypted")
			must(t, dead.SqsManagedSseEnabled, id+"'s dead letters are encrypted")
			must(t, alarmed[cfn.Pair{Name: "AWS/SQS ApproximateNumberOfMessagesVisible", Value: cfn.NameOf(queue.RedrivePolicy.DeadLetterTargetArn)}], id+"'s dead letters raise an alarm")
			for _, action := range []string{"sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"} {
				must(t, template.Allows(id, action, event.Properties.Queue), id+" may "+action)
			}
		}
	}
	must(t, len(queues) == 2, "there are two functions")
}
