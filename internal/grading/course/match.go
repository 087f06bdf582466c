package course

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/lms"
)

// A Match says how a file was found to answer an input. A lower one beats a higher.
type Match int8

// The matches.
const (
	Exact      Match = iota
	ByBaseName       // it has the right name, in another folder
	Renamed          // a browser, an editor or a platform changed its name
	OnlyInput        // there is only one input that it can answer
)

// Describe returns the match as report.json has it, for programs and for people.
func (m Match) Describe() (code, guess string) {
	return []string{"", "base-name", "renamed", "only-input"}[m], []string{
		"", "matched by its base name, not its path", "matched by a guess at what its name was", "taken as the answer because there is only one input",
	}[m]
}

// An index finds inputs by the names that their answers may have. A stem is a path
// without its extension.
type index struct {
	paths    []string
	byStem   map[string][]int // by the stem of the answers' exact path
	byEnding map[string][]int // by each ending of that stem
	byFolded map[string][]int // the same, folded
}

func newIndex(paths []string) *index {
	x := &index{paths: paths, byStem: map[string][]int{}, byEnding: map[string][]int{}, byFolded: map[string][]int{}}
	for input, path := range x.paths {
		if !layout.IsArchive(path) { // an archive is listed only if it could not be opened
			stem, _ := layout.CutInputExt(path)
			x.add(input, stem)
		}
	}
	// Other names for an input count only where no input has them as its own.
	for input, path := range x.paths {
		if alias, ok := layout.NumberedOutput(path); ok && x.byStem[alias] == nil {
			x.add(input, alias)
		}
		// Older handouts for Moodle had "-" for each "_" of a file's name.
		stem, _ := layout.CutInputExt(path)
		bare, _ := layout.CutExt(stem, ".txt")
		for _, alias := range lms.AppendNew([]string{bare}, layout.Folder(stem)+strings.ReplaceAll(layout.Base(stem), "_", "-")) {
			if x.byStem[alias] == nil && !layout.IsArchive(path) {
				x.addFolded(input, alias)
			}
		}
	}
	return x
}

func (x *index) add(input int, stem string) {
	x.byStem[stem] = append(x.byStem[stem], input)
	for ending := range endings(stem) {
		x.byEnding[ending] = append(x.byEnding[ending], input)
	}
	x.addFolded(input, stem)
}

func (x *index) addFolded(input int, stem string) {
	for ending := range endings(lms.Fold(stem)) {
		x.byFolded[ending] = append(x.byFolded[ending], input)
	}
}

// endings yields a path, and then what is left as each folder is taken off its front.
func endings(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for path != "" && yield(path) {
			_, path, _ = strings.Cut(path, "/")
		}
	}
}

// match sets a file's input, given its path among the student's files, and the scope of
// its submission. It returns its assignment, or nil if it may be for any.
func (s *scanner) match(file *File, path string, outer *Assignment) *Assignment {
	x := s.index()
	if inputs := x.matchExactly(path, outer); inputs != nil { // several conflict, and are all JE
		file.Input = inputs[0]
		return s.byFolder[FolderOf(s.Inputs[file.Input])]
	}
	scope := both(outer, s.namedByStudent(layout.Folder(path)))
	if scope == twoAssignments { // so its folders say nothing
		return outer
	}
	if inputs, how := x.guess(path, scope); len(inputs) == 1 && scope != noInputsYet {
		file.Input, file.Match = inputs[0], how
		return s.byFolder[FolderOf(s.Inputs[file.Input])]
	}
	a := cmp.Or(scope, s.sole())
	file.IsSource = layout.IsProjectFile(path)
	if elsewhere, _ := x.guess(path, nil); elsewhere != nil && isKnown(a) && s.sole() == nil { // it may be in the wrong assignment's folder
		return outer
	}
	if isKnown(a) && len(a.Inputs) == 1 && !file.IsSource && !layout.HasExt(path, ".in") {
		file.Input = a.Inputs[0]
		file.Match = OnlyInput
	}
	return a
}

// matchExactly takes a path from the scope's folder, or a whole path that is in it.
func (x *index) matchExactly(path string, scope *Assignment) []int {
	stem, ok := layout.CutAnswerExt(path)
	switch {
	case !ok:
		return nil
	case scope == nil:
		return x.byStem[stem]
	case FolderOf(stem) == scope.Folder && x.byStem[scope.Folder+stem] == nil:
		return x.byStem[stem]
	case FolderOf(scope.Folder+stem) == scope.Folder:
		return x.byStem[scope.Folder+stem]
	}
	return nil
}

// guess returns the inputs in scope that a file may answer under another path or name.
func (x *index) guess(path string, scope *Assignment) ([]int, Match) {
	stem, ok := layout.CutAnswerExt(path)
	if inputs := x.lookUp(x.byEnding, stem, scope); ok && inputs != nil {
		return inputs, ByBaseName
	}
	for stem := range earlierNames(path) {
		if inputs := x.lookUp(x.byFolded, stem, scope); inputs != nil {
			return inputs, Renamed
		}
	}
	return nil, Exact
}

// lookUp returns the inputs in scope that have the stem's base name, and the most of the
// folders just above it.
func (x *index) lookUp(byEnding map[string][]int, stem string, scope *Assignment) []int {
	for ending := range endings(stem) {
		inputs := byEnding[ending]
		if scope != nil {
			inputs = slices.DeleteFunc(slices.Clone(inputs), func(input int) bool { return FolderOf(x.paths[input]) != scope.Folder })
		}
		if len(inputs) > 0 {
			return inputs
		}
	}
	return nil
}

// addedToName finds the last thing that saving, copying or uploading may have added
// to a folded name.
var addedToName = regexp.MustCompile(`(\.(out|ans|txt|in)|[ _]?\(\d{1,3}\)|[- ]\d{1,2}|( -)? copy)$`)

// maxAdded is the length of its longest match. Searching no further back is much faster.
const maxAdded = len(" - copy")

// earlierNames yields the folded stems that a file may have had, the nearest first.
func earlierNames(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		stem, ok := layout.CutAnswerExt(path)
		if !ok {
			if tree.FormatByExt(path).Name == "" || tree.IsAnyArchive(path) {
				return
			}
			stem = path[:strings.LastIndexByte(path, '.')] // a document, such as a.docx
		}
		for stem = lms.Fold(stem); yield(stem); {
			added := addedToName.FindString(stem[max(len(stem)-maxAdded, 0):])
			if added == "" {
				return
			}
			stem = strings.TrimSuffix(stem, added)
		}
	}
}
