package course

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// maxExtraFiles is how many files of one submission and assignment are read, besides one for
// each input. Those that are named after an input have as much room again.
const maxExtraFiles = 1000

// A submission is the files under one claim, in one download or class folder.
type submission struct {
	lms.Claim
	origin
	folder string // of the download or the class, from the top of submissions/
	// storedAt is where staff will find its first file or folder, and folderStoredAt that folder.
	storedAt, folderStoredAt string

	files      map[*Assignment][]File // under nil are those that may be for any
	unlisted   int
	lastUpload lms.Upload // of those to which feedback can be returned
}

// submissionOf returns the submission that e belongs to, which has that name in folder.
func (s *scanner) submissionOf(e tree.Entry, folder, name string, claim lms.Claim, from origin) *submission {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := submissionKey{folder: folder, label: claim.Label, download: from.download}
	if s.submissions[key] == nil {
		if from.download == "" {
			from.scope = s.scopeOf(folder)
		}
		s.submissions[key] = &submission{
			Claim: claim, origin: from, folder: folder, storedAt: storedAt(folder+name, e), folderStoredAt: storedAt(folder, e), files: map[*Assignment][]File{},
		}
	}
	return s.submissions[key]
}

// sortedSubmissions returns what was scanned, in an order that no race decides. It leaves out
// a class that is no assignment's, and a folder that proved to hold only a download.
func (s *scanner) sortedSubmissions() []*submission {
	maps.DeleteFunc(s.submissions, func(_ submissionKey, sub *submission) bool {
		return sub.scope != nil && !isKnown(sub.scope) || sub.download == "" && len(sub.files) == 0 && s.wraps[sub.folder+sub.Label]
	})
	return slices.SortedFunc(maps.Values(s.submissions), func(a, b *submission) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.folder, b.folder), cmp.Compare(a.download, b.download))
	})
}

// storedAt returns where staff will find a file or folder that e is, or is in. For the
// path week1/ that may be submissions/week1.zip.
func storedAt(path string, e tree.Entry) string {
	below, isIn := strings.CutPrefix("/"+e.Path, strings.TrimSuffix("/"+path, "/"))
	stored, isDirect := strings.CutSuffix(strings.TrimSuffix(e.Ref.String(), "/"), strings.TrimSuffix(below, "/"))
	switch {
	case !isIn || !isDirect: // a link or another archive may be in between
		return layout.Submissions + path
	case layout.IsFolder(path) && !layout.IsArchive(stored):
		return stored + "/"
	}
	return stored
}

// newFile describes an entry that has that path among its owner's files.
func newFile(e tree.Entry, path string, u lms.Upload) File {
	file := File{Ref: e.Ref, Input: -1, Attempt: u.Attempt, IsTyped: path == u.Typed, IsReceipt: u.IsReceipt, Err: cmp.Or(e.Err, u.Err)}
	if layout.Base(path) != layout.Base(e.Ref.String()) {
		file.Name = layout.Base(path)
	}
	if format := tree.FormatByExt(path); format.Name != "" && file.Err == nil {
		file.Err = tree.UnsupportedError(format)
	}
	return file
}

// add sorts a file, which has that path among its owner's, into the submission.
func (s *scanner) add(sub *submission, e tree.Entry, path string, u lms.Upload) {
	if layout.IsFolder(path) && e.Err == nil {
		return
	}
	file := newFile(e, path, u)
	file.Download = sub.download
	isLeftOut := e.Err != nil && (e.Link != nil || e.Unsafe)
	if isLeftOut || tree.IsAnyArchive(path) { // its name does not say what is in it
		path = tree.UnpackedFolder(path)
	}
	a := s.match(&file, path, sub.scope)
	room := len(s.Inputs) + maxExtraFiles
	if file.isNamed() {
		room *= 2
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if u.ReturnPrefix != "" && u.IsBetterForFeedback(sub.lastUpload) {
		sub.lastUpload = u
	}
	switch {
	case sub.scope != nil && !isKnown(sub.scope):
		s.noteUnplaced(sub.folderStoredAt, sub.scope)
		return
	case a == noInputsYet:
		s.noteUnplaced(storedAt(sub.folder+sub.Label+"/"+layout.TopFolder(path), e), noInputsYet)
		return
	case a != nil && !a.isInRun:
		return
	case len(sub.files[a]) >= room:
		sub.unlisted++
		return
	case isLeftOut && !tree.IsInaccessible(e.Err), tree.IsOverLimit(e.Err):
		s.note(gradebook.Unreadable, e.Ref.String(), e.Err.Error())
	case e.GuessedEncoding != "":
		s.note(gradebook.Warning, e.Ref.Key, fmt.Sprintf(
			"the encoding of its names is not stated and not clear, so they were read as %s; if they look wrong, zip it again with UTF-8 names", e.GuessedEncoding))
	}
	sub.files[a] = append(sub.files[a], file)
}

// addLoose takes a file that is in no student's folder, but in that of a class.
func (s *scanner) addLoose(e tree.Entry, class string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch a := s.scopeOf(class); {
	case e.Err == nil && layout.IsFolder(e.Path):
	case a != nil && !isKnown(a):
		s.noteUnplaced(storedAt(class, e), a)
	case (a == nil || a.isInRun) && (e.Err != nil || !layout.IsProjectFile(e.Path)):
		s.loose[a] = append(s.loose[a], newFile(e, e.Path, lms.Upload{}))
	}
}

// noteLoose takes each assignment's loose files as unclaimed work. One that may be a whole
// download keeps all of its marks back.
func (s *scanner) noteLoose() {
	for a, files := range s.loose {
		slices.SortFunc(files, compareFiles)
		note := gradebook.Note{Kind: gradebook.Unmatched, Assignment: cmp.Or(a, &Assignment{}).Name(), Path: files[0].Ref.String(), Message: fmt.Sprintf(
			"it is in no student's folder, or in a layout that is not known (such files: %d); give each student a folder that is named after their id, and remove the rest", len(files))}
		unopened := ""
		for _, f := range files {
			if tree.IsInaccessible(f.Err) {
				unopened, note.Kind, note.Message = f.Ref.String(), gradebook.Incomplete, f.Err.Error()
			} else if f.Err != nil && tree.IsAnyArchive(f.OwnName()) && unopened == "" {
				unopened, note.Kind, note.Message = f.Ref.String(), gradebook.Class, f.Err.Error()
			}
		}
		note.Path = cmp.Or(unopened, note.Path)
		s.Notes = append(s.Notes, note)
		for _, other := range s.Assignments {
			if a == nil || a == other {
				other.HasUnclaimed = true
				other.Unopened = max(other.Unopened, unopened)
			}
		}
	}
}

// compareFiles puts the latest first, and then the best match.
func compareFiles(a, b File) int {
	return cmp.Or(cmp.Compare(b.order(), a.order()), cmp.Compare(a.Match, b.Match), cmp.Compare(a.Ref.Key, b.Ref.Key), slices.Compare(a.Ref.At[:], b.Ref.At[:]))
}

// mayBeAClass reports whether a plain folder has several files for one input.
func (sub *submission) mayBeAClass(a *Assignment) bool {
	files := map[int]int{}
	return sub.download == "" && slices.ContainsFunc(sub.files[a], func(f File) bool {
		files[f.Input]++
		return f.isNamed() && files[f.Input] > 1
	})
}
