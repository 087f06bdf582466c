package course

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// An origin says which download a submission came in. It is empty for a plain folder.
type origin struct {
	platform string
	download string      // its folder, and any title in its names
	scope    *Assignment // nil if it may be for any
}

// An upload is one file or folder at the top of a download.
type upload struct {
	lms.Upload
	folder string // of the download
	name   string
	// isStaffs is as for [lms.Folder].
	isStaffs    bool
	submissions []*submission // one for each claim; none if the download is no assignment's
}

// findUploads recognises the downloads among the entries of a listing, and returns
// their uploads by path.
func (s *scanner) findUploads(ctx context.Context, f *tree.Folder, entries []tree.Entry, l level) (map[string]*upload, error) {
	children := possibleDownloads(entries)
	uploads := map[string]*upload{}
	for _, path := range slices.Sorted(maps.Keys(children)) {
		owner, _, _ := strings.Cut(path[len(s.classOf(path)):], "/")
		if uploadOf(uploads, path) != nil || s.rosters.hasFolder(owner) {
			continue // a student's own files, whatever they are called
		}
		folder := s.describeFolder(ctx, f, path, children[path])
		platform, found, err := lms.ReadDownload(folder)
		if err != nil {
			return nil, err
		}
		isOutside := func(e tree.Entry) bool { return !strings.HasPrefix(e.Path, path) && !layout.IsFolder(e.Path) }
		isGiven := l.isAllGiven && len(found) > 0 && !slices.ContainsFunc(entries, isOutside)
		byTitle := map[string]origin{}
		for _, name := range slices.Sorted(maps.Keys(found)) {
			u := &upload{Upload: found[name], folder: path, name: name, isStaffs: folder.IsStaffs}
			uploads[path+name] = u
			d, isPlaced := byTitle[u.Assignment]
			if !isPlaced {
				d = s.placeDownload(platform, path, u.Assignment, storedAt(path, children[path][name]), isGiven)
				byTitle[u.Assignment] = d
			}
			for _, claim := range u.Claims {
				if d.download != "" {
					u.submissions = append(u.submissions, s.submissionOf(children[path][name], path, name, claim, d))
				}
			}
		}
	}
	return uploads, nil
}

// placeDownload finds a download's assignment. If it has none, it notes that, and returns the zero value.
func (s *scanner) placeDownload(platform, folder, title, storedAt string, isGiven bool) origin {
	s.mu.Lock()
	defer s.mu.Unlock()
	for parent, name := range steps(folder) {
		s.wraps[parent+name] = true
	}
	d := origin{platform: platform, download: layout.Submissions + folder + title, scope: s.scopeOf(folder + title)}
	name, _, _ := strings.Cut(folder, "/")
	isUnnamed := d.scope == nil && (name == "" || lms.Fold(name) == "submissions")
	switch {
	case isKnown(d.scope):
	case s.sole() != nil && (isUnnamed || s.sole().Folder == ""):
		d.scope = s.sole()
	case isGiven && len(s.Assignments) == 1:
		d.scope = s.Assignments[0]
	case s.Title != "" && (isGiven || d.scope == nil && lms.TitleKey(name) == lms.TitleKey(s.Title)): // it is for the whole run
		d.scope = nil
	default:
		if folder == "" { // or the note would be about all of submissions/
			storedAt += title + "*"
		}
		s.noteUnplaced(storedAt, d.scope)
		return origin{}
	}
	return d
}

// possibleDownloads returns the folders that hold a name which a platform might give,
// each with an entry for every name in it.
func possibleDownloads(entries []tree.Entry) map[string]map[string]tree.Entry {
	children := map[string]map[string]tree.Entry{}
	for _, e := range entries {
		for folder, name := range steps(e.Path) {
			if children[folder] == nil && lms.MayBeUpload(name) {
				children[folder] = map[string]tree.Entry{}
			}
		}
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
		if u := uploads[path[:len(folder)+len(name)]]; u != nil {
			return u
		}
	}
	return nil
}

func (s *scanner) describeFolder(ctx context.Context, f *tree.Folder, path string, children map[string]tree.Entry) lms.Folder {
	isFile := func(name string) bool { return name != "" && children[name].Path == path+name }
	return lms.Folder{
		Path:      s.Root.Name + "/" + path,
		Names:     slices.Sorted(maps.Keys(children)),
		IsStaffs:  s.classOf(path) == path,
		NeedsName: s.rosters.needsName,
		IsFile:    isFile,
		AnswersInput: func(name string) bool {
			inputs, _ := s.index().guess(name, nil)
			return inputs != nil
		},
		ReadFile: func(name string, limit int64) ([]byte, error) {
			if !isFile(name) {
				return nil, nil
			}
			text, err := f.Read(ctx, children[name], limit)
			if tree.IsInaccessible(err) {
				e := children[name]
				e.Err = err
				s.addLoose(e, path)
			}
			if tree.IsPermanent(err) {
				return nil, nil
			}
			return text, err
		},
	}
}

// addDownloads lists those in the run, as the report has them.
func (s *scanner) addDownloads(submissions []*submission) {
	students := map[gradebook.Download]int{}
	for _, sub := range submissions {
		if scope := cmp.Or(sub.scope, &Assignment{isInRun: true}); sub.download != "" && scope.isInRun {
			students[gradebook.Download{Path: layout.Submissions + sub.folder, StoredAt: sub.folderStoredAt, Platform: sub.platform, Answers: scope.Folder}]++
		}
	}
	for d, n := range students {
		d.Students = n
		s.Downloads = append(s.Downloads, d)
	}
	slices.SortFunc(s.Downloads, func(a, b gradebook.Download) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Answers, b.Answers), cmp.Compare(a.StoredAt, b.StoredAt))
	})
}
