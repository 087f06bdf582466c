// Package cfn reads template.yaml, so that the local stack and the tests follow
// the one definition of the stack. It knows only as much CloudFormation as that
// file uses, and fails on any other function.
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
}

// A Resource is an entry of the template's Resources, of any type.
type Resource struct {
	Type           string
	DeletionPolicy string
	Properties     Properties
}

// Properties holds the properties that callers read, for all resource types.
type Properties struct {
	// Buckets
	BucketName                     string
	PublicAccessBlockConfiguration map[string]bool
	VersioningConfiguration        struct{ Status string }
	BucketEncryption               struct {
		ServerSideEncryptionConfiguration []struct {
			ServerSideEncryptionByDefault struct{ SSEAlgorithm, KMSMasterKeyID string }
		}
	}
	LifecycleConfiguration struct {
		Rules []struct {
			Status, Prefix              string
			ExpirationInDays            int
			NoncurrentVersionExpiration struct{ NoncurrentDays int }
		}
	}
	NotificationConfiguration struct {
		QueueConfigurations []struct {
			Event, Queue string
			Filter       struct{ S3Key struct{ Rules []Pair } }
		}
	}

	// Rules of EventBridge
	EventPattern json.RawMessage
	Targets      []struct{ Arn string }

	// Queues
	SqsManagedSseEnabled                      bool
	VisibilityTimeout, MessageRetentionPeriod int
	RedrivePolicy                             struct {
		DeadLetterTargetArn string `json:"deadLetterTargetArn"`
		MaxReceiveCount     int    `json:"maxReceiveCount"`
	}

	// Functions
	Runtime, Role       string
	Timeout, MemorySize int
	Environment         struct{ Variables map[string]string }
	LoggingConfig       struct{ LogGroup string }
	Events              map[string]struct {
		Type       string
		Properties Trigger
	}

	// Roles and policies
	Policies            []struct{ PolicyDocument Policy }
	PolicyDocument      Policy
	PermissionsBoundary string

	// Log groups and alarms
	RetentionInDays       int
	Namespace, MetricName string
	Dimensions            []Pair
	AlarmActions          []string
}

// A Pair is a filter rule or a dimension.
type Pair struct{ Name, Value string }

// A Trigger is a queue or a schedule that invokes a function.
type Trigger struct {
	Queue                 string
	BatchSize             int
	FunctionResponseTypes []string
	Input                 string
	OmitName              bool
	PermissionsBoundary   string
}

// A Policy is a list of IAM statements.
type Policy struct{ Statement []Statement }

// A Statement allows or denies actions on resources.
type Statement struct {
	Effect           string
	Principal        any
	Action, Resource []string
	Condition        map[string]map[string]Values
}

// Values are those of a condition, which may give one without a list.
type Values []string

// UnmarshalJSON takes a string or a list of them.
func (v *Values) UnmarshalJSON(text []byte) error {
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

// Allows reports whether a function's role, or a managed policy, lets its holder
// take an action. It grants nothing under a condition, nor by a wildcard other than
// one that ends an ARN.
func (t Template) Allows(holder, action, resource string) bool {
	return t.decide(holder, action, resource, func(s Statement) bool { return s.Condition == nil })
}

// AllowsList is Allows for a listing of a bucket, which a condition may confine by its prefix.
func (t Template) AllowsList(holder, bucketARN, prefix string) bool {
	return t.decide(holder, "s3:ListBucket", bucketARN, func(s Statement) bool {
		like := s.Condition["StringLike"]
		return s.Condition == nil || len(s.Condition) == 1 && len(like) == 1 && matches(like["s3:prefix"], prefix)
	})
}

// Statements returns those of a function's role, or of a managed policy.
func (t Template) Statements(holder string) []Statement {
	properties := t.Resources[holder].Properties
	statements := slices.Clone(properties.PolicyDocument.Statement)
	for _, policy := range t.Lookup(properties.Role).Policies {
		statements = append(statements, policy.PolicyDocument.Statement...)
	}
	return statements
}

// decide lets any denial win, whatever its condition.
func (t Template) decide(holder, action, resource string, conditionHolds func(Statement) bool) (allowed bool) {
	for _, s := range t.Statements(holder) {
		if !slices.Contains(s.Action, action) || !matches(s.Resource, resource) {
			continue
		}
		if s.Effect != "Allow" {
			return false
		}
		allowed = allowed || conditionHolds(s)
	}
	return allowed
}

func matches(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, wild := strings.CutSuffix(pattern, "*")
		return pattern == text || wild && strings.HasPrefix(text, prefix)
	})
}
