package infra_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/lambda/metric"
	"example.com/tempter/internal/pipeline/pending"
	"example.com/tempter/test/storetest"
)

func load(t *testing.T, parameters map[string]string) cfn.Template {
	t.Helper()
	template, err := cfn.Load("../template.yaml", "stack", parameters)
	if err != nil {
		t.Fatal(err)
	}
	return template
}

// require fails the test if the template breaks a rule.
func require(t *testing.T, holds bool, rule string) {
	t.Helper()
	if !holds {
		t.Error("the template breaks this rule: " + rule)
	}
}

func TestOnlyTheBucketMaySendToTheSolveQueue(t *testing.T) {
	for _, name := range []string{"", "chosen"} {
		template := load(t, map[string]string{"BucketName": name})
		b := template.Resources["Bucket"].Properties
		send := template.Resources["SolveQueuePolicy"].Properties.PolicyDocument.Statement
		require(t, len(send) == 1, "the queue has one sender")
		require(t, slices.Equal(send[0].Condition["ArnEquals"]["aws:SourceArn"], cfn.StringList{"arn:aws:s3:::" + b.BucketName}), "only this bucket may send to the queue")
		require(t, slices.Equal(send[0].Condition["StringEquals"]["aws:SourceAccount"], cfn.StringList{cfn.Account}), "only this account may send to the queue")
		require(t, send[0].Resource[0] == b.NotificationConfiguration.QueueConfigurations[0].Queue, "the queue's policy is for the queue that the bucket notifies")
		require(t, len(template.OfType("AWS::Events::Rule")) == 0, "no EventBridge rule sends the events a second time")
	}
}

func TestTheBucketsRulesFollowTheLayout(t *testing.T) {
	for _, base := range []string{"", "c/algo/"} {
		b := load(t, map[string]string{"BasePrefix": base}).Resources["Bucket"].Properties
		var folders []string
		for _, rule := range b.LifecycleConfiguration.Rules {
			folder, underBase := strings.CutPrefix(rule.Prefix, base)
			folders = append(folders, folder)
			require(t, underBase, "the rule for "+folder+" is under the base")
			require(t, (rule.ExpirationInDays > 0) == (folder == layout.Runs), "only working files expire, in "+folder)
		}
		layoutPrefixes := []string{layout.Inputs, layout.Outputs, layout.Submissions, layout.Reports, layout.Handouts, layout.Roster, layout.RosterWorkbook, layout.Settings, layout.Runs}
		require(t, slices.Equal(folders, layoutPrefixes), "each folder has one lifecycle rule, so that none overlap")

		for _, c := range b.NotificationConfiguration.QueueConfigurations {
			require(t, slices.Equal(c.Filter.S3Key.Rules, []cfn.NameValue{{Name: "prefix", Value: base + layout.Inputs}}), "only inputs/ notifies")
		}
	}
}

func TestAnExistingBucket(t *testing.T) {
	template := load(t, map[string]string{"ExistingBucket": "theirs", "BasePrefix": "c/algo/"})
	require(t, len(template.OfType("AWS::S3::Bucket")) == 0, "no bucket is created")
	require(t, len(template.OfType("AWS::S3::BucketPolicy")) == 0, "its policy is left alone")
	require(t, template.Resources["GradeFunction"].Properties.Environment.Variables["BUCKET"] == "theirs", "it is the one that is graded")

	rule := template.Resources["UploadRule"].Properties
	send := template.Resources["SolveQueuePolicy"].Properties.PolicyDocument.Statement
	require(t, len(send) == 1, "the queue has one sender")
	require(t, cfn.NameOf(send[0].Condition["ArnEquals"]["aws:SourceArn"][0]) == "stack-UploadRule", "only the rule may send to the queue")
	require(t, send[0].Resource[0] == rule.Targets[0].Arn, "the queue's policy is for the rule's target")
}

