// Package infra_test holds the tests of the template.
package infra_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/lambda/metric"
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
		must(t, template.Resources["Bucket"].DeletionPolicy == "RetainExceptOnCreate", "it outlives the stack, unless that never came up")
		must(t, slices.Equal(slices.Collect(maps.Values(b.PublicAccessBlockConfiguration)), []bool{true, true, true, true}), "it is private")
		must(t, b.BucketEncryption.ServerSideEncryptionConfiguration[0].ServerSideEncryptionByDefault.SSEAlgorithm == "AES256", "it is encrypted, in the way that keeps equal files' ETags equal")
		must(t, b.VersioningConfiguration.Status == "Enabled", "it is versioned")

		tls := template.Resources["BucketPolicy"].Properties.PolicyDocument.Statement[0]
		must(t, tls.Effect == "Deny", "its policy denies")
		must(t, slices.Equal(tls.Condition["Bool"]["aws:SecureTransport"], cfn.Values{"false"}), "the denial is of requests without TLS")
		must(t, slices.Equal(tls.Action, []string{"s3:*"}), "the denial covers every action")
		must(t, slices.Equal(tls.Resource, []string{arn, arn + "/*"}), "the denial covers the bucket and its objects")

		send := template.Resources["SolveQueuePolicy"].Properties.PolicyDocument.Statement
		must(t, len(send) == 1, "the queue has one sender")
		must(t, slices.Equal(send[0].Condition["ArnEquals"]["aws:SourceArn"], cfn.Values{arn}), "only this bucket may send to the queue")
		must(t, slices.Equal(send[0].Condition["StringEquals"]["aws:SourceAccount"], cfn.Values{cfn.Account}), "only this account may send to the queue")
		must(t, send[0].Resource[0] == b.NotificationConfiguration.QueueConfigurations[0].Queue, "the queue's policy is for the queue that it notifies")
		must(t, len(template.OfType("AWS::Events::Rule")) == 0, "no rule sends its events a second time")
	}
}

func TestTheBucketsFolders(t *testing.T) {
	for _, base := range []string{"", "c/algo/"} {
		b := load(t, map[string]string{"BasePrefix": base}).Resources["Bucket"].Properties
		var folders []string
		for _, rule := range b.LifecycleConfiguration.Rules {
			folder, underBase := strings.CutPrefix(rule.Prefix, base)
			folders = append(folders, folder)
			must(t, underBase, "the rule for "+folder+" is under the base")
			must(t, rule.Status == "Enabled", "the rule for "+folder+" is on")
			must(t, rule.NoncurrentVersionExpiration.NoncurrentDays > 0, "old versions expire in "+folder)
			must(t, (rule.ExpirationInDays > 0) == (folder == layout.Runs), "only working files expire, in "+folder)
		}
		apart := []string{layout.Inputs, layout.Outputs, layout.Submissions, layout.Reports, layout.Handouts, layout.Roster, layout.Runs}
		must(t, slices.Equal(folders, apart), "each folder has one lifecycle rule, so that none overlap")

		var events []string
		for _, c := range b.NotificationConfiguration.QueueConfigurations {
			events = append(events, c.Event)
			must(t, slices.Equal(c.Filter.S3Key.Rules, []cfn.Pair{{Name: "prefix", Value: base + layout.Inputs}}), "only inputs/ notifies")
		}
		must(t, slices.Equal(events, []string{"s3:ObjectCreated:*", "s3:ObjectRemoved:*"}), "uploads and removals notify")
	}
}

