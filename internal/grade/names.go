package grade

import (
	"strings"

	"example.com/tempter/internal/layout"
)

// answerStem returns what a file of answers has in common with its input.
func answerStem(path string) (stem string, ok bool) {
	stem, ext := layout.CutExt(path, ".out", ".ans", ".txt")
	if alias, ok := hydroAlias(stem+".txt", "output"); ok {
		stem = alias
	}
	return stem, ext != ""
}

// hydroAlias gives input0.txt and output0.txt, in any letter case, one stem: the
// Hydro judge pairs them. word is the one that path must have.
func hydroAlias(path, word string) (stem string, ok bool) {
	name, ext := layout.CutExt(path, ".txt")
	unnumbered := strings.TrimRight(name, "0123456789")
	folder, found := layout.CutExt(unnumbered, word)
	if ext == "" || found == "" || !layout.IsFolder(folder) {
		return "", false
	}
	return folder + "output" + name[len(unnumbered):], true
}

// splitStudent returns whose an entry is, and its path among that student's files.
func splitStudent(e entry) (student, path string) {
	student, path, inFolder := strings.Cut(e.path, "/")
	switch {
	case inFolder:
	case e.problem != "" && layout.IsZip(student):
		student, _ = layout.Split(student)
	default:
		return "", e.path
	}
	student, _ = layout.CutExt(student, "_assignsubmission_file_", "_assignsubmission_file") // Moodle's
	return student, path
}
