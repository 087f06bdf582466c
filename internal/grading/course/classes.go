package course

import (
	"regexp"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
)

// A class folder is one whose every folder or archive is a student: the top of
// submissions/, and any folder there that wraps a whole class.

// findClasses returns l, with the folders of these entries that wrap a class.
func (s *scanner) findClasses(entries []tree.Entry, l level) level {
	l.classes = slices.Clone(l.classes)
	l.crowded = slices.Clone(l.crowded)
	for i := 0; i < len(l.classes); i++ {
		children := childFolders(entries, l.classes[i])
		if len(children) > 1 {
			l.crowded = append(l.crowded, l.classes[i])
		}
		isAlone := !slices.Contains(l.crowded, l.classes[i])
		for _, child := range children {
			if !slices.Contains(l.classes, child) && s.wrapsClass(entries, child, isAlone, l.isRootArchive) {
				l.classes = append(l.classes, child)
			}
		}
	}
	return l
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
	case tree.FormatByExt(name).IsArchive():
		name, _ = layout.CutExt(name[:strings.LastIndexByte(name, '.')], ".tar")
		return name, true, true
	}
	return name, true, e.Link != nil && e.Link.ToFolder
}

func lastName(folder string) string { return fold(folder[len(layout.Parent(folder)):]) }

// isNamedAsInputs reports whether a folder is named after one of inputs, or one to come.
func (s *scanner) isNamedAsInputs(folder string) bool {
	return s.index.folders[lastName(folder)] != nil || s.index.scopeToCome(lastName(folder)) != ""
}

// isNamedAsClass also takes the name that GitHub Classroom and people give a class's work.
func (s *scanner) isNamedAsClass(folder string) bool {
	return s.isNamedAsInputs(folder) || strings.HasSuffix(lastName(folder), "submissions/")
}

// ordinaryFolder matches what one student calls a folder of their own.
var ordinaryFolder = regexp.MustCompile(`^(src|source|code|bin|build|debug|release|out|outputs?|results?|answers?|tests?|old|new|backup|final|v\d+)/$`)

// wrapsClass tells a class from a student. Several folders of answers make a
// class of a folder that is named or placed as one. Fewer do only where nothing
// speaks for one student, who has answers directly in the folder or at an
// input's path. Other files beside the students do not count.
func (s *scanner) wrapsClass(entries []tree.Entry, folder string, isAlone, inRootArchive bool) bool {
	isAtTop := layout.Parent(folder) == ""
	mayBeOfOne := s.isNamedAsInputs(folder) || isAlone && (inRootArchive && isAtTop || s.isNamedAsClass(folder))
	mayBeOfSeveral := mayBeOfOne || s.isNamedAsClass(folder) || isAlone && !isAtTop
	if !mayBeOfSeveral {
		return false
	}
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
		isOwn := !isInChild || ordinaryFolder.MatchString(fold(child)+"/")
		switch {
		case m.inputs != nil && (m.how == Exact || isOwn):
			hasOwnAnswers = true
		case m.inputs != nil || !isOwn && (isItself || layout.IsArchive(rest)):
			answering[child] = true
		}
	}
	return len(answering) >= 2 || mayBeOfOne && !hasOwnAnswers && childFolders(entries, folder) != nil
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
