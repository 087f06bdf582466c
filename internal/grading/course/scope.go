package course

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/lms"
)

// A scope is the inputs that some work is for, going by the names of its folders.
type scope struct {
	// folder holds those inputs; "" is all of them. It may not exist yet, as when
	// week3.zip is uploaded before inputs/week3/.
	folder string
	// isUnclear says that the names contradict each other, or fit no assignment.
	isUnclear bool
}

// prefix returns that of every input that the work may be for.
func (s scope) prefix() string {
	if s.isUnclear {
		return ""
	}
	return s.folder
}

// assignmentKinds has the words that courses call their assignments by. Those of one kind
// may mean the same assignment: week 2's work is homework 2, but is not quiz 2.
var assignmentKinds = map[string]string{
	"week": "homework", "hw": "homework", "homework": "homework", "assignment": "homework", "sheet": "homework", "set": "homework",
	"pset": "homework", "ps": "homework", "exercise": "homework", "tutorial": "homework", "ubung": "homework", "blatt": "homework",
	"lab": "lab", "quiz": "quiz", "exam": "exam", "midterm": "exam", "project": "project",
}

var numberWords = []string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"}

// A numbered is a word and the number after it, as in "CS101-Week 2-43".
type numbered struct{ word, number string }

// findNumbered returns those in a name. A long number is an id, as in a7654321.
func findNumbered(words []string) (found []numbered) {
	isNumber := func(word string) bool { return strings.Trim(word, "0123456789") == "" }
	for i := 1; i < len(words); i++ {
		isLetterInPassing := len(words[i-1]) == 1 && len(words) > 2 // as in "Section A 2"
		spelled := slices.Index(numberWords, words[i])
		switch {
		case isNumber(words[i]) && len(words[i]) <= 2 && !isNumber(words[i-1]) && !isLetterInPassing:
			found = append(found, numbered{word: words[i-1], number: words[i]})
		case spelled >= 0 && assignmentKinds[words[i-1]] != "":
			found = append(found, numbered{word: words[i-1], number: strconv.Itoa(spelled)})
		}
	}
	return found
}

// assignmentNames knows what the course's assignments are called.
type assignmentNames struct {
	byTitle     map[string][]string   // the folders of inputs, by the TitleKey of their name
	byNumbered  map[numbered][]string // the same, by each numbered word in their name
	series      map[string][]string   // the folders that hold week1/, week2/…, by "week"
	title       string                // the TitleKey of this run's assignment
	otherTitles []string              // those of the roster's other assignments
}

func newAssignmentNames(q Query) *assignmentNames {
	a := &assignmentNames{
		byTitle:    map[string][]string{},
		byNumbered: map[numbered][]string{},
		series:     map[string][]string{},
		title:      lms.TitleKey(q.Title),
	}
	seen := map[string]bool{}
	for _, path := range q.Inputs {
		for folder := layout.Folder(path); folder != "" && !seen[folder]; folder = layout.Parent(folder) {
			seen[folder] = true
			name := lastName(folder)
			addOnce(a.byTitle, lms.TitleKey(name), folder)
			for _, n := range findNumbered(lms.Words(name)) {
				a.addNumbered(n, folder)
			}
		}
	}
	// Inputs that are in no numbered folder take their number from --assignment or --inputs.
	inputsName := slices.DeleteFunc(findNumbered(lms.Words(q.InputsName)), func(n numbered) bool { return assignmentKinds[n.word] == "" })
	for _, n := range append(inputsName, findNumbered(lms.Words(q.Title))...) {
		if a.series[n.word] == nil {
			a.addNumbered(n, "")
		}
	}
	if q.Roster != nil {
		a.findOtherTitles(q.Roster, q.Title)
	}
	return a
}

// findOtherTitles lists the roster's columns that are none of the course's assignments.
// It can tell only if the roster has a column for one that is.
func (a *assignmentNames) findOtherTitles(roster *lms.Roster, title string) {
	for _, own := range append([]string{title}, slices.Sorted(maps.Keys(a.byTitle))...) {
		for _, other := range roster.OtherTitles(own) {
			key := lms.TitleKey(other)
			if key != "" && key != a.title && a.byTitle[key] == nil && !slices.Contains(a.otherTitles, key) {
				a.otherTitles = append(a.otherTitles, key)
			}
		}
		if a.otherTitles != nil {
			return
		}
	}
}

func (a *assignmentNames) addNumbered(n numbered, folder string) {
	addOnce(a.byNumbered, n, folder)
	addOnce(a.series, n.word, layout.Parent(folder))
}

func addOnce[K, V comparable](index map[K][]V, key K, value V) {
	if !slices.Contains(index[key], value) {
		index[key] = append(index[key], value)
	}
}

