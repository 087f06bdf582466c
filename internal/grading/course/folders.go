package course

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/course/roster"
)

// PersonalFolder returns the name of the folder that holds the personal inputs of
// the student with that id. What could not be in a name is escaped, as in a URL.
func PersonalFolder(id string) string {
	var name strings.Builder
	for at, r := range id {
		isAtAnEnd := at == 0 || at+utf8.RuneLen(r) == len(id)
		if strings.ContainsRune(`/\:*?"<>|%~`, r) || unicode.IsControl(r) || isAtAnEnd && (r == '.' || r == ' ') {
			fmt.Fprintf(&name, "%%%02X", r)
		} else {
			name.WriteRune(r)
		}
	}
	if layout.IsJunk(name.String()) {
		return "%" + name.String()
	}
	return name.String()
}

// personalFolders returns the folders that may hold a row's own inputs. Each week's
// lie under the id that Moodle gave for that week. Someone who has left the roster
// keeps theirs, if their work comes under its name.
func (s *scanner) personalFolders(r *row) (folders []string) {
	if s.Roster == nil {
		return nil
	}
	for _, sheet := range r.sheets {
		isSamePlatform := sheet.platformTitle() == s.Roster.Platform
		if isSamePlatform && sheet.id != r.ID && s.Roster.Platform != roster.Brightspace {
			folders = append(folders, PersonalFolder(sheet.id))
		}
	}
	if r.listed != nil {
		return append(folders, PersonalFolder(r.ID))
	}
	if !slices.ContainsFunc(s.Roster.People, func(p roster.Person) bool { return p.ID == r.name }) {
		folders = append(folders, PersonalFolder(r.name))
	}
	return folders
}

// maxFolderName leaves room for Moodle's mark within a file system's 255 bytes.
const maxFolderName = 200

// safeName returns a text that is one harmless name on any file system.
func safeName(text string) string {
	name := PersonalFolder(strings.ToValidUTF8(text, "?"))
	return strings.ToValidUTF8(name[:min(len(name), maxFolderName)], "")
}

// moodleFolder returns the folder by which Moodle knows whose files are in a zip.
// It parts the name at each "_", so the full name may hold none.
func moodleFolder(name, id string) string {
	return safeName(strings.ReplaceAll(cmp.Or(name, moodleBlind), "_", " ")) + "_" + safeName(id) + moodleMark + "file/"
}

// ReturnFolder returns the folder for a listed person's files, in a zip that goes
// back to the class.
func ReturnFolder(platform string, p roster.Person) string {
	switch {
	case platform == roster.Moodle:
		return moodleFolder(p.Name, p.ID)
	case p.Name == "" || p.Name == p.ID:
		return safeName(p.ID) + "/"
	}
	return safeName(p.Name) + "_" + safeName(p.ID) + "/"
}

// ReturnPath returns where a file goes in such a folder. Moodle takes only files
// that lie directly in it, with no "_" in their name.
func ReturnPath(folder, path string) string {
	if strings.Contains(folder, moodleMark) {
		return folder + strings.ReplaceAll(layout.Base(path), "_", "-")
	}
	return folder + path
}

// returnFolder is ReturnFolder for any row. A Moodle id must be that of the
// assignment in hand: the roster's, or else that of the last download in this run.
func (s *scanner) returnFolder(r *row) string {
	if r.listed != nil && s.Roster.Platform == roster.Moodle && !s.isOtherWorksheet {
		return ReturnFolder(roster.Moodle, *r.listed)
	}
	inMoodle := slices.DeleteFunc(slices.Clone(r.sheets), func(sheet *sheet) bool {
		return sheet.platformTitle() != roster.Moodle || sheet.id == "" || !s.isInRun(sheet.scope)
	})
	switch {
	case len(inMoodle) > 0:
		last := slices.MaxFunc(inMoodle, compareIDs)
		return moodleFolder(last.name, last.id)
	case r.listed != nil:
		return ReturnFolder(s.Roster.Platform, *r.listed)
	}
	return safeName(r.name) + "/"
}

// compareIDs orders sheets by ids that are numbers.
func compareIDs(a, b *sheet) int { return cmp.Or(len(a.id)-len(b.id), cmp.Compare(a.id, b.id)) }

// Folders hands out the folders of one zip, each once, whatever its letter case.
type Folders map[string]bool

// Take returns folder, or one like it if that has been taken.
func (f Folders) Take(folder string) string {
	name := folder
	for n := 2; f[fold(name)]; n++ {
		name = fmt.Sprintf("(%d) %s", n, folder)
	}
	f[fold(name)] = true
	return name
}
