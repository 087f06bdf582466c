package course

import (
	"slices"
	"strings"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/tree"
)

// A class folder is one whose every folder or archive is a student: the top of
// submissions/, and any folder there that wraps a whole class.

// findClasses adds to classes the folders of these entries that wrap a class. If
// anyName is set, the only folder at the top may, whatever it is called.
func (s *scanner) findClasses(entries []tree.Entry, classes []string, anyName bool) []string {
	classes = slices.Clone(classes)
	for i := 0; i < len(classes); i++ {
		children := childFolders(entries, classes[i])
		for _, child := range children {
			isOnlyOne := anyName && classes[i] == "" && len(children) == 1
			if (isOnlyOne || s.isNamedAsClass(child)) && !slices.Contains(classes, child) && s.wrapsClass(entries, child) {
				classes = append(classes, child)
			}
		}
	}
	return classes
}

// childFolders returns the folders and archives directly in folder, each as a folder.
func childFolders(entries []tree.Entry, folder string) (children []string) {
	for _, e := range entries {
		name, _, ok := splitOwner(e, folder)
		child := folder + name + "/"
		if ok && (children == nil || children[len(children)-1] != child) {
			children = append(children, child)
		}
	}
	slices.Sort(children)
	return slices.Compact(children)
}

// splitOwner returns the folder or archive in class that an entry belongs to, and
// whether the entry is that very thing.
func splitOwner(e tree.Entry, class string) (name string, isItself, ok bool) {
	rest, inClass := strings.CutPrefix(e.Path, class)
	name, _, inFolder := strings.Cut(rest, "/")
	switch {
	case !inClass || rest == "" || e.Unsafe && !inFolder:
		return "", false, false
	case inFolder:
		return name, false, true
	case layout.IsArchive(name):
		return strings.TrimSuffix(layout.ArchiveFolder(name), "/"), true, true
	case tree.FormatNamed(name).IsArchive():
		name, _ = layout.CutExt(name[:strings.LastIndexByte(name, '.')], ".tar")
		return name, true, true
	}
	return name, true, e.Link != nil && e.Link.ToFolder
}

// isNamedAsClass reports whether a folder is named after inputs, or as GitHub
// Classroom and people name a class's work.
func (s *scanner) isNamedAsClass(folder string) bool {
	name := fold(folder[len(layout.Parent(folder)):])
	return strings.HasSuffix(name, "submissions/") || s.index.folders[name] != nil
}

// wrapsClass tells a class from its only student, who has answers directly in the
// folder, or at an input's path. Other files beside the students do not count.
func (s *scanner) wrapsClass(entries []tree.Entry, folder string) bool {
	scope := s.scopeOf(folder)
	answering := map[string]bool{}
	hasOwnAnswers := false
	for _, e := range entries {
		rest, inFolder := strings.CutPrefix(e.Path, folder)
		if !inFolder || e.Unsafe {
			continue
		}
		child, isItself, isInChild := splitOwner(e, folder)
		m := s.index.match(rest, scope)
		switch {
		case m.inputs != nil && (m.how == Exact || !isInChild):
			hasOwnAnswers = true
		case m.inputs != nil || isInChild && (isItself || layout.IsArchive(rest)):
			answering[child] = true
		}
	}
	return len(answering) >= 2 || !hasOwnAnswers && childFolders(entries, folder) != nil
}

// classOf returns the innermost of classes that a path is in.
func classOf(classes []string, path string) (class string) {
	for _, folder := range classes {
		if len(folder) > len(class) && strings.HasPrefix(path, folder) {
			class = folder
		}
	}
	return class
}
