package layout

import "strings"

var inputExts = append([]string{".in", ".in.gz"}, archiveExts...)

// CutInputExt splits an input's path into the stem that names its results, and the
// extension that their names leave out.
func CutInputExt(path string) (stem, ext string) { return CutExt(path, inputExts...) }

// ResultPaths returns the paths of an input's answers (.out) and messages (.err).
func ResultPaths(path string) (out, err string) {
	stem, _ := CutInputExt(path)
	if IsArchive(path) {
		return stem + ".zip", stem + ".zip.err"
	}
	return stem + ".out", stem + ".err"
}

// ResultKeys is like [ResultPaths], for keys.
func ResultKeys(key string) (out, err string) {
	out, err = ResultPaths(strings.TrimPrefix(key, Inputs))
	return Outputs + out, Outputs + err
}

// InputKeyOf undoes ResultKeys, given the extension that the input had.
func InputKeyOf(result, ext string) string {
	stem := strings.TrimPrefix(result, Outputs)
	if IsArchive(ext) {
		stem, _ = CutExt(stem, ".zip.err", ".zip")
	} else {
		stem, _ = CutExt(stem, ".out", ".err")
	}
	return Inputs + stem + ext
}

// IsErrFile reports whether path is named like an input's messages.
func IsErrFile(path string) bool { return HasExt(path, ".err") }
