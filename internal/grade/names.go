package grade

import (
	"iter"
	"strings"
	"unicode"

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

// endings yields a path, and then what is left as each folder is taken off its front.
func endings(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more && yield(path); {
			_, path, more = strings.Cut(path, "/")
		}
	}
}

// moodleMark follows the student's name and ID in a Moodle download.
const moodleMark = "_assignsubmission_"

// splitStudent returns whose an entry is, and its path among that student's files.
func splitStudent(e entry) (student, path string) {
	student, path, inFolder := strings.Cut(e.path, "/")
	name, _, moodle := strings.Cut(student, moodleMark)
	switch {
	case moodle: // then comes the kind of submission, and in a flat download the file's name
		return name, strings.TrimLeft(strings.TrimLeftFunc(e.path[len(name+moodleMark):], unicode.IsLower), "_/")
	case inFolder:
	case e.problem != "" && layout.IsZip(student):
		student, _ = layout.Split(student)
	default:
		return "", e.path
	}
	return student, path
}
