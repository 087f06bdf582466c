package layout

import (
	"slices"
	"strings"
)

// Exists reports whether a path is there, beside the one in question.
type Exists func(path string) bool

// ExistsIn returns the Exists of a listing.
func ExistsIn(paths []string) Exists {
	if !slices.IsSorted(paths) {
		paths = slices.Sorted(slices.Values(paths))
	}
	return func(path string) bool {
		_, found := slices.BinarySearch(paths, path)
		return found
	}
}

// NotInputsHint tells a user what IsInput passes over.
const NotInputsHint = "official answers, descriptions, settings, sources, pictures, dotfiles and backups are not inputs"

// IsInput reports whether a path may be one to solve, going by its name alone.
func IsInput(path string) bool {
	switch {
	case IsFolder(path), IsJunk(path), namedAsOfficial(path):
		return false
	case IsProjectFile(path), isPackageFile(path):
		return false
	}
	return true
}

// IsInputAmong is IsInput, less the files that their neighbours show to be
// something else: output0.txt beside input0.txt, or the parts of a judge's
// package that hold no tests. For most names it asks nothing of exists.
func IsInputAmong(path string, exists Exists) bool {
	return IsInput(path) && !IsOfficial(path, exists) && !outsideTests(path, exists)
}

// ReclassifiedDir returns the folder in which the arrival of path can change what
// IsInputAmong says of other files, if there is one.
func ReclassifiedDir(path string) (folder string, ok bool) {
	folder = Folder(path)
	_, paired := swapWord(Base(strings.TrimSuffix(folder, "/")), inFolders)
	_, numbered := cutNumbered(path, "input")
	switch {
	case slices.Contains(packageMarkers, Base(path)):
		return folder, true
	case HasExt(path, inputExts...): // its answers are known by their own name
		return "", false
	case paired:
		return Parent(folder), true
	}
	return folder, numbered
}

var (
	sourceExts = []string{
		".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hpp", ".java", ".kt", ".py", ".ipynb", ".go", ".rs", ".js", ".ts",
		".cs", ".pas", ".dpr", ".rb", ".hs", ".php", ".swift", ".scala", ".sh", ".bat", ".ps1", ".ctd", ".viva",
		".exe", ".jar", ".class", ".pyc", ".o", ".obj", ".dll",
	}
	settingExts  = []string{".yaml", ".yml", ".toml", ".ini", ".properties", ".cmake", ".sln", ".vcxproj", ".iml", ".csproj", ".lock", "go.mod", "go.sum", "package.json", "pom.xml"}
	projectNames = []string{"readme", "license", "licence", "makefile", "cmakelists", "dockerfile", "requirements"}
)

// IsProjectFile reports whether a path names a program, its settings or its
// README. These lie among judges' tests and among students' answers alike.
func IsProjectFile(path string) bool {
	if HasExt(path, sourceExts...) || HasExt(path, settingExts...) {
		return true
	}
	name, _ := CutExt(Base(path), ".txt", ".md", ".rst", ".pdf", ".html")
	return slices.ContainsFunc(projectNames, func(known string) bool { return strings.EqualFold(name, known) })
}
