package course

import (
	"context"
	"maps"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
)

// A platform knows the names in one learning platform's downloads.
type platform interface {
	title() string
	// resembles is a quick test of whether a file or folder may be a student's upload.
	resembles(name string) bool
	// read returns the uploads in a folder that has such names, each by its name.
	// It returns none if the folder is no download after all.
	read(folder folderView) (map[string]upload, error)
}

var platforms = []platform{moodle{}, blackboard{}, brightspace{}, gradescope{}, canvas{}}

// A folderView is what a platform is shown of a folder.
type folderView struct {
	path  string
	names []string // of the files and folders directly in it, sorted
	// isStaffs says that, by its place or its name, it is no student's own.
	isStaffs bool
	isFile   func(name string) bool
	// answersInput reports whether a file's name, as it is, answers an input.
	answersInput func(name string) bool
	// readFile returns the start of a file in it, or nothing if that is missing or damaged.
	readFile func(name string, limit int64) ([]byte, error)
	warn     func(message string)
}

// An upload is one file or folder at the top of a download.
type upload struct {
	people  []person // several for a group
	file    string   // the name that the student gave it; empty for a folder of the platform's making
	attempt *Attempt
	// typed is the path, within the upload, of the text that the student typed.
	typed     string
	isReceipt bool
}

// A person is a student as a platform, or a folder's name, knows them.
type person struct {
	label string // the name of their row
	name  string
	id    string
	email string
	// account, if set, is theirs in every assignment, whatever their name.
	account string
}

func personWithID(name, id string) person { return person{label: name + "_" + id, name: name, id: id} }

// A download is a folder that a platform has recognised.
type download struct {
	platform platform
	folder   string
	scope    string
	isStaffs bool
	uploads  map[string]upload

	students   int
	answeredBy map[int]int // how many of them, by input
}

// recognise returns the downloads among the entries of a folder, by their paths.
func (s *scanner) recognise(ctx context.Context, f *tree.Folder, entries []tree.Entry, classes []string) (map[string]*download, error) {
	suspects := findSuspects(entries)
	if len(suspects) == 0 {
		return nil, nil
	}
	children := map[string]map[string]tree.Entry{}
	for folder := range suspects {
		children[folder] = map[string]tree.Entry{}
	}
	for _, e := range entries {
		for folder, name := range steps(e.Path) {
			if children[folder] != nil && !e.Unsafe {
				children[folder][name] = e
			}
		}
	}
	downloads := map[string]*download{}
	for _, folder := range slices.Sorted(maps.Keys(suspects)) {
		if owner, _ := findUpload(downloads, folder); owner != nil {
			continue // a student's own files, whatever they are called
		}
		view := s.viewOf(ctx, f, folder, children[folder], classes)
		d := &download{folder: folder, scope: s.scopeOfDownload(folder), isStaffs: view.isStaffs}
		for _, p := range platforms {
			if !suspects[folder][p] || len(d.uploads) > 0 {
				continue
			}
			var err error
			d.platform = p
			d.uploads, err = p.read(view)
			if err != nil {
				return nil, err
			}
		}
		if len(d.uploads) > 0 {
			downloads[folder] = d
			s.enrol(d)
		}
	}
	return downloads, nil
}

// enrol gives everyone in a download a sheet, even if no file of theirs is there.
func (s *scanner) enrol(d *download) {
	for _, u := range d.uploads {
		for _, who := range u.people {
			s.sheetOf(d.folder, who, d)
		}
	}
}

// findSuspects returns the folders that hold a name which a platform might give.
func findSuspects(entries []tree.Entry) map[string]map[platform]bool {
	suspects := map[string]map[platform]bool{}
	lastFolder := ""
	for _, e := range entries {
		for folder, name := range steps(e.Path) {
			if e.Unsafe || len(lastFolder) > len(folder) && strings.HasPrefix(e.Path, lastFolder) {
				continue // the entry before has been this way
			}
			for _, p := range platforms {
				if !p.resembles(name) {
					continue
				}
				if suspects[folder] == nil {
					suspects[folder] = map[platform]bool{}
				}
				suspects[folder][p] = true
			}
		}
		lastFolder = layout.Folder(e.Path)
	}
	return suspects
}

// steps yields each name on a path, with the folder that it is in.
func steps(path string) func(yield func(folder, name string) bool) {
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

// findUpload returns the download that a path is in, and the name of its upload there.
func findUpload(downloads map[string]*download, path string) (*download, string) {
	if len(downloads) == 0 {
		return nil, ""
	}
	for folder, name := range steps(path) {
		if d := downloads[folder]; d != nil {
			if _, ok := d.uploads[name]; ok {
				return d, name
			}
		}
	}
	return nil, ""
}

func (s *scanner) viewOf(ctx context.Context, f *tree.Folder, folder string, children map[string]tree.Entry, classes []string) folderView {
	return folderView{
		path:         s.Root.Name + "/" + folder,
		names:        slices.Sorted(maps.Keys(children)),
		isStaffs:     slices.Contains(classes, folder) || slices.Contains(classes, layout.Parent(folder)) && s.isNamedAsClass(folder),
		isFile:       func(name string) bool { return children[name].Path == folder+name },
		answersInput: func(name string) bool { return s.index.match(name, "").inputs != nil },
		warn: func(message string) {
			s.note(gradebook.Note{Kind: gradebook.Warning, Path: layout.Submissions + folder, Message: message})
		},
		readFile: func(name string, limit int64) ([]byte, error) {
			e, exists := children[name]
			if !exists || e.Path != folder+name {
				return nil, nil
			}
			text, err := f.Read(ctx, e, limit)
			if tree.IsInaccessible(err) {
				s.note(gradebook.Note{Kind: gradebook.Incomplete, Path: e.Ref.String(), Message: err.Error()})
			}
			if tree.IsPermanent(err) {
				return nil, nil
			}
			return text, err
		},
	}
}
