package course

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// A download is one platform's uploads for one assignment, in one folder.
type download struct {
	platform string
	id       string // its folder, and any title in its names
	scope    scope
	// wrapper is the name of the folder around it that looked like a student's, if any.
	wrapper string
	// isInStudentsFolder says that the wrapper has answers of its own, so that a student
	// may have made the download up.
	isInStudentsFolder bool

	submissions []*submission
	assignments []string    // that they have any file for
	answeredBy  map[int]int // how many of them answer each input
}

func (d *download) mostAnswer(input int) bool { return 2*d.answeredBy[input] >= len(d.submissions) }

// An upload is one file or folder at the top of a download.
type upload struct {
	lms.Upload
	folder string // of the download
	name   string
	// isStaffs is as for [lms.Folder].
	isStaffs    bool
	submissions []*submission // one for each claim
}

// findUploads recognises the downloads among the entries of a listing, and returns
// their uploads by path.
func (s *scanner) findUploads(ctx context.Context, f *tree.Folder, entries []tree.Entry, classes []string) (map[string]*upload, error) {
	children := possibleDownloads(entries)
	uploads := map[string]*upload{}
	for _, path := range slices.Sorted(maps.Keys(children)) {
		if uploadOf(uploads, path) != nil {
			continue // a student's own files, whatever they are called
		}
		folder := s.describeFolder(ctx, f, path, children[path], classes)
		platform, found, err := lms.ReadDownload(folder)
		if err != nil {
			return nil, err
		}
		wrapper, _, _ := strings.Cut(path[len(classOf(classes, path)):], "/")
		byAssignment := map[string]*download{}
		for _, name := range slices.Sorted(maps.Keys(found)) {
			u := &upload{Upload: found[name], folder: path, name: name, isStaffs: folder.IsStaffs}
			if byAssignment[u.Assignment] == nil {
				id := path + u.Assignment
				byAssignment[u.Assignment] = &download{platform: platform, id: layout.Submissions + id, scope: s.scopeOf(id), wrapper: wrapper}
			}
			for _, claim := range u.Claims {
				sub := s.submissionOf(children[path][name], path, name, claim, byAssignment[u.Assignment])
				u.submissions = append(u.submissions, sub)
				if u.ReturnPrefix != "" && (sub.lastUpload.Attempt == nil || u.Attempt.Order >= sub.lastUpload.Attempt.Order) {
					sub.lastUpload = u.Upload
				}
			}
			uploads[path+name] = u
		}
	}
	return uploads, nil
}

// possibleDownloads returns the folders that hold a name which a platform might give,
// each with an entry for every name in it.
func possibleDownloads(entries []tree.Entry) map[string]map[string]tree.Entry {
	children := map[string]map[string]tree.Entry{}
	lastFolder := ""
	for _, e := range entries {
		for folder, name := range steps(e.Path) {
			isSeen := len(lastFolder) > len(folder) && strings.HasPrefix(e.Path, lastFolder)
			if !e.Unsafe && !isSeen && children[folder] == nil && lms.MayBeUpload(name) {
				children[folder] = map[string]tree.Entry{}
			}
		}
		lastFolder = layout.Folder(e.Path)
	}
	for _, e := range entries {
		for folder, name := range steps(e.Path) {
			if children[folder] != nil && !e.Unsafe {
				children[folder][name] = e
			}
		}
	}
	return children
}

// uploadOf returns the upload that a path is, or is in.
func uploadOf(uploads map[string]*upload, path string) *upload {
	for folder, name := range steps(path) {
		u := uploads[path[:len(folder)+len(name)]]
		if u != nil {
			return u
		}
	}
	return nil
}

func (s *scanner) describeFolder(ctx context.Context, f *tree.Folder, path string, children map[string]tree.Entry, classes []string) lms.Folder {
	isFile := func(name string) bool { return name != "" && children[name].Path == path+name }
	return lms.Folder{
		Path:      s.Root.Name + "/" + path,
		Names:     slices.Sorted(maps.Keys(children)),
		IsStaffs:  slices.Contains(classes, path) || slices.Contains(classes, layout.Parent(path)) && s.isNamedAsClass(path),
		NeedsName: s.rosters.needsName,
		IsFile:    isFile,
		AnswersInput: func(name string) bool {
			inputs, _ := s.index.guess(name, "")
			return inputs != nil
		},
		Warn: func(message string) {
			s.note(gradebook.Note{Kind: gradebook.Warning, Path: layout.Submissions + path, Message: message})
		},
		ReadFile: func(name string, limit int64) ([]byte, error) {
			if !isFile(name) {
				return nil, nil
			}
			text, err := f.Read(ctx, children[name], limit)
			if tree.IsInaccessible(err) {
				s.mu.Lock()
				defer s.mu.Unlock()
				s.noteInaccessible(children[name], err, s.scopeOf(path).folder)
			}
			if tree.IsPermanent(err) {
				return nil, nil
			}
			return text, err
		},
	}
}

