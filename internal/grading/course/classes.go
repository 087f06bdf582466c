package course

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// A class folder is one in which every folder or archive is a student: the top of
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
	case layout.IsArchive(name), tree.FormatByExt(name).IsArchive():
		return strings.TrimSuffix(archiveFolder(name), "/"), true, true
	}
	return name, true, e.Link != nil && e.Link.ToFolder
}

// isNamedAsAssignment reports whether a folder is named after an assignment, even one
// that has no inputs yet.
func (s *scanner) isNamedAsAssignment(folder string) bool {
	return s.index.scopeOf(lastName(folder)).folder != "" || s.index.mentions(lastName(folder)) != nil
}

// isNamedAsClass also takes the name that GitHub Classroom and people give a class's work.
func (s *scanner) isNamedAsClass(folder string) bool {
	isNamed := s.isNamedAsAssignment(folder) || strings.HasSuffix(lms.Fold(folder), "submissions/")
	return isNamed && !s.rosters.hasFolder(lastName(folder))
}

// ordinaryFolder matches what one student calls a folder of their own.
var ordinaryFolder = regexp.MustCompile(`^(src|source|code|bin|build|debug|release|out|outputs?|results?|answers?|tests?|old|new|backup|final|v\d+)$`)

// wrapsClass reports whether a folder holds a class, and not one student's work. Its name
// or its place must suggest a class. It is one if several folders in it are students' or
// have answers. With fewer, it must also have no answers of its own.
func (s *scanner) wrapsClass(entries []tree.Entry, folder string, isAlone, inRootArchive bool) bool {
	if s.rosters.hasFolder(lastName(folder)) {
		return false
	}
	isAtTop := layout.Parent(folder) == ""
	isNamedAsClass := s.isNamedAsClass(folder)
	mayBeOfOne := isNamedAsClass && (isAlone || s.isAssignmentsOwnName(folder)) || isAlone && inRootArchive && isAtTop
	mayBeOfSeveral := mayBeOfOne || isNamedAsClass || isAlone && !isAtTop
	if !mayBeOfSeveral {
		return false
	}
	home := s.scopeOf(folder)
	children := childFolders(entries, folder)
	students := len(slices.DeleteFunc(slices.Clone(children), func(child string) bool { return !s.rosters.hasFolder(lastName(child)) }))
	if students >= 2 || students == 1 && s.isNamedAsAssignment(folder) {
		return true
	}
	if !s.rosters.isEmpty() && s.index.within[home.folder] == nil { // a12/ may be a mistyped id, not a later assignment
		return false
	}
	answering := map[string]bool{}
	hasOwnAnswers := false
	for _, e := range entries {
		rest, inFolder := strings.CutPrefix(e.Path, folder)
		if !inFolder || e.Unsafe {
			continue
		}
		child, isItself, isInChild := splitOwner(e, folder)
		isOwn := !isInChild || ordinaryFolder.MatchString(lms.Fold(child))
		guessed, _ := s.index.guess(rest, home.folder)
		switch {
		case s.index.matchExactly(rest, home) != nil, guessed != nil && isOwn:
			hasOwnAnswers = true
		case guessed != nil, !isOwn && (isItself || layout.IsArchive(rest)):
			answering[child] = true
		}
		if len(answering) >= 2 {
			return true
		}
	}
	return mayBeOfOne && !hasOwnAnswers && children != nil
}

// isAssignmentsOwnName tells week1/ from student1_week1/, which only mentions it.
func (s *scanner) isAssignmentsOwnName(folder string) bool {
	words := lms.Words(lastName(folder))
	return s.isNamedAsAssignment(folder) && (len(words) <= 2 || s.index.byTitle[strings.Join(words, " ")] != nil)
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

// checkLayout notes the signs that the class as a whole may have been misread.
func (s *scanner) checkLayout(submissions []*submission, downloads []gradebook.Download) {
	if len(submissions) == 0 && s.loose.hasFiles {
		s.note(gradebook.Note{Kind: gradebook.Class, Path: layout.Submissions,
			Message: "files were handed in, but no student was found: give each a folder or a zip, or use a platform's download as it is"})
	}
	for folder, work := range s.missingInputs {
		s.note(gradebook.Note{Kind: gradebook.Warning, Path: work, Message: fmt.Sprintf(
			"this work was not graded, as there is no %s; add that, or name the work after the inputs that it is for", layout.Inputs+folder)})
	}
	for archive, encoding := range s.guessedEncodings {
		s.note(gradebook.Note{Kind: gradebook.Warning, Path: archive, Message: fmt.Sprintf(
			"the encoding of its names is not stated and not clear, so they may be shown wrongly; they were read as %s, and kept distinct", encoding)})
	}
	for _, sub := range submissions {
		if sub.download != nil || s.rosters.hasFolder(sub.Label) {
			continue
		}
		mayBeDownload := len(submissions) == 1 || len(downloads) > 0 || s.isNamedAsClass(sub.folder+sub.Label+"/")
		if sub.brokenArchive != "" && sub.strays != nil && mayBeDownload {
			s.note(gradebook.Note{Kind: gradebook.Class, Path: sub.brokenArchive,
				Message: "this archive cannot be opened; if it is a whole class's, their grades are missing"})
		}
		folders := sub.mostFoldersForOneInput()
		if len(folders) >= 2 {
			s.note(gradebook.Note{Kind: gradebook.Class, Student: sub.Label, Message: fmt.Sprintf(
				"this student looks like a whole class: %q, %q and perhaps more answer the same input; if they are students, move them up to %s",
				folders[0], folders[1], layout.Submissions)})
		}
	}
}

// mostFoldersForOneInput returns the folders that might each be a student's.
func (sub *submission) mostFoldersForOneInput() (most []string) {
	var folders []string
	hasExact := false
	for i, answer := range sub.answers {
		if i == 0 || answer.Input != sub.answers[i-1].Input {
			folders = nil
			hasExact = answer.Match == Exact
		}
		owner := answer.folder
		for owner != "" && ordinaryFolder.MatchString(lms.Fold(lastName(owner))) {
			owner = layout.Parent(owner)
		}
		if owner != "" && !hasExact && answer.Match != OnlyInput && !slices.Contains(folders, owner) {
			folders = append(folders, owner)
		}
		if len(folders) > len(most) {
			most = folders
		}
	}
	return most
}
