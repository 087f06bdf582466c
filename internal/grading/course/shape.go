package course

import (
	"fmt"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
)

// checkShape says so if the class as a whole may have been misread.
func (s *scanner) checkShape(sheets []*sheet, downloads []gradebook.Download) {
	if len(sheets) == 0 && s.anyFiles {
		s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Class, Path: layout.Submissions,
			Message: "files were handed in, but no student was found: give each a folder or a zip, or use a platform's download as it is"})
	}
	withoutInputs := map[string]bool{}
	for _, sheet := range sheets {
		if sheet.scope != "" && s.index.within[sheet.scope] == nil && !withoutInputs[sheet.folder] && s.isInRun(sheet.scope) {
			withoutInputs[sheet.folder] = true
			s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Warning, Path: layout.Submissions + sheet.folder,
				Message: fmt.Sprintf("this work was not graded, as there is no %s; add that, or name it after the inputs that it is for", layout.Inputs+sheet.scope)})
		}
		if sheet.download != nil {
			continue
		}
		mayBeDownload := len(sheets) == 1 || len(downloads) > 0 || s.isNamedAsClass(sheet.folder+sheet.label+"/")
		if sheet.unopened != "" && mayBeDownload {
			s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Class, Path: sheet.unopened,
				Message: "this archive cannot be opened; if it is a whole class's, their grades are missing"})
		}
		if folders := sheet.mostFoldersForAnInput(); len(folders) >= 2 {
			s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Class, Student: sheet.label, Message: fmt.Sprintf(
				"this student looks like a whole class: %q, %q and perhaps more answer the same input; if they are students, move them up to %s",
				folders[0], folders[1], layout.Submissions)})
		}
	}
}

// mostFoldersForAnInput returns the folders that might each be a student's.
func (s *sheet) mostFoldersForAnInput() (most []string) {
	var folders []string
	hasExact := false
	for i, h := range s.handIns {
		if i == 0 || h.Input != s.handIns[i-1].Input {
			folders = nil
			hasExact = h.Match == Exact
		}
		owner := h.folder
		for owner != "" && ordinaryFolder.MatchString(lastName(owner)) {
			owner = layout.Parent(owner)
		}
		if owner != "" && !hasExact && h.Match != Sole && !slices.Contains(folders, owner) {
			folders = append(folders, owner)
		}
		if len(folders) > len(most) {
			most = folders
		}
	}
	return most
}
