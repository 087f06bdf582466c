package layout

import "strings"

var inputExts = append([]string{".in", ".in.gz"}, archiveExts...)

// Split parts an input's path into the stem that names its results, and the
// extension that they drop.
func Split(path string) (stem, ext string) { return CutExt(path, inputExts...) }

// ResultPaths returns the paths of an input's answers and of its messages.
func ResultPaths(path string) (out, err string) {
	stem, _ := Split(path)
	if IsArchive(path) {
		return stem + ".zip", stem + ".zip.err"
	}
	return stem + ".out", stem + ".err"
}

// Results is ResultPaths for keys.
func Results(key string) (out, err string) {
	out, err = ResultPaths(strings.TrimPrefix(key, Inputs))
	return Outputs + out, Outputs + err
}

// InputOf undoes Results, given the extension that the input had.
func InputOf(result, ext string) string {
	stem := strings.TrimPrefix(result, Outputs)
	if IsArchive(ext) {
		stem, _ = CutExt(stem, ".zip.err", ".zip")
	} else {
		stem, _ = CutExt(stem, ".out", ".err")
	}
	return Inputs + stem + ext
}

// IsMessages reports whether path is named as an input's messages are.
func IsMessages(path string) bool { return strings.HasSuffix(path, ".err") }
