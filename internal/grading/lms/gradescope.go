package lms

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Gradescope numbers its folders, and names their owners in a file beside them:
//
//	assignment_N_export/submission_N/a.out
//	assignment_N_export/submission_metadata.yml
const (
	gradescopeMetadata    = "submission_metadata.yml"
	maxGradescopeMetadata = 64 << 20 // it holds the autograder's output too
)

var (
	gradescopeExport     = lazyRegexp(`(^|/)assignment_\d+_export/*$`)
	gradescopeSubmission = lazyRegexp(`^(submission_(\d+))(?:\.\w+)*$`)
)

type gradescopeEntry struct {
	Submitters []struct {
		Name  string `yaml:":name"`
		SID   string `yaml:":sid"`
		Email string `yaml:":email"`
	} `yaml:":submitters"`
}

func gradescopeUploads(folder Folder) (map[string]Upload, error) {
	if !slices.Contains(folder.Names, gradescopeMetadata) && !gradescopeExport().MatchString(folder.Path) {
		return nil, nil
	}
	text, err := folder.ReadFile(gradescopeMetadata, maxGradescopeMetadata)
	if err != nil {
		return nil, err
	}
	var entries map[string]gradescopeEntry
	_ = yaml.Unmarshal(text, &entries) // a submission that it does not name goes by its number, and is unclaimed
	uploads := map[string]Upload{}
	claims := gradescopeClaims(entries)
	// The metadata may name a submission that has no folder.
	for _, name := range slices.AppendSeq(slices.Clone(folder.Names), maps.Keys(entries)) {
		m := gradescopeSubmission().FindStringSubmatch(name)
		if m == nil {
			continue
		}
		u := Upload{Claims: claims[m[1]], Attempt: &Attempt{Label: m[1]}}
		u.Attempt.Order, _ = strconv.ParseInt(m[2], 10, 64) // they are numbered in order
		if name != m[1] {
			u.File = name
		}
		if u.Claims == nil {
			u.Claims = []Claim{{Label: m[1]}}
		}
		uploads[name] = u
	}
	return uploads, nil
}

// gradescopeClaims returns each submission's owners. A student id is free text,
// so where two people have the same, their addresses tell them apart.
func gradescopeClaims(entries map[string]gradescopeEntry) map[string][]Claim {
	emails := map[string][]string{}
	for _, entry := range entries {
		for _, s := range entry.Submitters {
			emails[s.SID] = AppendNew(emails[s.SID], s.Email)
		}
	}
	claims := map[string][]Claim{}
	for submission, entry := range entries {
		for _, s := range entry.Submitters {
			if len(emails[s.SID]) > 1 {
				s.SID = ""
			}
			claim := Claim{Label: s.Name + "_" + cmp.Or(s.SID, s.Email, submission), Name: s.Name, ID: s.SID, Email: s.Email}
			claims[submission] = append(claims[submission], claim)
		}
	}
	return claims
}
