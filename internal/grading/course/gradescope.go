package course

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// gradescope numbers its folders, and names their owners in a file beside them:
//
//	assignment_N_export/submission_N/a.out
//	assignment_N_export/submission_metadata.yml
type gradescope struct{}

const (
	gradescopeMetadata    = "submission_metadata.yml"
	maxGradescopeMetadata = 64 << 20 // it holds the autograder's output too
)

var (
	gradescopeExport     = regexp.MustCompile(`/assignment_\d+_export/+$`)
	gradescopeSubmission = regexp.MustCompile(`^(submission_(\d+))(?:\.\w+)*$`)
)

type gradescopeEntry struct {
	Submitters []struct {
		Name  string `yaml:":name"`
		SID   string `yaml:":sid"`
		Email string `yaml:":email"`
	} `yaml:":submitters"`
}

func (gradescope) title() string { return "Gradescope" }

func (gradescope) resembles(name string) bool { return strings.HasPrefix(name, "submission_") }

func (gradescope) read(folder folderView) (map[string]upload, error) {
	if !slices.Contains(folder.names, gradescopeMetadata) && !gradescopeExport.MatchString(folder.path) {
		return nil, nil
	}
	text, err := folder.readFile(gradescopeMetadata, maxGradescopeMetadata)
	if err != nil {
		return nil, err
	}
	var entries map[string]gradescopeEntry
	if err := yaml.Unmarshal(text, &entries); err != nil {
		folder.warn(fmt.Sprintf("%s cannot be understood (%v); download it again", gradescopeMetadata, err))
	}
	uploads := map[string]upload{}
	unnamed := 0
	people := gradescopePeople(entries)
	// The metadata may name a submission that has no folder.
	for _, name := range slices.AppendSeq(slices.Clone(folder.names), maps.Keys(entries)) {
		m := gradescopeSubmission.FindStringSubmatch(name)
		if m == nil {
			continue
		}
		u := upload{people: people[m[1]], attempt: &Attempt{Label: m[1]}}
		u.attempt.Order, _ = strconv.ParseInt(m[2], 10, 64) // they are numbered as they come
		if name != m[1] {
			u.file = name
		}
		if u.people == nil {
			u.people = []person{{label: m[1]}}
			unnamed++
		}
		uploads[name] = u
	}
	if unnamed > 0 {
		folder.warn(fmt.Sprintf("%s is missing, or does not name everyone, so some rows go by the submission's number", gradescopeMetadata))
	}
	return uploads, nil
}

// gradescopePeople returns each submission's owners. A student id is free text,
// so where two people have the same, their addresses tell them apart.
func gradescopePeople(entries map[string]gradescopeEntry) map[string][]person {
	emails := map[string]string{}
	isShared := map[string]bool{}
	for _, entry := range entries {
		for _, s := range entry.Submitters {
			if other, ok := emails[s.SID]; ok && other != s.Email {
				isShared[s.SID] = true
			}
			emails[s.SID] = s.Email
		}
	}
	people := map[string][]person{}
	for submission, entry := range entries {
		for _, s := range entry.Submitters {
			if isShared[s.SID] {
				s.SID = ""
			}
			who := personWithID(s.Name, cmp.Or(s.SID, s.Email, submission))
			who.email = s.Email
			who.account = s.Email
			people[submission] = append(people[submission], who)
		}
	}
	return people
}
