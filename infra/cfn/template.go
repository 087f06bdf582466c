// Package cfn reads template.yaml, so that the local stack and the tests follow
// the one definition of the stack. It knows only as much CloudFormation as that
// file uses, and fails on any other intrinsic function.
//
// Start with [Load]. [Template.Allows] evaluates the template's IAM policies.
package cfn

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

// The resource types that callers look for.
const (
	QueueType    = "AWS::SQS::Queue"
	FunctionType = "AWS::Serverless::Function"
	TopicType    = "AWS::SNS::Topic"
)

// A Template has every reference resolved. Each resource but the bucket is
// named STACK-LogicalID, and one whose condition is false is left out.
type Template struct {
	Stack     string
	Globals   struct{ Function Properties }
	Resources map[string]Resource
	Rules     map[string]struct{ Assertions []Assertion }
}

// An Assertion is what a deploy demands of the parameters.
type Assertion struct {
	Assert            bool
	AssertDescription string
}

// A Resource is an entry of the template's Resources, of any type.
type Resource struct {
	Type       string
	Properties Properties
}

// Properties holds the properties that callers read, for all resource types.
type Properties struct {
	// Buckets
	BucketName                     string
	PublicAccessBlockConfiguration map[string]bool
	BucketEncryption               struct {
		ServerSideEncryptionConfiguration []struct{ ServerSideEncryptionByDefault map[string]string }
	}
	LifecycleConfiguration struct {
		Rules []struct {
			Prefix           string
			ExpirationInDays int
		}
	}
	NotificationConfiguration struct {
		QueueConfigurations []struct {
			Event, Queue string
			Filter       struct{ S3Key struct{ Rules []NameValue } }
		}
	}

	// EventBridge rules
	Targets      []struct{ Arn string }
	EventPattern struct {
		DetailType []string `json:"detail-type"`
		Detail     struct {
			Object struct{ Key []struct{ Prefix string } }
		}
	}

	// Queues
	SqsManagedSseEnabled                      bool
	VisibilityTimeout, MessageRetentionPeriod int
	RedrivePolicy                             struct {
		DeadLetterTargetArn string `json:"deadLetterTargetArn"`
		MaxReceiveCount     int    `json:"maxReceiveCount"`
	}

	// Functions
	Role              string
	Timeout           int
	MemorySize        int
	Environment       struct{ Variables map[string]string }
	EventInvokeConfig struct {
		DestinationConfig struct{ OnFailure struct{ Destination string } }
	}
	Events map[string]struct {
		Type       string
		Properties EventSource
	}

	// Roles and policies
	Policies            []struct{ PolicyDocument Policy }
	PolicyDocument      Policy
	PermissionsBoundary string

	// Alarms
	Namespace, MetricName                        string
	Dimensions                                   []NameValue
	AlarmActions                                 []string
	Period, EvaluationPeriods, DatapointsToAlarm int
}

// A NameValue is a notification's filter rule or an alarm's dimension.
type NameValue struct{ Name, Value string }

// An EventSource is a queue or a schedule that invokes a function.
type EventSource struct {
	Queue                 string
	BatchSize             int
	FunctionResponseTypes []string
	Input                 string
	PermissionsBoundary   string
}

// A Policy is a list of IAM statements.
type Policy struct{ Statement []Statement }

// A Statement allows or denies actions on resources.
type Statement struct {
	Effect           string
	Action, Resource []string
	Condition        map[string]map[string]StringList
}

// A StringList is a list that a policy may also write as a single string.
type StringList []string

// UnmarshalJSON accepts a string or a list of strings.
func (v *StringList) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]string)(v))
}

// OfType returns the logical IDs of one type's resources, sorted.
func (t Template) OfType(kind string) []string {
	ids := slices.Sorted(maps.Keys(t.Resources))
	return slices.DeleteFunc(ids, func(id string) bool { return t.Resources[id].Type != kind })
}

// NameOf returns the name in an ARN or a queue's URL.
func NameOf(reference string) string {
	return path.Base(reference[strings.LastIndexByte(reference, ':')+1:])
}

// Lookup returns the properties of the resource with that ARN, URL or name.
func (t Template) Lookup(reference string) Properties {
	id := reference[strings.LastIndexByte(reference, '-')+1:]
	return t.Resources[id].Properties
}

// Allows reports whether an identity may take an action on a resource. The identity
// is the logical ID of a function or of a managed policy. A statement with a condition
// grants nothing, and the only wildcard that is understood is one that ends an ARN.
func (t Template) Allows(identity, action, resource string) bool {
	return t.evaluate(identity, action, resource, func(s Statement) bool { return s.Condition == nil })
}

// AllowsList is Allows for s3:ListBucket, and also understands a condition on s3:prefix.
func (t Template) AllowsList(identity, bucketARN, prefix string) bool {
	return t.evaluate(identity, "s3:ListBucket", bucketARN, func(s Statement) bool {
		like := s.Condition["StringLike"]
		return s.Condition == nil || len(s.Condition) == 1 && len(like) == 1 && matchesAny(like["s3:prefix"], prefix)
	})
}

// Statements returns the IAM statements of a function's role, or of a managed policy.
func (t Template) Statements(identity string) []Statement {
	properties := t.Resources[identity].Properties
	statements := slices.Clone(properties.PolicyDocument.Statement)
	for _, policy := range t.Lookup(properties.Role).Policies {
		statements = append(statements, policy.PolicyDocument.Statement...)
	}
	return statements
}

// evaluate applies the statements as IAM does, except that a Deny wins whatever its condition.
func (t Template) evaluate(identity, action, resource string, conditionHolds func(Statement) bool) (allowed bool) {
	for _, s := range t.Statements(identity) {
		if !slices.Contains(s.Action, action) || !matchesAny(s.Resource, resource) {
			continue
		}
		if s.Effect != "Allow" {
			return false
		}
		allowed = allowed || conditionHolds(s)
	}
	return allowed
}

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, isWildcard := strings.CutSuffix(pattern, "*")
		return pattern == text || isWildcard && strings.HasPrefix(text, prefix)
	})
}
