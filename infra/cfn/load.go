package cfn

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The account and the region of every local stack.
const (
	Account = "000000000000"
	Region  = "us-east-1"
)

// Load reads the template at path for a stack of that name. A parameter that is
// not given has its default.
func Load(path, stack string, parameters map[string]string) (t Template, _ error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return t, err
	}
	var root yaml.Node
	err = yaml.Unmarshal(text, &root)
	if err != nil {
		return t, fmt.Errorf("%s is not YAML\n%w", path, err)
	}
	if len(root.Content) != 1 {
		return t, fmt.Errorf("%s is not YAML", path)
	}
	t.Stack = stack
	r := resolver{root: root.Content[0], stack: stack, parameters: parameters}
	err = checkParameters(r.lookup("Parameters"), parameters)
	if err != nil {
		return t, fmt.Errorf("%s: %w", path, err)
	}
	resolved := r.toJSON(r.root)
	if r.err != nil {
		return t, fmt.Errorf("%s: %w", path, r.err)
	}
	err = json.Unmarshal([]byte(resolved), &t)
	if err != nil {
		return t, fmt.Errorf("%s: %w", path, err)
	}
	for _, rule := range t.Rules {
		for _, a := range rule.Assertions {
			if !a.Assert {
				return t, fmt.Errorf("%s: %s", path, a.AssertDescription)
			}
		}
	}
	return t, nil
}

// A resolver evaluates a template's intrinsic functions, and collects every error in err.
type resolver struct {
	root       *yaml.Node
	stack      string
	parameters map[string]string
	err        error
}

// lookup follows keys from the root, and returns nil if one is missing.
func (r *resolver) lookup(keys ...string) *yaml.Node {
	n := r.root
	for _, key := range keys {
		n = child(n, key)
	}
	return n
}

// child returns a map's value for key, or nil.
func child(n *yaml.Node, key string) *yaml.Node {
	for i := 0; n != nil && i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return n.Content[i+1]
		}
	}
	return nil
}

// noValue is AWS::NoValue, which removes its field or list item.
const noValue = "null"

var substitution = regexp.MustCompile(`\$\{[^}]*\}`)

// toJSON returns a node as JSON, with its intrinsic functions evaluated.
func (r *resolver) toJSON(n *yaml.Node) string {
	if n == nil {
		r.err = errors.Join(r.err, errors.New("a condition is not defined"))
		return "null"
	}
	var parts []string
	for _, item := range n.Content {
		parts = append(parts, r.toJSON(item))
	}
	switch n.Tag {
	case "!!map":
		var fields []string
		for i := 0; i < len(parts); i += 2 {
			if parts[i+1] != noValue && !r.hasFalseCondition(n.Content[i+1]) {
				fields = append(fields, parts[i]+":"+parts[i+1])
			}
		}
		return "{" + strings.Join(fields, ",") + "}"
	case "!!seq":
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == noValue })
		return "[" + strings.Join(parts, ",") + "]"
	case "!!int", "!!bool":
		return n.Value
	case "!!str":
		return quote(n.Value)
	case "!Ref", "!GetAtt":
		if n.Value == "AWS::NoValue" {
			return noValue
		}
		kind := r.lookup("Parameters", n.Value, "Type")
		if kind != nil && kind.Value == "Number" {
			return r.resolve(n.Value)
		}
		return quote(r.resolve(n.Value))
	case "!Sub":
		return quote(r.substitute(n, parts))
	case "!Split":
		return r.split(n, parts)
	case "!Or":
		return fmt.Sprint(slices.Contains(parts, "true"))
	case "!Equals":
		return fmt.Sprint(parts[0] == parts[1])
	case "!Not":
		return fmt.Sprint(parts[0] == "false")
	case "!If":
		if r.toJSON(r.lookup("Conditions", n.Content[0].Value)) == "true" {
			return parts[1]
		}
		return parts[2]
	}
	r.err = errors.Join(r.err, fmt.Errorf("line %d: %s is not supported", n.Line, n.Tag))
	return "null"
}

// hasFalseCondition reports whether n is a resource or an output whose condition is false.
func (r *resolver) hasFalseCondition(n *yaml.Node) bool {
	condition := child(n, "Condition")
	return condition != nil && condition.Tag == "!!str" && r.toJSON(r.lookup("Conditions", condition.Value)) == "false"
}

// substitute evaluates a !Sub, in its string form or its list form with variables.
func (r *resolver) substitute(n *yaml.Node, parts []string) string {
	text := n.Value
	var variables map[string]string
	if len(parts) == 2 {
		text = n.Content[0].Value
		r.err = errors.Join(r.err, json.Unmarshal([]byte(parts[1]), &variables))
	}
	return substitution.ReplaceAllStringFunc(text, func(match string) string {
		name := match[len("${") : len(match)-len("}")]
		value, ok := variables[name]
		if ok {
			return value
		}
		return r.resolve(name)
	})
}

// split evaluates a !Split, whose first part is the delimiter.
func (r *resolver) split(n *yaml.Node, parts []string) string {
	var text string
	r.err = errors.Join(r.err, json.Unmarshal([]byte(parts[1]), &text))
	list, _ := json.Marshal(strings.Split(text, n.Content[0].Value)) // cannot fail on strings
	return string(list)
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // cannot fail on a string
	return string(quoted)
}

// resolve returns the value of a parameter, a resource, or an attribute as in Queue.Arn.
func (r *resolver) resolve(name string) string {
	pseudo := map[string]string{
		"AWS::StackName": r.stack,
		"AWS::AccountId": Account,
		"AWS::Region":    Region,
		"AWS::Partition": "aws",
	}
	for _, known := range []map[string]string{pseudo, r.parameters} {
		value, ok := known[name]
		if ok {
			return value
		}
	}
	defaultValue := r.lookup("Parameters", name, "Default")
	if defaultValue != nil {
		return defaultValue.Value
	}
	id, attribute, _ := strings.Cut(name, ".")
	kind := r.lookup("Resources", id, "Type")
	if kind == nil {
		r.err = errors.Join(r.err, fmt.Errorf("%s is not defined", name))
		return ""
	}
	service := strings.ToLower(strings.Split(kind.Value, "::")[1])
	resourceName := r.stack + "-" + id
	regionAndAccount := Region + ":" + Account
	if service == "s3" {
		resourceName = strings.Trim(r.toJSON(r.lookup("Resources", id, "Properties", "BucketName")), `"`)
		regionAndAccount = ":" // a bucket's ARN has no region or account
	}
	switch {
	case attribute == "Arn", attribute == "" && service == "sns":
		return "arn:aws:" + service + ":" + regionAndAccount + ":" + resourceName
	case attribute == "" && service == "sqs":
		return QueueURL(resourceName)
	}
	return resourceName
}

// QueueURL returns the URL of a queue, given its name or ARN. Clients send it as
// data to their own endpoint, so its host does not matter.
func QueueURL(queue string) string { return "http://localhost/" + Account + "/" + NameOf(queue) }
