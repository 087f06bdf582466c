package lms

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/tempter/internal/files/layout"
)

// maxNameLength leaves room for Moodle's marker within a file system's 255 bytes.
const maxNameLength = 200

// PersonalFolder returns the name of the folder for the personal inputs of the
// student with that id. Characters that a file name cannot hold are escaped as in a URL.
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

// SafeName turns a text into one harmless name on any file system.
func SafeName(text string) string {
	name := PersonalFolder(strings.ToValidUTF8(text, "?"))
	return strings.ToValidUTF8(name[:min(len(name), maxNameLength)], "")
}

// ReturnFolder returns a person's folder in a zip that goes back to the class.
//
// In a group assignment, Moodle reads the number in a folder's name as a group's.
// So a member gets a plain folder, which Moodle ignores and never misdelivers.
func (r *Roster) ReturnFolder(p Person) string {
	switch {
	case r.Platform == Moodle && !r.HasGroups:
		return MoodleFolder(p.Name, p.ID)
	case p.Name == "" || p.Name == p.ID:
		return SafeName(p.ID) + "/"
	}
	return SafeName(p.Name) + "_" + SafeName(p.ID) + "/"
}

// Folders keeps the folders of one zip distinct, even where letter case is ignored.
type Folders map[string]bool

// Take returns folder, with a number in front if it has been taken already.
func (f Folders) Take(folder string) string {
	name := folder
	for n := 2; f[Fold(name)]; n++ {
		name = fmt.Sprintf("(%d) %s", n, folder)
	}
	f[Fold(name)] = true
	return name
}
