package course

import (
	"cmp"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
)

// classOf returns the innermost class folder that a path is in. Every folder or archive in
// such a one is a student. The top of submissions/ is one, and so is any in one that is named
// as a class is. Within such a one, so is a folder that is nobody's and holds a student's.
func (s *scanner) classOf(path string) (class string) {
	for folder, name := range steps(layout.Folder(path)) {
		child, _, isFolder := strings.Cut(path[len(folder+name)+1:], "/")
		holdsStudent := class != "" && isFolder && s.rosters.hasFolder(child) && !s.rosters.hasFolder(name)
		if folder+name+"/" != s.wrapper && !holdsStudent && !s.isNamedAsClass(name) {
			break
		}
		class = folder + name + "/"
	}
	return class
}

func (s *scanner) isNamedAsClass(name string) bool {
	return (layout.HasExt(name, "submissions") || s.namedByStaff(name) != nil) && !s.rosters.hasFolder(name)
}

// wrapperOf returns the only folder of the archive that replaces submissions/, unless that is one student's.
func (s *scanner) wrapperOf(entries []tree.Entry) (only string) {
	for _, e := range entries {
		name, _, isOwned := splitOwner(e, "")
		if !isOwned {
			continue
		}
		only = cmp.Or(only, name+"/")
		if only != name+"/" || s.rosters.hasFolder(name) || s.index().matchExactly(strings.TrimPrefix(e.Path, only), s.scopeOf("")) != nil {
			return ""
		}
	}
	return only
}

// splitOwner returns the folder or archive in class that an entry belongs to, and
// whether the entry is that very thing.
func splitOwner(e tree.Entry, class string) (name string, isItself, ok bool) {
	name, _, inFolder := strings.Cut(e.Path[len(class):], "/")
	switch {
	case name == "" && !inFolder, e.Unsafe && !inFolder:
		return "", false, false
	case inFolder:
		return name, false, true
	case tree.IsAnyArchive(name):
		return strings.TrimSuffix(tree.UnpackedFolder(name), "/"), true, true
	}
	return name, true, e.Link != nil && e.Link.ToFolder
}