func TestAnExistingBucket(t *testing.T) {
	template := load(t, map[string]string{"ExistingBucket": "theirs", "BasePrefix": "c/algo/"})
	must(t, len(template.OfType("AWS::S3::Bucket")) == 0, "no bucket is created")
	must(t, len(template.OfType("AWS::S3::BucketPolicy")) == 0, "its policy is left alone")
	must(t, template.Resources["GradeFunction"].Properties.Environment.Variables["BUCKET"] == "theirs", "it is the one that is graded")

	rule := template.Resources["UploadRule"].Properties
	const pattern = `{"source":["aws.s3"],"detail-type":["Object Created","Object Deleted"],` +
		`"detail":{"bucket":{"name":["theirs"]},"object":{"key":[{"prefix":"c/algo/inputs/"}]}}}`
	must(t, string(rule.EventPattern) == pattern, "the rule takes the uploads and removals of its inputs/")
	send := template.Resources["SolveQueuePolicy"].Properties.PolicyDocument.Statement
	must(t, len(send) == 1, "the queue has one sender")
	must(t, fmt.Sprint(send[0].Principal) == "map[Service:events.amazonaws.com]", "EventBridge may send to the queue")
	must(t, cfn.NameOf(send[0].Condition["ArnEquals"]["aws:SourceArn"][0]) == "stack-UploadRule", "only the rule may send to the queue")
	must(t, send[0].Resource[0] == rule.Targets[0].Arn, "the queue's policy is for the rule's target")
}

// holders are the functions and the managed policies.
var holders = []string{"SolveFunction", "GradeFunction", "StaffPolicy", "UploaderPolicy"}

func TestWhoMayDoWhat(t *testing.T) {
	// Each holder's rights, in the order of holders: get, put and delete.
	rights := map[string][]string{
		"inputs/a.ans":             {"g", "g", "gpd", "p"},
		"inputs/students/s/a.in":   {"g", "g", "gpd", ""},
		"outputs/a.out":            {"gpd", "gpd", "gpd", "g"},
		"outputs/students/s/a.out": {"gpd", "gpd", "gpd", ""},
		"submissions/s/a.out":      {"", "g", "gpd", ""},
		"reports/latest.json":      {"", "gp", "gpd", ""},
		"runs/open/a":              {"", "gpd", "", ""},
		"handouts/s.zip":           {"", "", "gpd", ""},
		"roster.csv":               {"", "g", "gpd", ""},
		"other":                    {"", "", "", ""},
	}
	actions := map[string]string{"g": "s3:GetObject", "p": "s3:PutObject", "d": "s3:DeleteObject"}
	for _, parameters := range []map[string]string{{"BucketName": "b"}, {"ExistingBucket": "b", "BasePrefix": "c/algo/"}} {
		template := load(t, parameters)
		for key, granted := range rights {
			for i, holder := range holders {
				for letter, action := range actions {
					got := template.Allows(holder, action, "arn:aws:s3:::b/"+parameters["BasePrefix"]+key)
					if got != strings.Contains(granted[i], letter) {
						t.Errorf("with %v, %s on %s by %s: got %v", parameters, action, key, holder, got)
					}
				}
			}
		}
	}
}

func TestNobodyReachesOutsideTheBase(t *testing.T) {
	const bucket = "arn:aws:s3:::b"
	template := load(t, map[string]string{"ExistingBucket": "b", "BasePrefix": "c/algo/"})
	for _, holder := range holders {
		for _, s := range template.Statements(holder) {
			if !strings.HasPrefix(s.Action[0], "s3:") || slices.Equal(s.Action, []string{"s3:ListBucket"}) {
				continue
			}
			for _, resource := range s.Resource {
				must(t, strings.HasPrefix(resource, bucket+"/c/algo/"), holder+"'s "+resource+" is under the base")
			}
		}
		for _, prefix := range []string{"", "c/", "c/algo", "c/algo2/inputs/", "inputs/"} {
			must(t, !template.AllowsList(holder, bucket, prefix), holder+" cannot list "+strconv.Quote(prefix))
		}
		must(t, template.AllowsList(holder, bucket, "c/algo/inputs/"), holder+" can list inputs/")
		must(t, template.AllowsList(holder, bucket, "c/algo/outputs/a.out"), holder+" can tell a missing result from a forbidden one")
	}
	must(t, template.AllowsList("GradeFunction", bucket, "c/algo/roster.csv"), "grade can tell that there is no roster")
}