func TestAnExistingBucketIsTakenWholeOnlyOnRequest(t *testing.T) {
	_, err := cfn.Load("../template.yaml", "stack", map[string]string{"ExistingBucket": "theirs"})
	require(t, err != nil && strings.Contains(err.Error(), "BasePrefix=/"), "an existing bucket needs a base prefix")
	rule := load(t, map[string]string{"ExistingBucket": "theirs", "BasePrefix": "/"}).Resources["UploadRule"].Properties
	require(t, rule.EventPattern.Detail.Object.Key[0].Prefix == layout.Inputs, "/ is the top of the bucket")
}

func TestARestoreIsAnnounced(t *testing.T) {
	rule := load(t, map[string]string{"ExistingBucket": "theirs", "BasePrefix": "c/"}).Resources["UploadRule"].Properties
	require(t, slices.Contains(rule.EventPattern.DetailType, "Object Restore Completed"), "the rule takes a restore")
	var events []string
	for _, c := range load(t, nil).Resources["Bucket"].Properties.NotificationConfiguration.QueueConfigurations {
		events = append(events, c.Event)
	}
	require(t, slices.Contains(events, "s3:ObjectRestore:Completed"), "the bucket sends a restore")
}

func TestNothingIsPublicOrUnencrypted(t *testing.T) {
	const key = "arn:aws:kms:us-east-1:000000000000:key/k"
	for given, algorithm := range map[string]string{"": "AES256", key: "aws:kms"} {
		template := load(t, map[string]string{"BucketName": "bucket", "KmsKeyArn": given})
		b := template.Resources["Bucket"].Properties
		for _, setting := range []string{"BlockPublicAcls", "BlockPublicPolicy", "IgnorePublicAcls", "RestrictPublicBuckets"} {
			require(t, b.PublicAccessBlockConfiguration[setting], "the bucket has "+setting)
		}
		encryption := b.BucketEncryption.ServerSideEncryptionConfiguration[0].ServerSideEncryptionByDefault
		require(t, encryption["SSEAlgorithm"] == algorithm, "the bucket is encrypted with "+algorithm)
		require(t, encryption["KMSMasterKeyID"] == given, "the bucket is encrypted under the given key")
		for _, queue := range template.OfType(cfn.QueueType) {
			require(t, template.Resources[queue].Properties.SqsManagedSseEnabled, queue+" is encrypted")
		}
		demandsTLS := func(s cfn.Statement) bool {
			isForAll := slices.Equal(s.Action, []string{"s3:*"}) && slices.Equal(s.Resource, []string{"arn:aws:s3:::bucket", "arn:aws:s3:::bucket/*"})
			return s.Effect == "Deny" && isForAll && slices.Equal(s.Condition["Bool"]["aws:SecureTransport"], cfn.StringList{"false"})
		}
		require(t, slices.ContainsFunc(template.Statements("BucketPolicy"), demandsTLS), "the bucket demands TLS")
	}
}

func TestOnlyStaffMayRetry(t *testing.T) {
	template := load(t, nil)
	queue := template.Resources["SolveFunction"].Properties.Events["Uploads"].Properties.Queue
	require(t, template.Allows("StaffPolicy", "sqs:SendMessage", queue), "staff may send to the solve queue")
	require(t, !template.Allows("UploaderPolicy", "sqs:SendMessage", queue), "uploaders may not")
}

var functions = []string{"SolveFunction", "GradeFunction"}

// identities are the functions and the managed policies.
var identities = []string{"SolveFunction", "GradeFunction", "StaffPolicy", "UploaderPolicy"}

