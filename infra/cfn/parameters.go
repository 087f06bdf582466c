package cfn

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// A parameter is the declaration of one of the template's parameters.
type parameter struct {
	Type           string   `yaml:"Type"`
	AllowedValues  []string `yaml:"AllowedValues"`
	AllowedPattern string   `yaml:"AllowedPattern"`
	MinValue       *int     `yaml:"MinValue"`
	MaxValue       *int     `yaml:"MaxValue"`
}

// checkParameters refuses the values that a deploy would refuse.
func checkParameters(declarations *yaml.Node, values map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		declaration := child(declarations, name)
		if declaration == nil {
			return fmt.Errorf("there is no parameter %s", name)
		}
		var p parameter
		err := declaration.Decode(&p)
		if err != nil {
			return err
		}
		err = p.check(values[name])
		if err != nil {
			return fmt.Errorf("%s is %q, but %w", name, values[name], err)
		}
	}
	return nil
}

func (p parameter) check(value string) error {
	if p.AllowedValues != nil && !slices.Contains(p.AllowedValues, value) {
		return fmt.Errorf("must be one of %q", p.AllowedValues)
	}
	matches, err := regexp.MatchString(p.AllowedPattern, value)
	if err != nil || !matches {
		return fmt.Errorf("must match %s", p.AllowedPattern)
	}
	if p.Type != "Number" {
		return nil
	}
	number, err := strconv.Atoi(value)
	switch {
	case err != nil || strconv.Itoa(number) != value:
		return errors.New("must be a whole number")
	case p.MinValue != nil && number < *p.MinValue:
		return fmt.Errorf("must be at least %d", *p.MinValue)
	case p.MaxValue != nil && number > *p.MaxValue:
		return fmt.Errorf("must be at most %d", *p.MaxValue)
	}
	return nil
}
