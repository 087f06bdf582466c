package course

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/lms"
)

const maxSettingsBytes = 256 << 10

// Settings are the decisions that staff have written into course.yaml.
type Settings struct {
	Partial     bool
	Assignments map[located]assignmentSettings
	Aliases     map[located]string
	Ignore      []string

	file    string
	owners  map[string]string // of the aliases, by each of their nameKeys
	ignored map[string]bool   // by the same
}

type assignmentSettings struct {
	Column  string
	Partial *bool
	Closed  bool
}

// A located is a text of the file, with its line.
type located struct {
	text string
	line int
}

// UnmarshalYAML implements [yaml.Unmarshaler].
func (l *located) UnmarshalYAML(n *yaml.Node) error {
	l.line = n.Line
	return n.Decode(&l.text)
}

func byLine(a, b located) int { return cmp.Or(a.line-b.line, cmp.Compare(a.text, b.text)) }

// LoadSettings reads the course.yaml beside the local rosterFile, if there is one, or else the
// course's. A mistake in it is an [*lms.Error].
func LoadSettings(ctx context.Context, course store.Store, rosterFile string) (Settings, error) {
	s := Settings{file: filepath.Join(filepath.Dir(rosterFile), layout.Settings), owners: map[string]string{}, ignored: map[string]bool{}}
	var object *store.Object
	err := store.ErrNotFound
	if rosterFile != "" {
		object, err = store.OpenFile(s.file)
	}
	if errors.Is(err, store.ErrNotFound) {
		s.file = layout.Settings
		object, err = course.Get(ctx, s.file)
	}
	if errors.Is(err, store.ErrNotFound) {
		return s, nil
	}
	if err != nil {
		return s, err
	}
	defer object.Close()
	text, err := io.ReadAll(io.LimitReader(object.Body, maxSettingsBytes+1))
	if err != nil {
		return s, err
	}
	err = s.parse(string(text))
	return s, err
}

func (s *Settings) mistake(line int, problem string) error {
	return fmt.Errorf("%s: %w", s.file, &lms.Error{Line: line, Problem: problem})
}

func (s *Settings) parse(text string) error {
	if len(text) > maxSettingsBytes {
		return s.mistake(1, "the file is over the limit of 256 KiB")
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	for err := decoder.Decode(s); !errors.Is(err, io.EOF); err = decoder.Decode(s) { // over what "---" separates
		if err != nil {
			return s.mistake(explainYAMLError(err))
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(s.Aliases), byLine) {
		for _, key := range nameKeys(name.text) {
			if s.Aliases[name] == "" || cmp.Or(s.owners[key], s.Aliases[name]) != s.Aliases[name] {
				return s.mistake(name.line, fmt.Sprintf("%q must be given to one id", name.text))
			}
			s.owners[key] = s.Aliases[name]
		}
	}
	for _, name := range s.Ignore {
		for _, key := range nameKeys(name) {
			s.ignored[key] = true
		}
	}
	return nil
}

// yamlError takes the first of the library's messages apart. Some name Go's types.
var yamlError = regexp.MustCompile(`^yaml: (?:unmarshal errors:\s+)?(?:line (\d+): )?(?:field (.*) not found|(cannot unmarshal)|(.*))`)

func explainYAMLError(err error) (line int, problem string) {
	m := yamlError.FindStringSubmatch(err.Error())
	line, _ = strconv.Atoi(cmp.Or(m[1], "1"))
	switch {
	case m[2] != "":
		return line, fmt.Sprintf("%q is no setting here; the file has partial, assignments, aliases and ignore, and an assignment has column, partial and closed", m[2])
	case m[3] != "":
		return line, `this is the wrong kind of value; write, for example, partial: true, week1: {column: "HW 1"} or ignore: ["102"]`
	}
	return line, m[4] + `; save it as UTF-8, indent with spaces, and put text that has a colon in "straight quotes"`
}

// ownerOf returns the id that the aliases give to the first of the names that they list.
func (s *Settings) ownerOf(names ...string) (id string) {
	for _, name := range names {
		if id == "" && len(s.owners) > 0 {
			id = s.owners[nameKey(name)]
		}
	}
	return id
}

func (s *Settings) ignores(names ...string) bool {
	return len(s.ignored) > 0 && slices.ContainsFunc(names, func(name string) bool { return s.ignored[nameKey(name)] })
}
