package course

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// joinByName makes rows of the sorted submissions that no roster accounts for. Only the
// names can say which are one person's. When in doubt, it keeps two people apart.
func (s *scanner) joinByName(submissions []*submission) (rows []*row) {
	names := s.namesInDownloads(submissions)
	byID := map[string][]*submission{}
	for sub := range names {
		byID[sub.ID] = append(byID[sub.ID], sub)
	}
	plain := map[string]bool{}
	firstSpelling := map[string]*submission{}
	for _, sub := range submissions {
		if sub.download != nil {
			continue
		}
		plain[sub.Label] = true
		// A Mac may have decomposed the accents in one week's folder.
		composed := norm.NFC.String(sub.Label)
		firstSpelling[composed] = cmp.Or(firstSpelling[composed], sub)
		// Staff may add a file to a download's, in a folder named by the id.
		sameID := slices.DeleteFunc(slices.Clone(byID[sub.Label]), func(other *submission) bool { return !sub.sharesAssignment(other) })
		switch {
		case len(sameID) == 1 && !sameID[0].download.isInStudentsFolder:
			names[sub] = names[sameID[0]]
		case firstSpelling[composed].folder != sub.folder:
			names[sub] = firstSpelling[composed].Label
		default:
			names[sub] = sub.Label
		}
	}
	byName := map[string]*row{}
	for _, sub := range submissions {
		name := names[sub]
		if sub.download != nil && sub.download.isInStudentsFolder && plain[name] {
			name = fmt.Sprintf("%s (%s)", sub.Label, sub.platform())
			s.note(gradebook.Note{Kind: gradebook.Warning, Student: name, Path: sub.folderStoredAt,
				Message: "a plain folder has this name too, and has a row of its own"})
		}
		if byName[name] == nil {
			byName[name] = &row{Student: Student{Name: name}}
			rows = append(rows, byName[name])
		}
		byName[name].submissions = append(byName[name].submissions, sub)
	}
	return rows
}

// namesInDownloads returns the row's name for each submission that is in a download.
func (s *scanner) namesInDownloads(submissions []*submission) map[*submission]string {
	type account struct{ platform, id string }
	firstLabels := map[account]string{}
	namesakes := map[string][]*submission{}
	names := map[*submission]string{}
	for _, sub := range submissions {
		switch {
		case sub.download == nil:
		case sub.Account != "": // a name may change between downloads
			key := account{platform: sub.platform(), id: sub.Account}
			firstLabels[key] = cmp.Or(firstLabels[key], sub.Label)
			names[sub] = firstLabels[key]
		case sub.IDKind == lms.AssignmentNumber && sub.Name != "":
			name := norm.NFC.String(sub.Name)
			namesakes[name] = append(namesakes[name], sub)
		default:
			names[sub] = sub.Label
		}
	}
	for _, sameName := range namesakes {
		joined := s.joinAcrossAssignments(sameName)
		for _, sub := range sameName {
			names[sub] = cmp.Or(joined, sub.Label)
		}
	}
	return names
}

// joinAcrossAssignments takes submissions with one full name, whose ids each belong to
// one assignment. It returns the earliest one's label, or "" if they are namesakes'.
func (s *scanner) joinAcrossAssignments(sameName []*submission) string {
	folders := map[string]bool{}
	areNamesakes := false
	for i, one := range sameName {
		folders[one.folder] = true
		for _, other := range sameName[:i] {
			areNamesakes = areNamesakes || one.Label != other.Label && one.sharesAssignment(other)
		}
	}
	earliest := slices.MinFunc(sameName, compareIDs)
	if !areNamesakes {
		return earliest.Label
	}
	if len(folders) > 1 {
		s.note(gradebook.Note{Kind: gradebook.Warning, Student: earliest.Label, Message: fmt.Sprintf(
			"several people are called %q, and Moodle's ids differ between assignments, so each id has a row of its own", earliest.Name)})
	}
	return ""
}
