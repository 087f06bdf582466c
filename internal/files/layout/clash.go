package layout

import (
	"runtime"
	"strings"
)

// Conflicts finds the inputs that want the same result, as a.in and a.in.gz do.
// It returns, for the index of each such path, the indexes of its whole group in
// ascending order.
func Conflicts(paths []string) map[int][]int {
	firsts := make(map[string]int, len(paths))
	groups := map[int][]int{}
	for i, path := range paths {
		// Two inputs that share an .out share an .err too, but not the reverse.
		_, wanted := ResultPaths(path)
		first, taken := firsts[wanted]
		switch {
		case !taken:
			firsts[wanted] = i
		case groups[first] == nil:
			groups[first] = []int{first, i}
		default:
			groups[first] = append(groups[first], i)
		}
	}
	clashes := map[int][]int{}
	for _, group := range groups {
		for _, i := range group {
			clashes[i] = group
		}
	}
	return clashes
}

// ConflictsWith returns the paths among others that clash with path.
func ConflictsWith(path string, others []string) (rivals []string) {
	all := append([]string{path}, others...)
	for _, i := range Conflicts(all)[0] {
		if all[i] != path && IsInput(all[i]) {
			rivals = append(rivals, all[i])
		}
	}
	return rivals
}

// ConflictCandidates says where to look for an input's rivals: each starts with prefix,
// or is bare, the input's name without an extension.
func ConflictCandidates(path string) (prefix, bare string) {
	bare, _ = CutInputExt(path)
	stem, _ := CutExt(bare, ".zip") // a.zip.in and a.zip both want a.zip.err
	return stem + ".", bare
}

// ConflictMessage says what is wrong with an input that has that rival.
func ConflictMessage(rival string) string {
	return Printable(rival) + " would have the same output; rename or remove one"
}

// FoldCaseForOS returns a path that is equal for all those that this system's usual
// file system takes for one, so that Conflicts finds those too.
func FoldCaseForOS(path string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}
