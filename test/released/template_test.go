package released_test

import (
	"os"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v3"

	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

type template struct {
	Parameters map[string]struct {
		Default *string `yaml:"Default"`
	} `yaml:"Parameters"`
	Outputs map[string]struct {
		Value yaml.Node `yaml:"Value"`
	} `yaml:"Outputs"`
}

func readTemplate(t *testing.T) template {
	text, err := os.ReadFile(filepath.Join(proctest.ModuleRoot(t), "template.yaml"))
	blackbox.Must(t, err)
	var parsed template
	blackbox.Must(t, yaml.Unmarshal(text, &parsed))
	return parsed
}

func TestTemplateParameters(t *testing.T) {
	t.Parallel()
	parameters := readTemplate(t).Parameters
	for name, want := range map[string]string{
		"Architecture": "arm64", "BucketName": "", "ExistingBucket": "", "BasePrefix": "", "KmsKeyArn": "", "PermissionsBoundary": "",
		"ReportEmail": "", "AlarmEmail": "", "OldVersionDays": "30", "LogRetentionDays": "30",
		"MaxConcurrency": "20", "SolveTimeout": "180", "MaxSolveMinutes": "600", "SolveMemory": "1769",
		"GradeSchedule": "cron(0 2 * * ? *)", "GradeTimeZone": "UTC", "GradeScheduleState": "ENABLED",
		"GradePrefix": "", "GradeAssignment": "", "GradePartial": "false", "GradeMemory": "3008",
	} {
		if got := parameters[name].Default; got == nil || *got != want {
			t.Errorf("%s is gone, or its default is no longer %q", name, want)
		}
	}
	for name, p := range parameters {
		if p.Default == nil {
			t.Errorf("%s has no default, so a deploy that worked before would fail", name)
		}
	}
}

// The outputs also hold logical IDs: under a new one, an update would replace the resource.
func TestTemplateOutputs(t *testing.T) {
	t.Parallel()
	declared := readTemplate(t).Outputs
	for name, want := range map[string]string{
		"BucketName":              "!Ref Bucket",
		"SolveFunctionName":       "!Ref SolveFunction",
		"SolveLogGroup":           "!Ref SolveLogs",
		"SolveQueueUrl":           "!Ref SolveQueue",
		"SolvePartQueueUrl":       "!Ref SolvePartQueue",
		"SolveDeadLetterQueueUrl": "!Ref SolveDeadLetterQueue",
		"SolveDeadLetterQueueArn": "!GetAtt SolveDeadLetterQueue.Arn",
		"GradeFunctionName":       "!Ref GradeFunction",
		"GradeLogGroup":           "!Ref GradeLogs",
		"GradeDeadLetterQueueUrl": "!Ref GradeDeadLetterQueue",
		"AlarmTopicArn":           "!Ref AlarmTopic",
		"ReportTopicArn":          "!Ref ReportTopic",
		"StaffPolicyArn":          "!Ref StaffPolicy",
		"UploaderPolicyArn":       "!Ref UploaderPolicy",
	} {
		value := declared[name].Value
		got := value.Tag + " " + value.Value
		if got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	location := declared["Location"].Value.Content
	if len(location) == 0 || location[0].Value != "s3://${B}/${P}" {
		t.Error("Location is no longer the bucket's URL with the base prefix")
	}
}
