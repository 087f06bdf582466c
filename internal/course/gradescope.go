package course

import (
	"cmp"
	"fmt"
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
	gradescopeSubmission = regexp.MustCompile(`^submission_(\d+)$`)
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
	for _, name := range folder.names {
		m := gradescopeSubmission.FindStringSubmatch(name)
		if m == nil {
			continue
		}
		u := upload{attempt: &Attempt{Label: name}}
		u.attempt.Order, _ = strconv.ParseInt(m[1], 10, 64) // they are numbered as they come
		for _, s := range entries[name].Submitters {
			who := personWithID(s.Name, cmp.Or(s.SID, s.Email, name))
			who.email = s.Email
			u.people = append(u.people, who)
		}
		if u.people == nil {
			u.people = []person{{label: name}}
			unnamed++
		}
		uploads[name] = u
	}
	if unnamed > 0 {
		folder.warn(fmt.Sprintf("%s is missing, or names nobody for %d submissions, so their rows go by number", gradescopeMetadata, unnamed))
	}
	return uploads, nil
}