// mentions returns each assignment that a name mentions, as the folders that it may
// mean. "Week 3" gives week3/ even if the inputs have only week1/.
func (a *assignmentNames) mentions(name string) (mentions [][]string) {
	words := lms.Words(name)
	folders := a.byTitle[strings.Join(words, " ")]
	if folders != nil && len(words) > 0 {
		return [][]string{folders}
	}
	for _, n := range findNumbered(words) {
		folders := a.byNumbered[n]
		if folders == nil {
			for _, parent := range a.series[n.word] {
				folders = append(folders, parent+n.word+n.number+"/")
			}
		}
		if folders != nil {
			mentions = append(mentions, folders)
		}
	}
	return mentions
}

// narrow returns the scope of something with that name inside s.
func (a *assignmentNames) narrow(s scope, name string) scope {
	for _, folders := range a.mentions(name) {
		var inside, directlyInside []string
		for _, folder := range folders {
			if strings.HasPrefix(folder, s.folder) {
				inside = append(inside, folder)
			}
			if layout.Parent(folder) == s.folder {
				directlyInside = append(directlyInside, folder)
			}
		}
		switch {
		case slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(s.folder, folder) }):
		case len(directlyInside) == 1:
			s.folder = directlyInside[0]
		case len(inside) == 1:
			s.folder = inside[0]
		case len(inside) == 0:
			s.isUnclear = true
		}
	}
	return s
}

// narrowByPath is narrow for each folder of a path among a student's own files. It
// ignores names such as out/ or tests/, unless they are assignments.
func (a *assignmentNames) narrowByPath(s scope, path string) scope {
	for _, name := range steps(layout.Folder(path)) {
		words := lms.Words(name)
		isTopFolder := func(folder string) bool { return layout.Parent(folder) == "" }
		if findNumbered(words) != nil || slices.ContainsFunc(a.byTitle[strings.Join(words, " ")], isTopFolder) {
			s = a.narrow(s, name)
		}
	}
	return s
}

// scopeOf returns the scope of a download or a class's folder.
func (a *assignmentNames) scopeOf(folder string) (s scope) {
	var names []string // as TitleKeys
	for _, name := range steps(folder) {
		key := lms.TitleKey(name)
		switch {
		case lms.IsGeneratedName(name):
		case slices.Contains(a.otherTitles, key) && !a.isInSeries(key):
			s.isUnclear = s.isUnclear || s.folder != "" && s.folder != key+"/"
			s.folder = key + "/"
		default:
			s = a.narrow(s, name)
			names = append(names, key)
		}
	}
	isMentioned := func(title string) bool {
		return title != "" && slices.ContainsFunc(names, func(name string) bool { return strings.Contains(" "+name+" ", " "+title+" ") })
	}
	isOursNamed := s.folder != "" || isMentioned(a.title)
	for _, other := range a.otherTitles {
		isMoreSpecific := a.mentions(other) != nil && !a.isInSeries(other) // as "Week 1 Quiz" is
		s.isUnclear = s.isUnclear || isMentioned(other) && (isMoreSpecific || !isOursNamed)
	}
	for _, name := range names {
		s.isUnclear = s.isUnclear || !isOursNamed && slices.ContainsFunc(findNumbered(strings.Fields(name)), a.fitsNoAssignment)
	}
	return s
}

// isInSeries reports whether a title is just a word and a number, as the inputs' folders have.
func (a *assignmentNames) isInSeries(title string) bool {
	words := strings.Fields(title)
	return len(words) == 2 && findNumbered(words) != nil && a.series[words[0]] != nil
}

// fitsNoAssignment reports whether n names an assignment that cannot be one of the course's.
func (a *assignmentNames) fitsNoAssignment(n numbered) bool {
	kind := assignmentKinds[n.word]
	for own := range a.byNumbered {
		if own.number == n.number && cmp.Or(assignmentKinds[own.word], kind) == kind {
			return false
		}
	}
	return kind != "" && len(a.byNumbered) > 0
}

// checkTitle says why the scores must not go under the run's title, if that is the name of
// one assignment and the run grades inputs outside it.
func (x *index) checkTitle(q Query) string {
	folder := x.narrow(scope{}, q.Title).folder
	for _, path := range x.paths {
		if x.within[folder] != nil && strings.HasPrefix(path, q.Prefix) && !strings.HasPrefix(path, folder) {
			return fmt.Sprintf("the title %q is that of %s, but the run also grades %q; use the prefix %s, or another title", q.Title, layout.Inputs+folder, path, folder)
		}
	}
	return ""
}

// lastName returns a folder's own name, without a slash.
func lastName(folder string) string { return layout.Base(strings.TrimSuffix(folder, "/")) }

// steps yields each name on a path, after the folder that it is in.
func steps(path string) iter.Seq2[string, string] {
	return func(yield func(folder, name string) bool) {
		for at := 0; at < len(path); {
			name, _, _ := strings.Cut(path[at:], "/")
			if !yield(path[:at], name) {
				return
			}
			at += len(name) + 1
		}
	}
}
