package layout

import (
	"slices"
	"strings"
)

// An Exists reports whether a file exists. Some rules depend on the neighbouring files.
type Exists func(path string) bool

// ExistsIn returns an [Exists] that searches paths.
func ExistsIn(paths []string) Exists {
	if !slices.IsSorted(paths) {
		paths = slices.Sorted(slices.Values(paths))
	}
	return func(path string) bool {
		_, found := slices.BinarySearch(paths, path)
		return found
	}
}

// NotInputsHint tells a user which files [IsInput] rejects.
const NotInputsHint = "official answers, .err files, descriptions, settings, sources, pictures, dotfiles and backups are not inputs"

// IsInput reports whether path can be an input, judging by its name alone.
func IsInput(path string) bool {
	switch {
	case IsFolder(path), IsJunk(path), hasOfficialExt(path), IsErrFile(path):
		return false
	case IsProjectFile(path), isPackageFile(path):
		return false
	}
	return true
}

// IsInputAmong is like [IsInput], but also rejects the files that their neighbours
// show to be something else: output0.txt beside input0.txt, or the metadata of a
// problem package. For most names it never calls exists.
func IsInputAmong(path string, exists Exists) bool {
	return IsInput(path) && !IsOfficial(path, exists) && !isOutsideTests(path, exists)
}

// ReclassifiedDir returns the folder, if any, in which a new file at path can change
// the result of [IsInputAmong] for other files.
func ReclassifiedDir(path string) (folder string, ok bool) {
	folder = Folder(path)
	_, paired := swapWord(Base(strings.TrimSuffix(folder, "/")), inFolders)
	_, numbered := cutNumbered(path, "input")
	switch {
	case slices.Contains(packageMarkers, Base(path)):
		return folder, true
	case HasExt(path, inputExts...): // its official answers are recognised by their extension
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
// README. Such files are common both in test data and in students' submissions.
func IsProjectFile(path string) bool {
	if HasExt(path, sourceExts...) || HasExt(path, settingExts...) {
		return true
	}
	name, _ := CutExt(Base(path), ".txt", ".md", ".rst", ".pdf", ".html")
	return slices.ContainsFunc(projectNames, func(known string) bool { return strings.EqualFold(name, known) })
}
