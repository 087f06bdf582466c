package released_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"go.yaml.in/yaml/v3"

	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

type parameter struct {
	Type           string   `yaml:"Type"`
	Default        *string  `yaml:"Default"`
	AllowedValues  []string `yaml:"AllowedValues"`
	AllowedPattern string   `yaml:"AllowedPattern"`
	MinValue       int      `yaml:"MinValue"`
	MaxValue       int      `yaml:"MaxValue"`
}

type template struct {
	Parameters map[string]parameter `yaml:"Parameters"`
	Outputs    map[string]struct {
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
	for name, want := range map[string]parameter{
		"Architecture":        {Type: "String", Default: new("arm64"), AllowedValues: []string{"arm64", "x86_64"}},
		"BucketName":          {Type: "String", Default: new(""), AllowedPattern: `^([a-z0-9][a-z0-9-]{1,61}[a-z0-9])?$`},
		"ExistingBucket":      {Type: "String", Default: new(""), AllowedPattern: `^([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])?$`},
		"BasePrefix":          {Type: "String", Default: new(""), AllowedPattern: `^([A-Za-z0-9_-][A-Za-z0-9_.-]*/)*$`},
		"KmsKeyArn":           {Type: "String", Default: new(""), AllowedPattern: `^(arn:[a-z-]+:kms:[a-z0-9-]+:[0-9]{12}:key/[A-Za-z0-9-]+)?$`},
		"PermissionsBoundary": {Type: "String", Default: new(""), AllowedPattern: `^(arn:[a-z-]+:iam::[a-z0-9]+:policy/.+)?$`},
		"ReportEmail":         {Type: "String", Default: new("")},
		"GradeAssignment":     {Type: "String", Default: new(""), AllowedPattern: `^[^"\\]*$`},
		"AlarmEmail":          {Type: "String", Default: new("")},
		"GradeSchedule":       {Type: "String", Default: new("cron(0 2 * * ? *)")},
		"GradeTimeZone":       {Type: "String", Default: new("UTC")},
		"GradePrefix":         {Type: "String", Default: new(""), AllowedPattern: `^[^"\\]*$`},
		"GradeScheduleState":  {Type: "String", Default: new("ENABLED"), AllowedValues: []string{"ENABLED", "DISABLED"}},
		"MaxConcurrency":      {Type: "Number", Default: new("20"), MinValue: 2, MaxValue: 1000},
		"OldVersionDays":      {Type: "Number", Default: new("30"), MinValue: 1},
		"LogRetentionDays":    {Type: "Number", Default: new("30"), AllowedValues: []string{"1", "3", "7", "14", "30", "60", "90", "180", "365"}},
	} {
		if !reflect.DeepEqual(parameters[name], want) {
			text, err := yaml.Marshal(parameters[name])
			blackbox.Must(t, err)
			t.Errorf("%s has changed to\n%s", name, text)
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
	if len(location) == 0 || location[0].Value != "s3://${B}/${BasePrefix}" {
		t.Error("Location is no longer the bucket's URL with the base prefix")
	}
}
