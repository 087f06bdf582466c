package layout

import "strings"

// PersonalTop is the folder of inputs/ in which, with a roster, each student has a folder.
const PersonalTop = "students/"

// Personal returns the path of a student's own version of an input.
func Personal(studentFolder, path string) string { return PersonalTop + studentFolder + "/" + path }

// CutPersonal undoes Personal, if path has that form.
func CutPersonal(path string) (studentFolder, shared string, ok bool) {
	rest, isPersonal := strings.CutPrefix(path, PersonalTop)
	studentFolder, shared, inFolder := strings.Cut(rest, "/")
	if !isPersonal || !inFolder || shared == "" {
		return "", path, false
	}
	return studentFolder, shared, true
}
