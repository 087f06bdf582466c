package course

import (
	"strings"
	"unicode"

	"example.com/tempter/internal/grading/course/roster"
)

// moodle gives each student a folder, or in a flat download the start of a name:
//
//	Full Name_ID_assignsubmission_file/a.out
//	Full Name_ID_assignsubmission_file_a.out
//	Full Name_ID_assignsubmission_onlinetext/onlinetext.html
//
// The ID belongs to one assignment.
type moodle struct{}

const moodleMark = "_assignsubmission_"

// moodleBlind is everyone's name under blind marking.
const moodleBlind = "Participant"

func (moodle) title() string { return roster.Moodle }

func (moodle) resembles(name string) bool { return strings.Contains(name, moodleMark) }

func (moodle) read(folder folderView) (map[string]upload, error) {
	uploads := map[string]upload{}
	for _, name := range folder.names {
		label, rest, ok := strings.Cut(name, moodleMark)
		file := strings.TrimLeftFunc(rest, unicode.IsLower)
		if !ok || label == "" || strings.HasPrefix(file, ".") { // a folder that was zipped shows once it is opened
			continue
		}
		who := person{label: label, name: label}
		if at := strings.LastIndexByte(label, '_'); at > 0 {
			who = personWithID(label[:at], label[at+1:])
		}
		u := upload{people: []person{who}, file: strings.TrimPrefix(file, "_")}
		if strings.HasPrefix(rest, "onlinetext") {
			u.typed = "onlinetext.html"
		}
		uploads[name] = u
	}
	return uploads, nil
}
