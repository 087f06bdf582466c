package course

import (
	"regexp"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
)

// A scope is the folder of inputs that some submissions are for; "" for all.

// scopeOf returns the folder of inputs that a folder of submissions is named
// after, going by the deepest part of its path that names one. It may be none.
func (x *index) scopeOf(folder string) string {
	for folder = fold(folder); folder != ""; folder = layout.Parent(folder) {
		for ending := range endings(folder) {
			found := x.folders[ending]
			whole := slices.IndexFunc(found, func(candidate string) bool { return fold(candidate) == ending })
			switch {
			case whole >= 0:
				return found[whole]
			case len(found) == 1:
				return found[0]
			}
		}
	}
	return ""
}

var (
	numberedFolder = regexp.MustCompile(`^(\pL+)[ _-]?\d+/$`)
	nameWord       = regexp.MustCompile(`\pL+|\d+`)
)

// seriesOf returns "week" for week2/, and "" for a name that has no such form.
func seriesOf(folder string) string {
	if m := numberedFolder.FindStringSubmatch(fold(folder)); m != nil {
		return m[1]
	}
	return ""
}

// scopeToCome returns week3/ where the inputs have week1/ but no week3/ yet, so
// that such work is not taken for another week's.
func (x *index) scopeToCome(folder string) string {
	for _, name := range steps(folder) {
		if x.numbered[seriesOf(name+"/")] {
			return name + "/"
		}
	}
	return ""
}

// scopeMentioned returns the one numbered folder of inputs whose name is within
// that of a download, as week1/ is in "CS101-Week 1-42".
func (x *index) scopeMentioned(folder string) (scope string) {
	words := func(name string) string { return " " + strings.Join(nameWord.FindAllString(fold(name), -1), " ") + " " }
	for name, found := range x.folders {
		if seriesOf(name) == "" || !strings.Contains(words(folder), words(name)) {
			continue
		}
		if scope != "" || len(found) > 1 {
			return ""
		}
		scope = found[0]
	}
	return scope
}

// isInRun reports whether any input of a scope may have the run's prefix.
func (s *scanner) isInRun(scope string) bool {
	return strings.HasPrefix(scope, s.Prefix) || strings.HasPrefix(s.Prefix, scope)
}

// withRoot puts before a folder the name of what stands for submissions/.
func (s *scanner) withRoot(folder string) string {
	if s.Root.Name == "" {
		return folder
	}
	return layout.ArchiveFolder(s.Root.Name) + folder
}

func (s *scanner) scopeOf(folder string) string {
	if scope := s.index.scopeOf(s.withRoot(folder)); scope != "" {
		return scope
	}
	return s.index.scopeToCome(folder)
}

func (s *scanner) scopeOfDownload(folder string) string {
	if scope := s.index.scopeOf(s.withRoot(folder)); scope != "" {
		return scope
	}
	if scope := s.index.scopeMentioned(s.withRoot(folder)); scope != "" {
		return scope
	}
	return s.index.scopeToCome(folder)
}
