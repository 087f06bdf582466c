package layout

import (
	"runtime"
	"slices"
	"strings"
)

// Conflicts finds the inputs whose results would have the same path, as those of a.in and
// a.in.gz would. It maps the index of each to that of another, which is greater only for the first.
func Conflicts(paths []string) map[int]int {
	first := make(map[string]int, len(paths))
	conflicts := map[int]int{}
	for i, path := range paths {
		// Two inputs that share an .out share an .err too, but not the reverse.
		_, errPath := ResultPaths(path)
		if other, isTaken := first[errPath]; isTaken {
			conflicts[i], conflicts[other] = other, i
		} else {
			first[errPath] = i
		}
	}
	return conflicts
}

// ConflictsWith returns the paths among others that conflict with path.
func ConflictsWith(path string, others []string) (conflicts []string) {
	_, errPath := ResultPaths(path)
	for _, other := range others {
		_, otherErrPath := ResultPaths(other)
		if otherErrPath == errPath && other != path && IsInput(other) {
			conflicts = append(conflicts, other)
		}
	}
	return conflicts
}

// ConflictCandidates says where to look for the inputs that conflict with path: each
// starts with prefix, or equals bare, which is path without its extension.
func ConflictCandidates(path string) (prefix, bare string) {
	bare, _ = CutInputExt(path)
	stem, _ := CutExt(bare, ".zip") // a.zip.in and a.zip both want a.zip.err
	return stem + ".", bare
}

// WidenPrefix returns the start of prefix that the results of its inputs have too, and so do
// the inputs that conflict with them. It cuts off what may be a part of an extension. If the
// result then ends in a dot, an input named like the rest of it conflicts too.
func WidenPrefix(prefix string) string {
	for at := len(Folder(prefix)); at < len(prefix); at++ {
		isStartOf := func(ext string) bool { return strings.HasPrefix(ext, strings.ToLower(prefix[at:])) }
		if isStartOf(".zip.in.gz") || slices.ContainsFunc(inputExts, isStartOf) {
			return prefix[:at+1]
		}
	}
	return prefix
}

// ConflictMessage returns the error text for an input that conflicts with other.
func ConflictMessage(other string) string {
	return Printable(other) + " would have the same output; rename or remove one"
}

// FoldCaseForOS lower-cases path on systems whose file names usually ignore case,
// so that [Conflicts] finds A.in and a.in there.
func FoldCaseForOS(path string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}