// listDownloads counts what each download holds, and returns them as the report has them.
func listDownloads(submissions []*submission) (list []gradebook.Download) {
	var firsts []*submission
	for _, sub := range submissions {
		d := sub.download
		if d == nil {
			continue
		}
		if d.submissions == nil {
			firsts = append(firsts, sub)
			d.answeredBy = map[int]int{}
		}
		d.submissions = append(d.submissions, sub)
		d.assignments = sortedSet(append(d.assignments, sub.assignments...))
		for i, answer := range sub.answers {
			if i == 0 || answer.Input != sub.answers[i-1].Input {
				d.answeredBy[answer.Input]++
			}
		}
	}
	for _, sub := range firsts {
		d := sub.download
		list = append(list, gradebook.Download{
			Path:     layout.Submissions + sub.folder,
			StoredAt: sub.folderStoredAt,
			Platform: d.platform,
			Students: len(d.submissions),
			Answers:  d.scope.folder,
		})
	}
	slices.SortStableFunc(list, func(a, b gradebook.Download) int { return cmp.Compare(a.Path, b.Path) })
	return list
}

// dropWrappers removes the folders that looked like students, and proved to hold a
// download. One that is on the roster or has answers of its own stays, so that no
// student is lost because of what else they hand in.
func (s *scanner) dropWrappers(submissions []*submission, downloads []gradebook.Download) []*submission {
	var studentsFolders []string
	submissions = slices.DeleteFunc(submissions, func(sub *submission) bool {
		holdsIt := func(d gradebook.Download) bool {
			return strings.HasPrefix(d.Path, layout.Submissions+sub.folder+sub.name+"/")
		}
		if sub.download != nil || !slices.ContainsFunc(downloads, holdsIt) || s.rosters.hasFolder(sub.Label) {
			return false
		}
		named := slices.DeleteFunc(slices.Clone(sub.answers), func(a Answer) bool { return a.Match == OnlyInput })
		if len(named) > 0 && !s.isNamedAsClass(sub.folder+sub.Label+"/") {
			studentsFolders = append(studentsFolders, sub.Label)
			return false
		}
		s.loose.answers = append(s.loose.answers, named...)
		s.loose.strays = append(s.loose.strays, sub.strays...)
		s.loose.unlisted += sub.unlisted
		return true
	})
	for _, sub := range submissions {
		if sub.download != nil {
			sub.download.isInStudentsFolder = slices.Contains(studentsFolders, sub.download.wrapper)
		}
	}
	return submissions
}

// undoGuessesIntoOtherDownloads handles a download that is named after no assignment.
// Its files are not graded against an assignment that has a download of its own.
func (s *scanner) undoGuessesIntoOtherDownloads(submissions []*submission) {
	hasDownload := map[string]bool{}
	for _, sub := range submissions {
		if sub.download != nil && sub.scope.folder != "" && !sub.scope.isUnclear {
			hasDownload[sub.scope.folder] = true
		}
	}
	warned := map[*download]bool{}
	for _, sub := range submissions {
		if sub.download == nil || sub.scope.folder != "" || len(hasDownload) == 0 {
			continue
		}
		sub.answers = slices.DeleteFunc(sub.answers, func(answer Answer) bool {
			folder := layout.Folder(s.Inputs[answer.Input])
			for folder != "" && !hasDownload[folder] {
				folder = layout.Parent(folder)
			}
			if answer.Match == Exact || folder == "" {
				return false
			}
			message := fmt.Sprintf("this download is named after no folder of inputs, and %s has one of its own; if it is for those inputs, move it into %s",
				folder, layout.Submissions+folder)
			if answer.Match != OnlyInput { // which is a stray already
				s.addStray(sub, newStray(answer, message, []string{folder}))
			}
			if !warned[sub.download] && s.isInRun(folder) {
				warned[sub.download] = true
				s.note(gradebook.Note{Kind: gradebook.Warning, Path: sub.folderStoredAt, Message: message})
			}
			return true
		})
	}
}
