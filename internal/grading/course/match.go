package course

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// A Match says how a file was found to answer an input. A lower one beats a higher.
type Match int8

// The matches. See [gradebook.Match] for all but Exact.
const (
	Exact Match = iota
	ByBaseName
	Renamed
	OnlyInput
)

// Describe returns the match as report.json has it, for programs and for people.
// Both are empty for Exact.
func (m Match) Describe() (code gradebook.Match, guess string) {
	switch m {
	case ByBaseName:
		return gradebook.ByBaseName, "matched by its base name, not its path"
	case Renamed:
		return gradebook.Renamed, "matched by a guess at what its name was"
	case OnlyInput:
		return gradebook.OnlyInput, "taken as the answer because there is only one input"
	}
	return "", ""
}

// An index finds inputs by the names that their answers may have. A stem is a path
// without its extension.
type index struct {
	*assignmentNames
	paths    []string
	byStem   map[string][]int // by the stem of the answers' exact path
	byEnding map[string][]int // by each ending of that stem
	byFolded map[string][]int // the same, folded
	within   map[string][]int // the inputs below each folder
}

func newIndex(q Query) *index {
	x := &index{
		assignmentNames: newAssignmentNames(q),
		paths:           q.Inputs,
		byStem:          map[string][]int{},
		byEnding:        map[string][]int{},
		byFolded:        map[string][]int{},
		within:          map[string][]int{},
	}
	for input, path := range x.paths {
		for folder := range steps(path) {
			x.within[folder] = append(x.within[folder], input)
		}
		if !layout.IsArchive(path) { // an archive is listed only if it could not be opened
			stem, _ := layout.CutInputExt(path)
			x.add(input, stem)
		}
	}
	// Other names for an input count only where no input has them as its own.
	for input, path := range x.paths {
		alias, ok := layout.NumberedOutput(path)
		if ok && x.byStem[alias] == nil {
			x.add(input, alias)
		}
		// Older handouts for Moodle had "-" for each "_" of a file's name.
		stem, _ := layout.CutInputExt(path)
		renamed := layout.Folder(stem) + strings.ReplaceAll(layout.Base(stem), "_", "-")
		if x.byStem[renamed] == nil && !layout.IsArchive(path) {
			x.addFolded(input, renamed)
		}
		bare, ext := layout.CutExt(path, ".txt")
		if ext != "" && x.byStem[bare] == nil {
			x.addFolded(input, bare)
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

// A matching is what the name of a student's file says about the input that it answers.
type matching struct {
	// inputs has several only if they conflict, which makes them JE anyway.
	inputs []int
	how    Match
	// problem says why there are no inputs. With OnlyInput, it applies if the file's
	// content turns out not to be the student's one list of answers.
	problem string
	// prefixes are those of the inputs that the file may have been meant for.
	prefixes  []string
	isUnclear bool // as for a scope
}

// match finds the input that a file answers, given its path among the student's files
// and the scope of their submission.
func (x *index) match(path string, home scope) matching {
	inputs := x.matchExactly(path, home)
	if inputs != nil {
		return matching{inputs: inputs, how: Exact}
	}
	s := x.narrowByPath(home, path)
	if home.isUnclear {
		return matching{problem: "the name of its download fits no assignment in inputs/, or fits two; rename the download", prefixes: []string{""}, isUnclear: true}
	}
	if s.isUnclear {
		return matching{problem: "its folders are named after different assignments; move it into the right one", prefixes: []string{""}, isUnclear: true}
	}
	inputs, how := x.guess(path, s.folder)
	if len(inputs) == 1 {
		return matching{inputs: inputs, how: how}
	}

	m := matching{prefixes: []string{s.folder}}
	if len(inputs) > 1 {
		m.problem = fmt.Sprintf("%d inputs have this name, such as %q and %q; move it into the right folder", len(inputs), x.paths[inputs[0]], x.paths[inputs[1]])
		return m
	}
	if x.within[s.folder] == nil {
		m.problem = fmt.Sprintf("there is no %s to grade it against", layout.Inputs+s.folder)
		return m
	}
	m.problem = "no input has this name; the answers must be in " + x.wantedNames(s.folder)
	_, isNamedAsAnswers := layout.CutAnswerExt(path)
	if !isNamedAsAnswers {
		m.problem = "the file is not an .out, .ans or .txt"
	}
	elsewhere, _ := x.guess(path, "") // it may have been handed in for the wrong assignment
	for _, input := range elsewhere {
		m.prefixes = append(m.prefixes, x.paths[input])
	}
	if len(x.within[s.folder]) == 1 && elsewhere == nil && !x.namesOtherAssignment(path, s) {
		m.inputs = x.within[s.folder]
		m.how = OnlyInput
		m.problem = "no input has this name, and it is not the student's one file of answers"
	}
	return m
}

// wantedNames lists the first few names that answers to the inputs in a folder should have.
func (x *index) wantedNames(folder string) string {
	var names []string
	for _, input := range x.within[folder][:min(len(x.within[folder]), maxListed+1)] {
		name, _ := layout.ResultPaths(x.paths[input][len(folder):])
		names = append(names, name)
	}
	return listSome(names)
}

// namesOtherAssignment reports whether a file's own name, such as week2.txt, puts it
// outside a scope that has one input.
func (x *index) namesOtherAssignment(path string, s scope) bool {
	named := x.narrow(s, layout.Base(path))
	return named.isUnclear || x.within[named.folder] == nil
}

// matchExactly takes a path from the scope's folder, or a whole path that is in it.
func (x *index) matchExactly(path string, home scope) []int {
	stem, ok := layout.CutAnswerExt(path)
	isWholePath := strings.Contains(stem, "/") && strings.HasPrefix(stem, home.folder)
	switch {
	case ok && !home.isUnclear && x.byStem[home.folder+stem] != nil:
		return x.byStem[home.folder+stem]
	case ok && isWholePath:
		return x.byStem[stem]
	}
	return nil
}

// guess returns the inputs in folder that a file may answer under another path or name.
func (x *index) guess(path, folder string) ([]int, Match) {
	stem, ok := layout.CutAnswerExt(path)
	inputs := x.lookUp(x.byEnding, stem, folder)
	if ok && inputs != nil {
		return inputs, ByBaseName
	}
	for stem := range earlierNames(path) {
		inputs := x.lookUp(x.byFolded, stem, folder)
		if inputs != nil {
			return inputs, Renamed
		}
	}
	return nil, Exact
}

// lookUp returns the inputs in folder that have the stem's base name, and the most
// of the folders just above it.
func (x *index) lookUp(byEnding map[string][]int, stem, folder string) []int {
	for ending := range endings(stem) {
		inputs := byEnding[ending]
		if folder != "" {
			inputs = slices.DeleteFunc(slices.Clone(inputs), func(input int) bool { return !strings.HasPrefix(x.paths[input], folder) })
		}
		if len(inputs) > 0 {
			return inputs
		}
	}
	return nil
}

// isNamedAsInput reports whether a file has the name of an input, as a copy of one does.
func (x *index) isNamedAsInput(path string) bool {
	name := layout.Base(path)
	hasName := func(input int) bool { return layout.Base(x.paths[input]) == name }
	return layout.HasExt(path, ".in", ".in.gz") || slices.ContainsFunc(x.byEnding[name], hasName)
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
			format := tree.FormatByExt(path)
			if format.Name == "" || format.IsArchive() {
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