func TestS3PermissionMatrix(t *testing.T) {
	// Each identity's permissions, in the order of identities: get, put and delete.
	permissions := map[string][]string{
		"inputs/a.ans":             {"g", "g", "gpd", "p"},
		"inputs/students/s/a.in":   {"g", "g", "gpd", ""},
		"outputs/a.out":            {"gpd", "gpd", "gpd", "g"},
		"outputs/students/s/a.out": {"gpd", "gpd", "gpd", ""},
		"submissions/s/a.out":      {"", "g", "gpd", ""},
		"reports/latest.json":      {"", "gp", "gpd", ""},
		"runs/reports/a.zip":       {"", "gp", "", ""},
		"runs/split/a/results/0":   {"gpd", "", "", ""},
		"runs/failed/a/b":          {"gpd", "", "gd", "g"},
		"runs/progress/a":          {"gpd", "", "g", "g"},
		"handouts/s.zip":           {"", "", "gpd", ""},
		"roster.csv":               {"", "g", "gpd", ""},
		"course.yaml":              {"", "g", "gpd", ""},
		"roster.xlsx":              {"", "g", "gpd", ""},
		"other":                    {"", "", "", ""},
	}
	actions := map[string]string{"g": "s3:GetObject", "p": "s3:PutObject", "d": "s3:DeleteObject"}
	for _, parameters := range []map[string]string{{"BucketName": "bucket"}, {"ExistingBucket": "bucket", "BasePrefix": "c/algo/"}, {"ExistingBucket": "bucket", "BasePrefix": "/"}} {
		template := load(t, parameters)
		base := layout.AsFolder(parameters["BasePrefix"])
		for _, identity := range []string{"StaffPolicy", "UploaderPolicy"} {
			for _, folder := range []string{layout.Inputs, layout.Outputs, pending.ProgressFolder, pending.FailureFolder} {
				require(t, template.AllowsList(identity, "arn:aws:s3:::bucket", base+folder), identity+" can list "+base+folder)
			}
		}
		for key, granted := range permissions {
			for i, identity := range identities {
				mayAbort := template.Allows(identity, "s3:AbortMultipartUpload", "arn:aws:s3:::bucket/"+base+key)
				require(t, mayAbort == strings.Contains(granted[i], "p"), identity+" may abort an upload to "+key+" if it may start one")
				for letter, action := range actions {
					got := template.Allows(identity, action, "arn:aws:s3:::bucket/"+base+key)
					if got != strings.Contains(granted[i], letter) {
						t.Errorf("with %v, %s on %s by %s: got %v", parameters, action, key, identity, got)
					}
				}
			}
		}
	}
}

func TestNoIdentityReachesOutsideTheBasePrefix(t *testing.T) {
	const bucket = "arn:aws:s3:::bucket"
	template := load(t, map[string]string{"ExistingBucket": "bucket", "BasePrefix": "c/algo/"})
	for _, identity := range identities {
		for _, s := range template.Statements(identity) {
			if !strings.HasPrefix(s.Action[0], "s3:") || slices.Equal(s.Action, []string{"s3:ListBucket"}) {
				continue
			}
			for _, resource := range s.Resource {
				require(t, strings.HasPrefix(resource, bucket+"/c/algo/"), identity+"'s "+resource+" is under the base")
			}
		}
		for _, prefix := range []string{"", "c/", "c/algo", "c/algo2/inputs/", "inputs/"} {
			require(t, !template.AllowsList(identity, bucket, prefix), identity+" cannot list "+strconv.Quote(prefix))
		}
		require(t, template.AllowsList(identity, bucket, "c/algo/inputs/"), identity+" can list inputs/")
		require(t, template.AllowsList(identity, bucket, "c/algo/outputs/a.out"), identity+" can tell a missing result from a forbidden one")
	}
	require(t, template.AllowsList("GradeFunction", bucket, "c/algo/roster.csv"), "grade can tell that there is no roster")
	require(t, template.AllowsList("GradeFunction", bucket, "c/algo/roster.xlsx"), "grade can tell that there is no workbook")
	require(t, template.AllowsList("GradeFunction", bucket, "c/algo/course.yaml"), "grade can tell that there are no settings")
}

