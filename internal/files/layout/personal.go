package layout

import "strings"

// PersonalRoot is the folder of inputs/ in which each student has a folder.
const PersonalRoot = "students/"

// PersonalPath returns the path of a student's own version of an input.
func PersonalPath(studentFolder, path string) string {
	return PersonalRoot + studentFolder + "/" + path
}

// CutPersonal undoes PersonalPath, if path has that form.
func CutPersonal(path string) (studentFolder, shared string, ok bool) {
	rest, isPersonal := strings.CutPrefix(path, PersonalRoot)
	studentFolder, shared, inFolder := strings.Cut(rest, "/")
	if !isPersonal || !inFolder || shared == "" {
		return "", path, false
	}
	return studentFolder, shared, true
}
