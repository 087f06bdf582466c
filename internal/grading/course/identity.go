package course

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"golang.org/x/text/unicode/norm"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/course/roster"
	"example.com/tempter/internal/grading/gradebook"
)

// A row is the sheets of one person.
type row struct {
	name string
	gradebook.Identity
	sheets []*sheet
	listed *roster.Person // if they are on the roster
	// isSuspect says that a student may have made the sheets up, in another's name.
	isSuspect bool
}

// identify decides which of the sorted sheets are one person's.
func (s *scanner) identify(sheets []*sheet) []*row {
	names := s.rowNames(sheets)
	rows := map[string]*row{}
	for _, sheet := range sheets {
		name := names[sheet]
		if rows[name] == nil {
			rows[name] = &row{name: name}
		}
		rows[name].isSuspect = rows[name].isSuspect || sheet.isSuspect
		rows[name].sheets = append(rows[name].sheets, sheet)
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b *row) int { return cmp.Compare(a.name, b.name) })
}

func (s *scanner) rowNames(sheets []*sheet) map[*sheet]string {
	type account struct{ platform, id string }
	firstLabels := map[account]string{}
	plain := map[string]bool{}
	firstSpelled := map[string]*sheet{}
	namesakes := map[string][]*sheet{}
	names := map[*sheet]string{}
	for _, sheet := range sheets {
		names[sheet] = sheet.label
		switch {
		case sheet.download == nil:
			plain[sheet.label] = true
			// A Mac may have decomposed the accents in one week's folder.
			composed := norm.NFC.String(sheet.label)
			if first := firstSpelled[composed]; first == nil {
				firstSpelled[composed] = sheet
			} else if first.folder != sheet.folder {
				names[sheet] = first.label
			}
		case sheet.account != "": // a name may change between downloads
			key := account{platform: sheet.platformTitle(), id: sheet.account}
			firstLabels[key] = cmp.Or(firstLabels[key], sheet.label)
			names[sheet] = firstLabels[key]
		case sheet.download.platform == moodle{} && sheet.name != moodleBlind:
			name := norm.NFC.String(sheet.name)
			namesakes[name] = append(namesakes[name], sheet)
		}
	}
	for _, group := range namesakes {
		s.joinAcrossAssignments(group, names)
	}
	for _, sheet := range sheets {
		// Such a download may be something that a student made up and handed in.
		if sheet.download != nil && !sheet.download.isStaffs && plain[names[sheet]] {
			sheet.isSuspect = true
			names[sheet] = fmt.Sprintf("%s (%s)", sheet.label, sheet.platformTitle())
			s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Warning, Student: names[sheet], Path: layout.Submissions + sheet.folder,
				Message: "a plain folder has this name too, and has a row of its own"})
		}
	}
	return names
}

// joinAcrossAssignments gives the Moodle sheets of one full name the row of the
// earliest, unless they may be different people's.
func (s *scanner) joinAcrossAssignments(group []*sheet, names map[*sheet]string) {
	folders := map[string]bool{}
	areNamesakes := false
	for i, one := range group {
		folders[one.folder] = true
		for _, other := range group[:i] {
			areNamesakes = areNamesakes || one.label != other.label && one.sharesAssignment(other)
		}
	}
	earliest := slices.MinFunc(group, compareIDs)
	switch {
	case !areNamesakes:
		for _, sheet := range group {
			names[sheet] = earliest.label
		}
	case len(folders) > 1:
		s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Warning, Student: earliest.label, Message: fmt.Sprintf(
			"several people are called %q, and Moodle's ids differ between assignments, so each id has a row of its own", earliest.name)})
	}
}

// moodleAssignment finds the number that ends the name of Moodle's zip.
var moodleAssignment = regexp.MustCompile(`-[^/]*-(\d+)/$`)

// sharesAssignment reports whether two sheets may be for the same work, as those
// of two groups' downloads are.
func (s *sheet) sharesAssignment(other *sheet) bool {
	if s.folder == other.folder || s.scope != "" && other.scope != "" {
		return s.scope == other.scope
	}
	one := moodleAssignment.FindStringSubmatch(s.folder)
	if two := moodleAssignment.FindStringSubmatch(other.folder); one != nil && two != nil {
		return one[1] == two[1]
	}
	isFor := func(s *sheet, input int) bool {
		_, answered := slices.BinarySearchFunc(s.handIns, input, func(h HandIn, input int) int { return h.Input - input })
		return answered || s.download != nil && 2*s.download.answeredBy[input] >= s.download.students
	}
	isShared := func(h HandIn) bool { return isFor(s, h.Input) && isFor(other, h.Input) }
	return slices.ContainsFunc(s.handIns, isShared) || slices.ContainsFunc(other.handIns, isShared)
}

// count adds a sheet, whose hand-ins are sorted, to its download if it has one.
func (d *download) count(s *sheet) {
	if d == nil {
		return
	}
	if d.answeredBy == nil {
		d.answeredBy = map[int]int{}
	}
	d.students++
	for i, h := range s.handIns {
		if i == 0 || h.Input != s.handIns[i-1].Input {
			d.answeredBy[h.Input]++
		}
	}
}

func (r *row) student() Student {
	student := Student{Name: r.name, Identity: r.Identity}
	for _, sheet := range r.sheets {
		if sheet.label != r.name && !slices.Contains(student.Aliases, sheet.label) {
			student.Aliases = append(student.Aliases, sheet.label)
		}
		for _, stray := range sheet.strays.all() {
			// An archive that we cannot read may replace what an earlier attempt answered.
			isEarlier := func(h HandIn) bool { return h.Order() < stray.order }
			stray.Always = stray.Always || slices.ContainsFunc(sheet.handIns, isEarlier)
			student.Strays = append(student.Strays, stray)
		}
		student.Others = append(student.Others, sheet.others...)
		student.OutOfReach = student.OutOfReach || sheet.outOfReach
		if student.HandIns == nil {
			student.HandIns = sheet.handIns
		} else {
			student.HandIns = prune(append(student.HandIns, sheet.handIns...))
		}
	}
	return student
}
