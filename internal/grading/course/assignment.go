package course

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/lms"
)

// An Assignment is a top-level folder of the inputs, or else all those that are in none.
type Assignment struct {
	Folder  string // with its slash, or ""
	Column  string // the title of its marks, if staff have given one
	Partial bool
	Closed  bool
	Inputs  []int // indexes into [Query.Inputs], whether or not they are in the run

	Export       *lms.Roster // that takes its marks; nil if there is none
	Problem      string      // why no export can take them, in a course that has one
	Unopened     string      // a file that may hold a class's work, and cannot be read
	HasWork      bool
	HasUnclaimed bool // or work that may be a group's

	isInRun bool
}

// Name returns the name of the assignment's folder.
func (a *Assignment) Name() string { return strings.TrimSuffix(a.Folder, "/") }

// FolderOf returns the folder of the assignment that an input is in. The two folders of a
// problem package's tests are one problem, and so no assignments.
func FolderOf(input string) string {
	switch folder := layout.TopFolder(layout.Unpacked(input)); folder {
	case "sample/", "secret/", "/":
		return ""
	default:
		return folder
	}
}

// WantedName returns the path that the answers to an input have, within its assignment.
func WantedName(input string) string {
	output, _ := layout.ResultPaths(strings.TrimPrefix(input, FolderOf(input)))
	return output
}

// These stand in for an assignment, as what some names mean. Nil means that they say nothing.
var (
	noInputsYet    = new(Assignment) // such as week3, if there are only week1 and week2
	twoAssignments = new(Assignment)
)

func isKnown(a *Assignment) bool { return a != nil && a != noInputsYet && a != twoAssignments }

// both returns what two names mean together.
func both(a, b *Assignment) *Assignment {
	if a != nil && b != nil && a != b {
		return twoAssignments
	}
	return cmp.Or(a, b)
}

// assignments are all of the course's, with their names.
type assignments struct {
	all      []*Assignment
	byFolder map[string]*Assignment
	byTitle  map[string]*Assignment // by the TitleKey of the folder, and of the column
	series   map[string]bool        // "week #", if there is a week1
}

var (
	// shortNumber leaves out ids, such as that of a7654321.
	shortNumber = regexp.MustCompile(`\b\d{1,2}\b`)
	// moodleName matches COURSE-ASSIGNMENT-NUMBER. Either name may hold "-".
	moodleName = regexp.MustCompile(`^[^-]*-(.+)-\d+$`)
)

func newAssignments(inputs []string, settings Settings) (*assignments, error) {
	x := &assignments{byFolder: map[string]*Assignment{}, byTitle: map[string]*Assignment{}, series: map[string]bool{}}
	for i, path := range inputs {
		folder := FolderOf(path)
		if x.byFolder[folder] == nil {
			x.byFolder[folder] = &Assignment{Folder: folder, Partial: settings.Partial}
			x.all = append(x.all, x.byFolder[folder])
			x.addTitle(folder, x.byFolder[folder])
		}
		x.byFolder[folder].Inputs = append(x.byFolder[folder].Inputs, i)
	}
	lines := map[*Assignment]int{}
	for _, name := range slices.SortedFunc(maps.Keys(settings.Assignments), byLine) {
		a := x.named(name.text)
		if !isKnown(a) || lines[a] != 0 {
			return nil, settings.mistake(name.line, fmt.Sprintf("%q is no folder of %s, or is here twice", name.text, layout.Inputs))
		}
		lines[a] = name.line
		s := settings.Assignments[name]
		a.Column = s.Column
		a.Closed = s.Closed
		a.Partial = *cmp.Or(s.Partial, &settings.Partial)
	}
	byColumn := map[string]*Assignment{}
	for _, a := range x.all {
		x.addTitle(a.Column, a)
		key := lms.TitleKey(cmp.Or(a.Column, a.Folder))
		if other := byColumn[key]; other != nil && a.Column+other.Column != "" {
			return nil, settings.mistake(max(lines[a], lines[other]), fmt.Sprintf("%q and %q would have the same column", other.Name(), a.Name()))
		}
		byColumn[key] = a
	}
	return x, nil
}

func (x *assignments) addTitle(title string, a *Assignment) {
	key := lms.TitleKey(title)
	if key == "" {
		return
	}
	x.byTitle[key] = both(x.byTitle[key], a)
	if series := shortNumber.ReplaceAllString(key, "#"); series != key && series != "#" {
		x.series[series] = true
	}
}

// named returns the assignment whose name is equal, apart from case, blanks, punctuation
// and leading zeros.
func (x *assignments) named(name string) *Assignment {
	key := lms.TitleKey(name)
	a := cmp.Or(x.byFolder[name+"/"], x.byTitle[key])
	if a == nil && len(x.series) > 0 && x.series[shortNumber.ReplaceAllString(key, "#")] {
		return noInputsYet
	}
	return a
}

// namedByStaff is like named, but also takes the name that Moodle gives a download.
func (x *assignments) namedByStaff(name string) *Assignment {
	a := x.named(name)
	if m := moodleName.FindStringSubmatch(name); m != nil {
		for rest := m[1]; rest != "" && a == nil; _, rest, _ = strings.Cut(rest, "-") {
			if rest[0] != ' ' { // Moodle puts no blank after its own "-"
				a = x.named(rest)
			}
		}
	}
	return a
}

// namedByStudent is like named for each folder of a path. It also finds a word and its
// number within a longer name, such as s1_week2.
func (x *assignments) namedByStudent(folder string) (a *Assignment) {
	for _, name := range steps(folder) {
		if whole := x.named(name); whole != nil {
			a = both(a, whole)
			continue
		}
		words := lms.Words(name)
		for i := 1; i < len(words); i++ {
			if shortNumber.MatchString(words[i]) {
				a = both(a, x.named(words[i-1]+words[i]))
			}
		}
	}
	return a
}

// sole returns the course's only assignment, or nil.
func (x *assignments) sole() *Assignment {
	if len(x.all) == 1 {
		return x.all[0]
	}
	return nil
}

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
