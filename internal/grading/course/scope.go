package course

import (
	"iter"
	"slices"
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

// assignmentWords are what courses call their assignments, followed by a number.
var assignmentWords = []string{"week", "hw", "homework", "lab", "quiz", "exam", "project", "sheet", "pset", "assignment", "exercise"}

// A numbered is a word and the number after it, as in "CS101-Week 2-43".
type numbered struct{ word, number string }

// findNumbered returns those in a name. A long number is an id, as in a7654321.
func findNumbered(words []string) (found []numbered) {
	isNumber := func(word string) bool { return strings.Trim(word, "0123456789") == "" }
	for i := 1; i < len(words); i++ {
		isLetterInPassing := len(words[i-1]) == 1 && len(words) > 2 // as in "Section A 2"
		if isNumber(words[i]) && len(words[i]) <= 2 && !isNumber(words[i-1]) && !isLetterInPassing {
			found = append(found, numbered{word: words[i-1], number: words[i]})
		}
	}
	return found
}

// assignmentNames knows what the course's assignments are called.
type assignmentNames struct {
	byTitle     map[string][]string   // the folders of inputs, by the TitleKey of their name
	byNumbered  map[numbered][]string // the same, by each numbered word in their name
	series      map[string][]string   // the folders that hold week1/, week2/…, by "week"
	numbers     map[string]bool       // the numbers of all those
	title       string                // the TitleKey of this run's assignment
	otherTitles []string              // those of the roster's other assignments
}

func newAssignmentNames(q Query) *assignmentNames {
	a := &assignmentNames{
		byTitle:    map[string][]string{},
		byNumbered: map[numbered][]string{},
		series:     map[string][]string{},
		numbers:    map[string]bool{},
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
	// Where no folder has the assignment's name, its title or the inputs' own name may.
	inputsName := slices.DeleteFunc(findNumbered(lms.Words(q.InputsName)), func(n numbered) bool { return !slices.Contains(assignmentWords, n.word) })
	for _, n := range append(inputsName, findNumbered(lms.Words(q.Title))...) {
		if a.series[n.word] == nil {
			a.addNumbered(n, "")
		}
	}
	if q.Roster != nil {
		for _, title := range q.Roster.Column(q.Title, 0).OtherTitles {
			a.otherTitles = append(a.otherTitles, lms.TitleKey(title))
		}
	}
	return a
}

func (a *assignmentNames) addNumbered(n numbered, folder string) {
	addOnce(a.byNumbered, n, folder)
	addOnce(a.series, n.word, layout.Parent(folder))
	a.numbers[n.number] = true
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
	var titles []string
	for _, name := range steps(folder) {
		if !lms.IsGeneratedName(name) {
			s = a.narrow(s, name)
			titles = append(titles, lms.TitleKey(name))
		}
	}
	isMentioned := func(title string) bool {
		return title != "" && slices.ContainsFunc(titles, func(name string) bool { return strings.Contains(" "+name+" ", " "+title+" ") })
	}
	if s != (scope{}) || isMentioned(a.title) {
		return s
	}
	// No name says that it is for these inputs. Does one say that it is not?
	for _, title := range titles {
		if title != "" && slices.Contains(a.otherTitles, title) {
			return scope{folder: title + "/"}
		}
		for _, n := range findNumbered(strings.Fields(title)) {
			hasOtherNumber := len(a.numbers) > 0 && !a.numbers[n.number]
			s.isUnclear = s.isUnclear || hasOtherNumber && slices.Contains(assignmentWords, n.word)
		}
	}
	s.isUnclear = s.isUnclear || slices.ContainsFunc(a.otherTitles, isMentioned)
	return s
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
