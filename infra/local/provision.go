package local

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"example.com/tempter/infra/cfn"
	"example.com/tempter/internal/files/s3store"
)

// Provision creates the template's queues, topics and bucket in an emulator of AWS.
// It leaves versioning off: kumo would list deleted objects.
func Provision(ctx context.Context, cfg aws.Config, t cfn.Template) error {
	queues := sqs.NewFromConfig(cfg)
	for _, id := range t.OfType(cfn.QueueType) { // XDeadLetterQueue sorts before XQueue, which needs it
		queue := t.Resources[id].Properties
		attributes := map[string]string{}
		if queue.RedrivePolicy.MaxReceiveCount > 0 {
			// The API wants the count as a string.
			redrive, _ := json.Marshal(map[string]string{
				"deadLetterTargetArn": queue.RedrivePolicy.DeadLetterTargetArn,
				"maxReceiveCount":     strconv.Itoa(queue.RedrivePolicy.MaxReceiveCount),
			})
			attributes["RedrivePolicy"] = string(redrive)
			attributes["VisibilityTimeout"] = strconv.Itoa(queue.VisibilityTimeout)
		}
		create := &sqs.CreateQueueInput{QueueName: aws.String(t.Stack + "-" + id), Attributes: attributes}
		_, err := queues.CreateQueue(ctx, create)
		if err != nil {
			return fmt.Errorf("create %s: %w", id, err)
		}
	}
	for _, id := range t.OfType(cfn.TopicType) {
		_, err := sns.NewFromConfig(cfg).CreateTopic(ctx, &sns.CreateTopicInput{Name: aws.String(t.Stack + "-" + id)})
		if err != nil {
			return fmt.Errorf("create %s: %w", id, err)
		}
	}

	_, err := s3store.NewClient(cfg).CreateBucket(ctx, &s3.CreateBucketInput{Bucket: aws.String(t.Resources["Bucket"].Properties.BucketName)})
	return err
}

// ProvisionNotifications configures the bucket's event notifications, for an emulator
// that sends them itself.
func ProvisionNotifications(ctx context.Context, cfg aws.Config, t cfn.Template) error {
	bucket := t.Resources["Bucket"].Properties
	var notifications types.NotificationConfiguration
	for _, c := range bucket.NotificationConfiguration.QueueConfigurations {
		var filter types.S3KeyFilter
		for _, rule := range c.Filter.S3Key.Rules {
			filter.FilterRules = append(filter.FilterRules, types.FilterRule{Name: types.FilterRuleName(rule.Name), Value: &rule.Value})
		}
		notifications.QueueConfigurations = append(notifications.QueueConfigurations, types.QueueConfiguration{
			Events:   []types.Event{types.Event(c.Event)},
			QueueArn: &c.Queue,
			Filter:   &types.NotificationConfigurationFilter{Key: &filter},
		})
	}
	_, err := s3store.NewClient(cfg).PutBucketNotificationConfiguration(ctx, &s3.PutBucketNotificationConfigurationInput{
		Bucket:                    &bucket.BucketName,
		NotificationConfiguration: &notifications,
	})
	return err
}

// FunctionEnv returns a function's environment variables, for a stack at endpoint.
// Its access key ID is its logical ID, which is how [EnforceIAM] identifies it.
func FunctionEnv(t cfn.Template, function, endpoint string) map[string]string {
	env := maps.Clone(t.Globals.Function.Environment.Variables)
	maps.Copy(env, t.Resources[function].Properties.Environment.Variables)
	maps.Copy(env, map[string]string{
		"AWS_ENDPOINT_URL":                endpoint,
		"AWS_REGION":                      cfn.Region,
		"AWS_ACCESS_KEY_ID":               function,
		"AWS_SECRET_ACCESS_KEY":           "test",
		"AWS_EC2_METADATA_DISABLED":       "true",
		"AWS_LAMBDA_FUNCTION_NAME":        t.Stack + "-" + function,
		"AWS_LAMBDA_FUNCTION_MEMORY_SIZE": strconv.Itoa(t.Resources[function].Properties.MemorySize),
	})
	return env
}

// EnvList returns environment variables as NAME=value strings, for a child process.
func EnvList(env map[string]string) (list []string) {
	for name, value := range env {
		list = append(list, name+"="+value)
	}
	return list
}
