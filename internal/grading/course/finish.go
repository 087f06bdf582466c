package course

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
)

// finish turns the sheets into the class.
func (s *scanner) finish() Class {
	sheets := slices.SortedFunc(maps.Values(s.sheets), func(a, b *sheet) int {
		return cmp.Or(cmp.Compare(a.label, b.label), cmp.Compare(a.folder, b.folder), cmp.Compare(a.platformTitle(), b.platformTitle()))
	})
	for _, sheet := range sheets {
		sheet.handIns = prune(sheet.handIns)
		sheet.download.count(sheet)
	}
	class := Class{Downloads: listDownloads(sheets)}
	sheets = s.dropWrappers(sheets, class.Downloads)
	s.keepToScopes(sheets)
	s.checkShape(sheets, class.Downloads)
	class.Downloads = slices.DeleteFunc(class.Downloads, func(d gradebook.Download) bool { return !s.isInRun(d.Answers) })
	if s.Roster != nil { // which says who has a row, so other weeks' work need not
		sheets = slices.DeleteFunc(sheets, func(sheet *sheet) bool { return !s.isInRun(sheet.scope) })
	}
	rows := s.identify(sheets)
	if s.Roster != nil {
		rows = s.enrolOnRoster(rows)
	}
	for _, r := range rows {
		r.Folder = s.returnFolder(r)
		student := r.student()
		student.OwnFolders = s.personalFolders(r)
		class.Students = append(class.Students, student)
	}
	slices.SortFunc(class.Students, func(a, b Student) int { return cmp.Compare(a.Name, b.Name) })
	for _, stray := range s.loose.all() {
		s.notes = append(s.notes, stray.Note(""))
	}
	for archive, encoding := range s.guessedIn {
		s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Warning, Path: archive, Message: fmt.Sprintf(
			"the encoding of its names is not stated and not clear, so they may be shown wrongly; they were read as %s, and kept distinct", encoding)})
	}
	class.Notes = s.notes
	return class
}

func (s *sheet) platformTitle() string {
	if s.download == nil {
		return ""
	}
	return s.download.platform.title()
}

func listDownloads(sheets []*sheet) []gradebook.Download {
	byPath := map[string]gradebook.Download{}
	for _, sheet := range sheets {
		if sheet.download != nil {
			path := layout.Submissions + sheet.folder
			byPath[path] = gradebook.Download{Path: path, Platform: sheet.platformTitle(), Students: byPath[path].Students + 1, Answers: sheet.scope}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b gradebook.Download) int { return cmp.Compare(a.Path, b.Path) })
}

// dropWrappers removes the folders that seemed to be students, and proved to hold
// a download. One with answers of its own stays, so that no student can be lost
// for what else they hand in.
func (s *scanner) dropWrappers(sheets []*sheet, downloads []gradebook.Download) []*sheet {
	return slices.DeleteFunc(sheets, func(sheet *sheet) bool {
		home := sheet.folder + sheet.label + "/"
		holdsIt := func(d gradebook.Download) bool { return strings.HasPrefix(d.Path, layout.Submissions+home) }
		if sheet.download != nil || !slices.ContainsFunc(downloads, holdsIt) {
			return false
		}
		named := slices.DeleteFunc(slices.Clone(sheet.handIns), func(h HandIn) bool { return h.Match == Sole })
		if len(named) > 0 && !s.isNamedAsClass(home) {
			return false
		}
		const message = "the file lies beside a download, in no student's folder"
		for _, h := range named {
			s.loose.add(Stray{Kind: gradebook.Unmatched, File: h.Ref.String(), Message: message})
		}
		for _, stray := range sheet.strays.listed {
			if stray.Kind == gradebook.Unmatched {
				stray.Message = message
			}
			s.loose.add(stray)
		}
		return true
	})
}

// keepToScopes takes back the guesses by which a download that is named after no
// folder of inputs reached into one that has a download of its own. Otherwise
// week3.zip, uploaded before its inputs, would rival week1.zip.
func (s *scanner) keepToScopes(sheets []*sheet) {
	claimed := map[string]bool{}
	for _, sheet := range sheets {
		if sheet.download != nil && sheet.scope != "" {
			claimed[sheet.scope] = true
		}
	}
	warned := map[string]bool{}
	for _, sheet := range sheets {
		if sheet.download == nil || sheet.scope != "" || len(claimed) == 0 {
			continue
		}
		sheet.handIns = slices.DeleteFunc(sheet.handIns, func(h HandIn) bool {
			folder := layout.Folder(s.index.paths[h.Input])
			for folder != "" && !claimed[folder] {
				folder = layout.Parent(folder)
			}
			if h.Match == Exact || folder == "" {
				return false
			}
			message := fmt.Sprintf("this download is named after no folder of inputs, and %s has one of its own; if it is for those inputs, move it into %s",
				folder, layout.Submissions+folder)
			sheet.strays.add(Stray{Kind: gradebook.Unmatched, File: h.Ref.String(), Message: message, Within: folder})
			if !warned[sheet.folder] {
				warned[sheet.folder] = true
				s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Warning, Path: layout.Submissions + sheet.folder, Message: message})
			}
			return true
		})
	}
}

// all returns the strays in an order that no race decides.
func (s *strays) all() []Stray {
	all := slices.Clone(s.listed)
	for stray, count := range s.more {
		stray.Count = count
		stray.Message = fmt.Sprintf("%d more such files are not listed", count)
		all = append(all, stray)
	}
	slices.SortFunc(all, func(a, b Stray) int {
		return cmp.Or(cmp.Compare(a.Count, b.Count), cmp.Compare(a.File, b.File), cmp.Compare(a.Within, b.Within))
	})
	return all
}

// Note returns the note for a student's stray file.
func (s Stray) Note(student string) gradebook.Note {
	return gradebook.Note{Kind: s.Kind, Student: student, Path: s.File, Message: s.Message, Count: s.Count}
}
