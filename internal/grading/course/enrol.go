package course

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/course/roster"
	"example.com/tempter/internal/grading/gradebook"
)

// A directory finds the people of a roster, each by their index in it.
type directory struct {
	*roster.Roster
	byID, byOtherID, byName, byLooseName, byNumber map[string][]int
}

func newDirectory(r *roster.Roster) *directory {
	d := &directory{Roster: r, byID: map[string][]int{}, byOtherID: map[string][]int{}, byName: map[string][]int{}, byLooseName: map[string][]int{}, byNumber: map[string][]int{}}
	add := func(index map[string][]int, key string, i int) {
		if key != "" && !slices.Contains(index[key], i) {
			index[key] = append(index[key], i)
		}
	}
	for i, p := range r.People {
		add(d.byID, fold(p.ID), i)
		add(d.byID, fold(PersonalFolder(p.ID)), i)
		add(d.byNumber, strings.TrimLeft(p.ID, "0"), i)
		add(d.byOtherID, fold(p.Name+"_"+p.ID), i)
		for _, id := range p.OtherIDs {
			add(d.byOtherID, fold(id), i)
		}
		add(d.byName, fold(p.Name), i)
		// The last name may come first, and Canvas runs the words together.
		words := looseWords(p.Name)
		for turn := range words {
			add(d.byLooseName, strings.Join(slices.Concat(words[turn:], words[:turn]), ""), i)
		}
	}
	return d
}