func TestUploadersCannotListStudentsWork(t *testing.T) {
	for _, base := range []string{"", "c/algo/"} {
		template := load(t, map[string]string{"BucketName": "bucket", "BasePrefix": base})
		for _, prefix := range []string{base, base + layout.Submissions, base + layout.Reports} {
			require(t, !template.AllowsList("UploaderPolicy", "arn:aws:s3:::bucket", prefix), "uploaders cannot list "+strconv.Quote(prefix))
		}
	}
}

func TestKMSKeyGrants(t *testing.T) {
	const key = "arn:aws:kms:us-east-1:000000000000:key/k"
	for given, want := range map[string]int{"": 0, key: 1} {
		template := load(t, map[string]string{"KmsKeyArn": given})
		for _, identity := range identities {
			grants := slices.DeleteFunc(template.Statements(identity), func(s cfn.Statement) bool { return !strings.HasPrefix(s.Action[0], "kms:") })
			require(t, len(grants) == want, identity+" has a grant exactly when there is a key")
			for _, s := range grants {
				require(t, slices.Equal(s.Action, []string{"kms:Decrypt", "kms:GenerateDataKey"}), identity+" may read and write under the key")
				require(t, slices.Equal(s.Resource, []string{key}), identity+" may use no other key")
				require(t, slices.Equal(s.Condition["StringEquals"]["kms:ViaService"], cfn.StringList{"s3.us-east-1.amazonaws.com"}), identity+" may use the key only through S3")
			}
		}
	}
}

func TestEveryRoleHasTheBoundary(t *testing.T) {
	for _, boundary := range []string{"", "arn:aws:iam::000000000000:policy/p"} {
		template := load(t, map[string]string{"PermissionsBoundary": boundary})
		for _, id := range template.OfType("AWS::IAM::Role") {
			require(t, template.Resources[id].Properties.PermissionsBoundary == boundary, id+" has the given boundary")
		}
		for name, event := range template.Resources["GradeFunction"].Properties.Events {
			require(t, event.Properties.PermissionsBoundary == boundary, name+"'s role has the given boundary")
		}
	}
}

func TestAFailedRunBecomesADeadLetter(t *testing.T) {
	template := load(t, nil)
	deadLetters := template.Resources["GradeFunction"].Properties.EventInvokeConfig.DestinationConfig.OnFailure.Destination
	require(t, cfn.NameOf(deadLetters) == "stack-GradeDeadLetterQueue", "a run that fails every try goes to its queue")
	require(t, template.Allows("GradeFunction", "sqs:SendMessage", deadLetters), "the function's role may send it there")
}

func TestEachFunctionsRole(t *testing.T) {
	template := load(t, map[string]string{"BucketName": "bucket"})
	for _, id := range functions {
		require(t, template.Allows(id, "s3:ListBucket", "arn:aws:s3:::bucket"), id+" can tell a missing key from a forbidden one")
		for _, s := range template.Statements(id) {
			require(t, !strings.Contains(strings.Join(s.Action, ""), "*"), id+" has no wildcard action")
			require(t, !slices.Contains(s.Resource, "*"), id+" has no wildcard resource")
		}
	}
}

func TestEachQueueSuitsTheSolveFunction(t *testing.T) {
	template := load(t, nil)
	function := template.Resources["SolveFunction"].Properties
	for name, event := range function.Events {
		queue := template.Lookup(event.Properties.Queue)
		deadLetters := template.Lookup(queue.RedrivePolicy.DeadLetterTargetArn)
		require(t, queue.VisibilityTimeout >= 6*function.Timeout, name+"'s visibility timeout is six times the function's, as AWS advises")
		require(t, deadLetters.MessageRetentionPeriod > queue.MessageRetentionPeriod, name+"'s dead letters are kept longer than its messages")
		for _, action := range []string{"sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"} {
			require(t, template.Allows("SolveFunction", action, event.Properties.Queue), "the function may "+action+" on "+name)
		}
	}
}

func TestTheLongestSolveTimeoutFitsItsQueues(t *testing.T) {
	template := load(t, map[string]string{"SolveTimeout": "900"})
	function := template.Resources["SolveFunction"].Properties
	for name, event := range function.Events {
		visibility := template.Lookup(event.Properties.Queue).VisibilityTimeout
		require(t, visibility >= function.Timeout, name+" hides a message for a whole invocation, or Lambda would refuse the queue")
	}
}

