package course

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"example.com/tempter/internal/attention"
	"example.com/tempter/internal/layout"
)

// A row is the sheets of one person.
type row struct {
	name   string
	sheets []*sheet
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
		rows[name].sheets = append(rows[name].sheets, sheet)
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b *row) int { return cmp.Compare(a.name, b.name) })
}

func (s *scanner) rowNames(sheets []*sheet) map[*sheet]string {
	type account struct{ platform, id string }
	firstLabels := map[account]string{}
	plain := map[string]bool{}
	namesakes := map[string][]*sheet{}
	names := map[*sheet]string{}
	for _, sheet := range sheets {
		names[sheet] = sheet.label
		switch {
		case sheet.download == nil:
			plain[sheet.label] = true
		case sheet.lastingID: // a name may change between downloads
			key := account{platform: sheet.platformTitle(), id: sheet.id}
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
			names[sheet] = fmt.Sprintf("%s (%s)", sheet.label, sheet.platformTitle())
			s.notes = append(s.notes, attention.Note{Kind: attention.Warning, Student: names[sheet], Path: layout.Submissions + sheet.folder,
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
	earliest := slices.MinFunc(group, func(a, b *sheet) int { return cmp.Or(len(a.id)-len(b.id), cmp.Compare(a.id, b.id)) })
	switch {
	case !areNamesakes:
		for _, sheet := range group {
			names[sheet] = earliest.label
		}
	case len(folders) > 1:
		s.notes = append(s.notes, attention.Note{Kind: attention.Warning, Student: earliest.label, Message: fmt.Sprintf(
			"several people are called %q, and Moodle's ids differ between assignments, so each id has a row of its own", earliest.name)})
	}
}

// sharesAssignment reports whether two sheets are for the same work, as those of
// two groups' downloads are.
func (s *sheet) sharesAssignment(other *sheet) bool {
	if s.folder == other.folder || s.scope != "" && s.scope == other.scope {
		return true
	}
	return slices.ContainsFunc(s.handIns, func(h HandIn) bool {
		_, found := slices.BinarySearchFunc(other.handIns, h.Input, func(o HandIn, input int) int { return o.Input - input })
		return found
	})
}

func (r *row) student() Student {
	student := Student{Name: r.name}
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
