package course

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
)

// A Match says how a file was found to answer an input. A lower one beats a higher.
type Match int8

// The matches.
const (
	Exact      Match = iota
	ByBaseName       // the right name in another folder
	Renamed          // as a browser, an editor or a platform changes a name
	Sole             // by no name at all, where just one input is in question
)

// Code returns the match as report.json has it. It is empty for Exact.
func (m Match) Code() gradebook.Match {
	return [...]gradebook.Match{ByBaseName: gradebook.ByBaseName, Renamed: gradebook.Renamed, Sole: gradebook.OnlyInput}[m]
}

// Guess says, for people, what was assumed. It is empty for Exact.
func (m Match) Guess() string {
	switch m {
	case ByBaseName:
		return "matched by its base name, not its path"
	case Renamed:
		return "matched by a guess at what its name was"
	case Sole:
		return "taken as the answer because only one input is in question"
	}
	return ""
}

// An index finds inputs by the names that their answers may have.
type index struct {
	paths    []string
	byStem   map[string][]int    // by the stem of the answers' exact path
	byEnding map[string][]int    // by each ending of that stem
	byFolded map[string][]int    // the same, folded
	folders  map[string][]string // the inputs' folders, by each folded ending
	numbered map[string]bool     // the top folders that have a number, without it
	within   map[string][]int    // the inputs below each folder
}

func newIndex(paths []string) *index {
	x := &index{
		paths: paths, byStem: map[string][]int{}, byEnding: map[string][]int{}, byFolded: map[string][]int{},
		folders: map[string][]string{}, numbered: map[string]bool{}, within: map[string][]int{},
	}
	for input, path := range paths {
		x.addFolders(input, path)
		if !layout.IsArchive(path) { // one that is listed could not be opened
			stem, _ := layout.CutInputExt(path)
			x.add(input, stem)
		}
	}
	// Other names for an input count only where no input has them as its own.
	for input, path := range paths {
		if alias, ok := layout.NumberedOutput(path); ok && x.byStem[alias] == nil {
			x.add(input, alias)
		}
		if bare, ext := layout.CutExt(path, ".txt"); ext != "" && x.byStem[bare] == nil {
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
	for ending := range endings(fold(stem)) {
		x.byFolded[ending] = append(x.byFolded[ending], input)
	}
}

func (x *index) addFolders(input int, path string) {
	x.within[""] = append(x.within[""], input)
	for folder := layout.Folder(path); folder != ""; folder = layout.Parent(folder) {
		if x.within[folder] == nil {
			for ending := range endings(fold(folder)) {
				x.folders[ending] = append(x.folders[ending], folder)
			}
			if series := seriesOf(folder); layout.Parent(folder) == "" && series != "" {
				x.numbered[series] = true
			}
		}
		x.within[folder] = append(x.within[folder], input)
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

// fold takes away the differences that file systems make: letter case, and
// whether accents are composed.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// A matching is the inputs that a name may answer. Several are a problem, unless
// they clash, in which case they are JE anyway.
type matching struct {
	inputs []int
	how    Match
}

// match finds the inputs in the folder scope that a student's path answers.
func (x *index) match(path, scope string) matching {
	if stem, ok := cutAnswerExt(path); ok {
		if inputs := x.exactly(stem, scope); inputs != nil {
			return matching{inputs: inputs, how: Exact}
		}
		if inputs := x.lookUp(x.byEnding, stem, scope); inputs != nil {
			return matching{inputs: inputs, how: ByBaseName}
		}
	}
	for stem := range earlierNames(path) {
		if inputs := x.lookUp(x.byFolded, stem, scope); inputs != nil {
			return matching{inputs: inputs, how: Renamed}
		}
	}
	return matching{}
}

func (x *index) exactly(stem, scope string) []int {
	inputs := x.byStem[scope+stem]
	if inputs == nil && strings.Contains(stem, "/") { // a whole path says more than the scope does
		return x.byStem[stem]
	}
	return inputs
}

// lookUp returns the inputs in scope that have the stem's base name, and the most
// of the folders just above it.
func (x *index) lookUp(byEnding map[string][]int, stem, scope string) []int {
	for ending := range endings(stem) {
		inputs := byEnding[ending]
		if scope != "" {
			inputs = slices.DeleteFunc(slices.Clone(inputs), func(input int) bool { return !strings.HasPrefix(x.paths[input], scope) })
		}
		if len(inputs) > 0 {
			return inputs
		}
	}
	return nil
}

// problem says why a file answers no input, if it does not.
func (x *index) problem(path string, m matching) string {
	_, namedAsAnswers := cutAnswerExt(path)
	switch {
	case len(m.inputs) == 1, len(m.inputs) > 1 && m.how == Exact:
		return ""
	case len(m.inputs) > 1:
		return fmt.Sprintf("%d inputs have this name, such as %q and %q; move it into the right folder",
			len(m.inputs), x.paths[m.inputs[0]], x.paths[m.inputs[1]])
	case !namedAsAnswers:
		return "the file is not an .out, .ans or .txt"
	}
	return "no input has this name: X.out answers X.in"
}

func cutAnswerExt(path string) (stem string, ok bool) {
	stem, ext := layout.CutOfficial(path)
	if ext == "" {
		stem, ext = layout.CutExt(path, ".txt")
	}
	return stem, ext != ""
}

// addedToName finds the last thing that saving, copying or uploading may have put
// on a folded name.
var addedToName = regexp.MustCompile(`(\.(out|ans|txt|in)|[ _]?\(\d{1,3}\)|[- ]\d{1,2}|( -)? copy)$`)

// earlierNames yields the folded stems that a file may have had, the nearest first.
func earlierNames(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		stem, ok := cutAnswerExt(path)
		if format := tree.FormatByExt(path); !ok && format.Name != "" && !format.IsArchive() {
			stem = path[:strings.LastIndexByte(path, '.')]
		} else if !ok {
			return
		}
		for stem = fold(stem); yield(stem); {
			added := addedToName.FindString(layout.Base(stem))
			if added == "" {
				return
			}
			stem = strings.TrimSuffix(stem, added)
		}
	}
}
