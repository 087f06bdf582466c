package layout

import (
	"slices"
	"strings"
)

var (
	// packageMarkers are at the root of an ICPC or Hydro package, and of Polygon's.
	packageMarkers = []string{"problem.yaml", "problem.xml"}
	// testFolders hold a package's tests.
	testFolders = []string{"data/", "testdata/", "tests/"}
	// otherFolders are where a package has .in and .txt files that are not tests.
	otherFolders = []string{
		"data/invalid_", "attachments/", "additional_file/", "generators/", "submissions/", "include/",
		"input_", "output_", "problem_statement/", "statement", "solution", "files/", "stresses/",
	}

	descriptionExts = []string{".desc", ".hint", ".md", ".tex", ".pdf"}
	pictureExts     = []string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".bmp", ".webp", ".eps"}
)

// isPackageFile reports whether a name is one that judges put beside their tests.
func isPackageFile(path string) bool {
	if HasExt(path, descriptionExts...) || HasExt(path, pictureExts...) {
		return true
	}
	name, ext := CutExt(Base(path), ".xml", ".json", ".html", ".docx")
	if ext == "" {
		return name == "info" || name == "makefile.in" // the settings of QDUOJ and of SIO2
	}
	name, _, _ = strings.Cut(name, ".") // problem.en.html
	return name == "problem" || name == "statement" || name == "config"
}

// isOutsideTests reports whether path is in a problem package, but not among its
// tests. For an .in or .txt file that is true only in one of otherFolders, so
// that a package at the top of inputs/ does not hide the folders beside it.
func isOutsideTests(path string, exists Exists) bool {
	for root := Folder(path); ; root = Parent(root) {
		within := func(folder string) bool { return strings.HasPrefix(path[len(root):], folder) }
		isRoot := func(marker string) bool { return exists(root + marker) }
		inOther := Folder(path) != root && slices.ContainsFunc(otherFolders, within)
		inTests := !inOther && slices.ContainsFunc(testFolders, within)
		maybeOutside := inOther || !inTests && !HasExt(path, inputExts...) && !HasExt(path, ".txt")
		switch {
		case maybeOutside && slices.ContainsFunc(packageMarkers, isRoot):
			return true
		case root == "":
			return false
		}
	}
}