func TestUploadersCannotListStudentsWork(t *testing.T) {
	for _, base := range []string{"", "c/algo/"} {
		template := load(t, map[string]string{"BucketName": "b", "BasePrefix": base})
		for _, prefix := range []string{base, base + layout.Submissions, base + layout.Reports} {
			must(t, !template.AllowsList("UploaderPolicy", "arn:aws:s3:::b", prefix), "uploaders cannot list "+strconv.Quote(prefix))
		}
	}
}

func TestTheKey(t *testing.T) {
	const key = "arn:aws:kms:us-east-1:000000000000:key/k"
	for given, want := range map[string]int{"": 0, key: 1} {
		template := load(t, map[string]string{"KmsKeyArn": given})
		encryption := template.Resources["Bucket"].Properties.BucketEncryption.ServerSideEncryptionConfiguration[0]
		must(t, encryption.ServerSideEncryptionByDefault.KMSMasterKeyID == given, "a new bucket is encrypted with the given key")
		for _, holder := range holders {
			grants := slices.DeleteFunc(template.Statements(holder), func(s cfn.Statement) bool { return !strings.HasPrefix(s.Action[0], "kms:") })
			must(t, len(grants) == want, holder+" has a grant just if there is a key")
			for _, s := range grants {
				must(t, slices.Equal(s.Action, []string{"kms:Decrypt", "kms:GenerateDataKey"}), holder+" may read and write under the key")
				must(t, slices.Equal(s.Resource, []string{key}), holder+" may use no other key")
				must(t, slices.Equal(s.Condition["StringEquals"]["kms:ViaService"], cfn.Values{"s3.us-east-1.amazonaws.com"}), holder+" may use the key only through S3")
			}
		}
	}
}

func TestEveryRoleHasTheBoundary(t *testing.T) {
	for _, boundary := range []string{"", "arn:aws:iam::000000000000:policy/p"} {
		template := load(t, map[string]string{"PermissionsBoundary": boundary})
		for _, id := range template.OfType("AWS::IAM::Role") {
			must(t, template.Resources[id].Properties.PermissionsBoundary == boundary, id+" has the given boundary")
		}
		for name, event := range template.Resources["GradeFunction"].Properties.Events {
			must(t, event.Type == "SQS" || event.Properties.PermissionsBoundary == boundary, name+"'s role has the given boundary")
		}
	}
}

// A shard that is delivered after its run has closed succeeds, and so is no dead letter.
func TestAShardsTriesEndBeforeItsRunIsClosed(t *testing.T) {
	const overdue = 4 * 60 * 60 // seconds, as docs/grading.md promises
	template := load(t, nil)
	queue := template.Resources["GradeQueue"].Properties
	tries := queue.RedrivePolicy.MaxReceiveCount
	lastEnds := (tries-1)*queue.VisibilityTimeout + template.Resources["GradeFunction"].Properties.Timeout
	must(t, lastEnds < overdue, "the last try ends in time")
	must(t, tries*queue.VisibilityTimeout >= overdue, "no further try would fit")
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
	must(t, template.Resources["SolveQueue"].Properties.RedrivePolicy.MaxReceiveCount >= 5, "an upload gets five tries")

	queues := map[string]bool{}
	for _, id := range template.OfType(cfn.FunctionType) {
		f := template.Resources[id].Properties
		must(t, template.Lookup(f.LoggingConfig.LogGroup).RetentionInDays > 0, id+"'s logs expire")
		must(t, template.Allows(id, "s3:ListBucket", "arn:aws:s3:::b"), id+" can tell a missing key from a forbidden one")
		for _, s := range template.Statements(id) {
			must(t, !strings.Contains(strings.Join(s.Action, ""), "*"), id+" has no wildcard action")
			must(t, !slices.Contains(s.Resource, "*"), id+" has no wildcard resource")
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
