// Package layout knows what a name means: where things are in the bucket, which
// files are inputs, and what their results are called.
//
// Keys are opaque text in which "//" and ".." are legal, so nothing here cleans
// a path.
package layout

import "strings"

// The bucket's top-level folders.
const (
	Inputs      = "inputs/"
	Outputs     = "outputs/"
	Submissions = "submissions/"
	Reports     = "reports/"
	Runs        = "runs/" // the working files of grading
)

// CutExt cuts off the first of exts that ends path, in any letter case, and
// returns it as path spells it. Without one, ext is empty.
func CutExt(path string, exts ...string) (stem, ext string) {
	for _, ext := range exts {
		if at := len(path) - len(ext); at >= 0 && strings.EqualFold(path[at:], ext) {
			return path[:at], path[at:]
		}
	}
	return path, ""
}

// Split parts an input's path into the stem that names its results, and the
// extension that they drop.
func Split(path string) (stem, ext string) { return CutExt(path, ".in", ".in.gz", ".zip") }

// CutAnswer returns the stem of an official answer file, and whether it is one.
func CutAnswer(path string) (stem string, ok bool) {
	stem, ext := CutExt(path, ".ans", ".out")
	return stem, ext != ""
}

// IsZip reports whether path names a zip.
func IsZip(path string) bool {
	_, ext := CutExt(path, ".zip")
	return ext != ""
}

// IsFolder reports whether path is a folder marker.
func IsFolder(path string) bool { return path == "" || strings.HasSuffix(path, "/") }

// IsLitter reports whether path is something that editors and archivers leave
// behind, or lies in such a folder.
func IsLitter(path string) bool {
	for part := range strings.SplitSeq(path, "/") {
		if part == "__MACOSX" || strings.HasPrefix(part, ".") && part != "." && part != ".." {
			return true
		}
	}
	return strings.HasSuffix(path, "~")
}

// IsInput reports whether a path among the inputs is one to solve.
func IsInput(path string) bool {
	_, answer := CutAnswer(path)
	return !answer && !IsFolder(path) && !IsLitter(path)
}

// Base returns what follows the last slash.
func Base(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// Results returns the keys of an input's answers and of its messages.
func Results(key string) (out, err string) {
	stem, _ := Split(strings.TrimPrefix(key, Inputs))
	if IsZip(key) {
		return Outputs + stem + ".zip", Outputs + stem + ".zip.err"
	}
	return Outputs + stem + ".out", Outputs + stem + ".err"
}

// InputOf undoes Results, given the extension that the input had.
func InputOf(result, ext string) string {
	stem := strings.TrimPrefix(result, Outputs)
	if IsZip(ext) {
		stem, _ = CutExt(stem, ".zip.err", ".zip")
	} else {
		stem, _ = CutExt(stem, ".out", ".err")
	}
	return Inputs + stem + ext
}
