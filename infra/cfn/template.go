// Package cfn reads template.yaml, so that the local stack and the tests follow
// the one definition of the stack. It knows only as much CloudFormation as that
// file uses, and fails on any other function.
package cfn

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// The resource types that callers look for.
const (
	QueueType    = "AWS::SQS::Queue"
	FunctionType = "AWS::Serverless::Function"
)

// A Template has every reference resolved. Each resource but the bucket is
// named STACK-LogicalID.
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
		ServerSideEncryptionConfiguration []struct{ ServerSideEncryptionByDefault struct{ SSEAlgorithm string } }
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
	Policies       []struct{ PolicyDocument Policy }
	PolicyDocument Policy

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
}

// A Policy is a list of IAM statements.
type Policy struct {
	Statement []struct {
		Effect           string
		Action, Resource []string
		Condition        map[string]map[string]string
	}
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

// Allows reports whether a function's role lets it take an action. It grants
// nothing under a condition, nor by a wildcard other than one that ends an ARN.
func (t Template) Allows(function, action, resource string) bool {
	matches := func(pattern string) bool {
		prefix, wild := strings.CutSuffix(pattern, "*")
		return pattern == resource || wild && strings.HasPrefix(resource, prefix)
	}
	role := t.Lookup(t.Resources[function].Properties.Role)
	for _, policy := range role.Policies {
		for _, s := range policy.PolicyDocument.Statement {
			if s.Effect != "Allow" || s.Condition != nil {
				continue
			}
			if slices.Contains(s.Action, action) && slices.ContainsFunc(s.Resource, matches) {
				return true
			}
		}
	}
	return false
}