// looseWords returns a name's words, without letter case, accents or punctuation.
func looseWords(name string) []string {
	bare := strings.Map(func(r rune) rune {
		if r >= 0x300 && r < 0x370 { // the accents, but not the marks that other scripts spell with
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(name))
	return strings.FieldsFunc(bare, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
}

// numbersItsOwn reports whether a platform's ids are numbers of its own making,
// which mean nothing to another and may meet an id there by chance.
func numbersItsOwn(platform string) bool {
	return platform == roster.Canvas || platform == roster.Moodle
}

// findByID returns the person that a sheet's id names, if it does.
func (d *directory) findByID(s *sheet) (int, bool) {
	platform := s.platformTitle()
	isForeign := platform != d.Platform || platform == roster.Brightspace // whose export lacks the download's ids
	needsName := isForeign && (numbersItsOwn(platform) || platform == roster.Brightspace)
	for _, id := range []string{cmp.Or(s.id, s.label), s.email} {
		var found []int
		if !isForeign || platform == "" || !numbersItsOwn(d.Platform) {
			found = d.byID[fold(id)]
		}
		if found == nil && isForeign {
			found = d.byOtherID[fold(id)]
		}
		if len(found) == 1 && (!needsName || sharesAWord(s.name, d.People[found[0]].Name)) {
			return found[0], true
		}
	}
	return 0, false
}

func sharesAWord(handedIn, listed string) bool {
	whole := strings.Join(looseWords(handedIn), "")
	return slices.ContainsFunc(looseWords(listed), func(word string) bool { return len(word) > 1 && strings.Contains(whole, word) })
}

// findByName returns everyone who has a sheet's name.
func (d *directory) findByName(s *sheet) []int {
	name := cmp.Or(s.name, s.label)
	loose := d.byLooseName[strings.Join(looseWords(name), "")]
	if exact := d.byName[fold(name)]; exact != nil && s.platformTitle() != roster.Canvas {
		return exact
	}
	return loose
}

// enrolOnRoster returns a row for each person on the roster, and then the rows
// that are nobody's there.
func (s *scanner) enrolOnRoster(rows []*row) []*row {
	d := newDirectory(s.Roster)
	listed := make([]*row, len(d.People))
	for i, p := range d.People {
		listed[i] = &row{listed: &d.People[i], Identity: gradebook.Identity{ID: p.ID, FullName: p.Name}}
	}
	var rest []*row
	claims := map[int][]*row{} // by name
	for _, r := range rows {
		if person, ok := r.findByID(d); ok {
			listed[person].absorb(r)
			continue
		}
		rest = append(rest, r)
		for _, person := range d.findByName(r.sheets[0]) {
			claims[person] = append(claims[person], r)
		}
	}
	var off []*row
	for _, r := range rest {
		candidates := d.findByName(r.sheets[0])
		// Canvas's ids last, so on its own roster another id is another person.
		hasOtherID := d.Platform == roster.Canvas && r.sheets[0].platformTitle() == roster.Canvas
		if len(candidates) == 1 && !hasOtherID && r.isOnlyClaim(listed[candidates[0]], claims[candidates[0]]) {
			listed[candidates[0]].absorb(r)
			listed[candidates[0]].FoundByName = true
			continue
		}
		s.noteOffRoster(r, d, listed)
		off = append(off, r)
	}
	nameRows(d.Platform, listed, off)
	s.checkWorksheet(listed)
	return append(listed, off...)
}

func (r *row) findByID(d *directory) (person int, ok bool) {
	for _, sheet := range r.sheets {
		if person, ok := d.findByID(sheet); ok && !r.isSuspect {
			return person, true
		}
	}
	return 0, false
}

// isOnlyClaim reports whether a row can be the listed person's by its name: no
// other work of that name, or under that person's id, is for the same assignment.
func (r *row) isOnlyClaim(listed *row, claims []*row) bool {
	for _, other := range append([]*row{listed}, claims...) {
		for _, theirs := range other.sheets {
			isRival := func(own *sheet) bool { return own != theirs && own.sharesAssignment(theirs) }
			if other != r && slices.ContainsFunc(r.sheets, isRival) {
				return false
			}
		}
	}
	return !r.isSuspect
}

func (r *row) absorb(other *row) {
	r.name = cmp.Or(r.name, other.name)
	r.sheets = append(r.sheets, other.sheets...)
}

// noteOffRoster says why a row is nobody's on the roster. Those whose it may be
// after all are in doubt, unless they have work of their own for the assignment.
func (s *scanner) noteOffRoster(r *row, d *directory, listed []*row) {
	r.OffRoster = true
	first := r.sheets[0]
	candidates := d.findByName(first)
	why := "its student is not on the roster"
	switch withoutZeros := d.byNumber[strings.TrimLeft(cmp.Or(first.id, first.label), "0")]; {
	case candidates != nil:
		why = fmt.Sprintf("its name alone cannot show that it is the work of the id %s on the roster", d.listIDs(candidates))
	case withoutZeros != nil && strings.HasPrefix(cmp.Or(first.id, first.label), "0"):
		candidates = withoutZeros
		why = fmt.Sprintf("the roster has the id %s, perhaps because a spreadsheet dropped its zeros; export it again", d.listIDs(candidates))
	case len(d.byName) == 0 && first.name != "":
		for person := range d.People {
			candidates = append(candidates, person)
		}
		why = "the roster has no names to find its student by; export it again with them"
	}
	for _, person := range candidates {
		hasOwnWork := slices.ContainsFunc(listed[person].sheets, first.sharesAssignment)
		listed[person].InDoubt = listed[person].InDoubt || !hasOwnWork
	}
	s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Unmatched, Student: r.name, Message: "this work has a row, but is not in the import file: " + why})
}

func (d *directory) listIDs(people []int) string {
	var ids []string
	for _, person := range people {
		ids = append(ids, d.People[person].ID)
	}
	return strings.Join(ids, " or ")
}

// checkWorksheet notices a Moodle worksheet whose ids are in none of Moodle's
// downloads. Uploading it would put the scores into another assignment.
func (s *scanner) checkWorksheet(listed []*row) {
	hasMoodles := false
	for _, r := range listed {
		for _, sheet := range r.sheets {
			if sheet.platformTitle() == roster.Moodle && sheet.id == r.ID {
				return
			}
			hasMoodles = hasMoodles || sheet.platformTitle() == roster.Moodle
		}
	}
	s.isOtherWorksheet = hasMoodles && s.Roster.Platform == roster.Moodle
	if s.isOtherWorksheet {
		s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Class, Path: layout.Roster,
			Message: "none of this worksheet's ids is in the download, so it seems to be another assignment's, and import.csv would replace that one's grades; use this assignment's worksheet"})
	}
}

// nameRows keeps the name that a listed person's work came under if it holds
// their id, and otherwise gives them one like the others'.
func nameRows(platform string, listed, off []*row) {
	byIDAlone := platform == roster.Blackboard || slices.ContainsFunc(listed, func(r *row) bool { return r.name == r.ID })
	taken := map[string]bool{}
	for _, r := range off {
		taken[r.name] = true
	}
	for _, r := range listed {
		switch {
		case r.name == r.ID || strings.HasSuffix(r.name, "_"+r.ID):
		case byIDAlone || r.FullName == "":
			r.name = r.ID
		default:
			r.name = r.FullName + "_" + r.ID
		}
		for taken[r.name] {
			r.name += " (roster)"
		}
		taken[r.name] = true
	}
}
