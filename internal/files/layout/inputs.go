package layout

import (
	"regexp"
	"slices"
	"strings"
)

// An Exists reports whether a file exists. Some rules depend on the neighbouring files.
type Exists func(path string) bool

// ExistsIn returns an [Exists] that searches paths.
func ExistsIn(paths []string) Exists {
	paths = slices.Sorted(slices.Values(paths))
	return func(path string) bool {
		_, found := slices.BinarySearch(paths, path)
		return found
	}
}

// IsInput reports whether path can be an input, judging by its name alone.
func IsInput(path string) bool { return WhyNotInput(path) == "" }

// reportPath matches what grading writes into reports/: a pointer, and a folder a run.
var reportPath = regexp.MustCompile(`(^|/)` + Reports + `(latest\.json$|\d{8}T\d{6}\.\d{3}Z[^/]*/)`)

// WhyNotInput tells a user why [IsInput] rejects path. It returns "" for an input.
func WhyNotInput(path string) string {
	switch {
	case IsFolder(path):
		return "it is a folder"
	case IsJunk(path):
		return "its path is that of a hidden file, a backup or a tool's marker"
	case hasOfficialExt(path):
		return "it is named like a file of answers"
	case IsErrFile(path), strings.Contains(path, Reports) && reportPath.MatchString(path):
		return "it is named like Tempter's own messages or reports"
	case IsProjectFile(path), isPackageFile(path):
		return "it is named like a description, a picture, a setting or a program"
	}
	return ""
}

// IsInputAmong is like [IsInput], but also rejects the files that their neighbours
// show to be something else: output0.txt beside input0.txt, or the files around a
// problem package's tests. For most names it never calls exists.
func IsInputAmong(path string, exists Exists) bool { return WhyNotInputAmong(path, exists) == "" }

// WhyNotInputAmong is like [WhyNotInput], for [IsInputAmong].
func WhyNotInputAmong(path string, exists Exists) string {
	reason := WhyNotInput(path)
	switch {
	case reason != "":
		return reason
	case IsOfficial(path, exists):
		return "it holds the official answers to another file"
	case isOutsideTests(path, exists):
		return "it is in a problem package, but not among its tests"
	}
	return ""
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