func TestParametersThatADeployWouldRefuse(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{name: "SolveTimeout", value: "2", want: "at least 3"},
		{name: "SolveTimeout", value: "901", want: "at most 900"},
		{name: "SolveTimeout", value: "4s", want: "a whole number"},
		{name: "SolveTimout", value: "4", want: "no parameter SolveTimout"},
		{name: "Architecture", value: "amd64", want: "one of"},
		{name: "BasePrefix", value: "two words/", want: "must match"},
	} {
		_, err := cfn.Load("../template.yaml", "stack", map[string]string{c.name: c.value})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s=%s: got %v, want %q", c.name, c.value, err, c.want)
		}
	}
}

func TestAlarmsWatchMetricsThatExist(t *testing.T) {
	template := load(t, nil)
	hasAlarm := func(namespace, metricName, resource string) bool {
		return slices.ContainsFunc(template.OfType("AWS::CloudWatch::Alarm"), func(id string) bool {
			alarm := template.Resources[id].Properties
			watches := alarm.Namespace == namespace && alarm.MetricName == metricName && alarm.Dimensions[0].Value == resource
			return watches && len(alarm.AlarmActions) > 0
		})
	}
	require(t, hasAlarm(metric.Namespace, "unfinished", "stack-SolveFunction"), "an upload that is given up raises an alarm")
	require(t, hasAlarm(metric.Namespace, "incomplete", "stack-GradeFunction"), "an incomplete run raises an alarm")
	for _, queue := range []string{"stack-SolveQueue", "stack-SolvePartQueue"} {
		require(t, hasAlarm("AWS/SQS", "ApproximateAgeOfOldestMessage", queue), "a backlog in "+queue+" raises an alarm")
	}
	require(t, hasAlarm(metric.Namespace, "failed", "stack-SolveFunction"), "an outage raises an alarm")
	require(t, hasAlarm("AWS/Lambda", "Errors", "stack-SolveFunction"), "crashes raise an alarm")
	for _, id := range []string{"SolveFailuresAlarm", "SolveErrorsAlarm"} {
		alarm := template.Resources[id].Properties
		require(t, alarm.Period*alarm.EvaluationPeriods <= 15*60, id+" needs no more than 15 minutes")
		require(t, alarm.DatapointsToAlarm > 1, id+" needs more than one failure")
	}
	for _, queue := range []string{"stack-SolveDeadLetterQueue", "stack-GradeDeadLetterQueue"} {
		require(t, hasAlarm("AWS/SQS", "ApproximateNumberOfMessagesVisible", queue), queue+" raises an alarm")
	}
}

// SAM cannot resolve a reference to a resource, so the file must give each such variable.
func TestSAMsEnvironmentFileNamesTheLocalStack(t *testing.T) {
	text, err := os.ReadFile("sam-env.json")
	storetest.Check(t, err)
	var file map[string]map[string]string
	storetest.Check(t, json.Unmarshal(text, &file))
	template, err := cfn.Load("../template.yaml", "tempter", map[string]string{"BucketName": "tempter"})
	storetest.Check(t, err)
	for _, id := range functions {
		want := local.FunctionEnv(template, id, "http://host.docker.internal:"+local.SAMPort)
		got := maps.Clone(file["Parameters"])
		maps.Copy(got, file[id])
		for name, value := range template.Resources[id].Properties.Environment.Variables {
			_, isGiven := got[name]
			if !isGiven && strings.Contains(value, template.Stack) {
				t.Errorf("sam-env.json must give %s the variable %q: %q", id, name, value)
			}
		}
		for name, value := range got {
			if value != want[name] {
				t.Errorf("sam-env.json gives %s %s=%q, want %q", id, name, value, want[name])
			}
		}
	}
}
