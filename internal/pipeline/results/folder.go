package results

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
)

// A Job is local files, folders and archives, to be solved into a folder.
type Job struct {
	output  string
	warn    func(string)
	sources []source
	opened  []string // the archives that can be read, whose old refusals must go
}

// NewJob lists the inputs. A folder or archive that is the only path maps onto
// the output folder itself; one of several keeps its name there.
func NewJob(ctx context.Context, paths []string, output string, warn func(message string)) (*Job, error) {
	j := &Job{output: output, warn: warn}
	for _, path := range paths {
		if err := j.add(ctx, path, len(paths) == 1); err != nil {
			return nil, err
		}
	}
	if j.Len() == 0 {
		return nil, errors.New("found no input; " + layout.NotInputsHint)
	}
	return j, nil
}

// Len returns the number of inputs.
func (j *Job) Len() (n int) {
	for _, s := range j.sources {
		n += len(s.inputs)
	}
	return n
}

func (j *Job) add(ctx context.Context, path string, alone bool) error {
	stat, err := os.Stat(path)
	if err != nil {
		return err
	}
	if stat.IsDir() {
		return j.addFolder(ctx, path, alone)
	}
	parent, name := filepath.Split(path)
	s := source{tree: tree.New(store.NewDir(parent+"."), 1), root: parent}
	folder := s.tree.SingleFile(name)
	listing := inputs.Listing{Inputs: folder.Entries}
	switch {
	case !isNamedInput(path):
		j.warn(layout.Printable(path) + ": warning: passed over, as " + layout.NotInputsHint)
		return nil
	case layout.IsArchive(name) && alone:
		listing, err = inputs.ListArchive(ctx, s.tree, name)
	case layout.IsArchive(name):
		folder.Entries[0].Path = strings.TrimLeft(name, ".")
		listing, err = inputs.List(ctx, folder)
	}
	s.inputs = listing.Inputs
	j.sources = append(j.sources, s)
	j.noteArchives(folder.Entries, "")
	return err
}

// isNamedInput reports whether a local file that the user names is one to solve.
// A pattern such as data/* names official answers too, but never a dotfile.
func isNamedInput(path string) bool {
	parent, name := filepath.Split(path)
	return layout.IsInputAmong(strings.TrimLeft(name, "."), func(sibling string) bool {
		_, err := os.Lstat(parent + sibling)
		return err == nil
	})
}

func (j *Job) addFolder(ctx context.Context, path string, alone bool) error {
	s := source{tree: tree.New(store.NewDir(path), 1), root: strings.TrimSuffix(filepath.Clean(path), "/") + "/"}
	if s.root == "./" {
		s.root = ""
	}
	folder, err := s.tree.List(ctx, "")
	if err != nil {
		return err
	}
	folder.Entries = slices.DeleteFunc(folder.Entries, func(e tree.Entry) bool { return j.isAmongResults(s.name(e)) })
	listing, err := inputs.List(ctx, folder)
	if err != nil {
		return err
	}
	under := ""
	if !alone {
		under, err = FolderName(path)
		if err != nil {
			return err
		}
	}
	s.inputs = listing.Inputs
	for i := range s.inputs {
		s.inputs[i].Path = under + s.inputs[i].Path
	}
	j.sources = append(j.sources, s)
	j.noteArchives(folder.Entries, under)
	return nil
}

// FolderName returns the name, with its slash, that a local folder keeps among
// other paths. It drops leading dots, which would make all in it litter.
func FolderName(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	return layout.AsFolder(strings.TrimLeft(filepath.Base(absolute), ".")), err
}

// isAmongResults spots an .err in the output folder, where that lies among the inputs.
func (j *Job) isAmongResults(path string) bool {
	if !layout.IsErrFile(path) {
		return false
	}
	output, err := store.RealPath(j.output)
	if err != nil {
		return false
	}
	folder, err := store.RealPath(filepath.Dir(path))
	if err != nil {
		return false
	}
	within, err := filepath.Rel(output, folder)
	return err == nil && filepath.IsLocal(within)
}

// noteArchives records which of the last source's archives can be read.
func (j *Job) noteArchives(entries []tree.Entry, under string) {
	refused := map[tree.Ref]bool{}
	for _, e := range j.sources[len(j.sources)-1].inputs {
		if e.Err != nil {
			refused[e.Ref] = true
		}
	}
	for _, e := range entries {
		if e.IsArchive() && !refused[e.Ref] {
			j.opened = append(j.opened, under+e.Path)
		}
	}
}

// Run solves each input and saves its results. It calls done after each with its
// result, or with why it could not be read or saved. No input stops the others.
func (j *Job) Run(ctx context.Context, done func(answers.Solution, error)) error {
	saver, err := store.NewSaver(j.output, j.warn)
	if err != nil {
		return err
	}
	defer saver.Close()
	for _, archive := range j.opened {
		_, oldRefusal := layout.ResultPaths(archive)
		if err := saver.Remove(ctx, oldRefusal); err != nil {
			done(answers.Solution{}, err)
		}
	}
	return solveBatch(ctx, j.sources, true, func(s solved) error {
		if s.err == nil && s.path != "" {
			s.err = filesOf(s.Solution).Save(ctx, saver, s.path)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		done(s.Solution, s.err)
		return nil
	})
}

// Save puts the results of the input at path into a local folder.
func (f Files) Save(ctx context.Context, saver *store.Saver, path string) error {
	return f.put(path, func(name string, content io.ReadSeeker) error {
		if content == nil {
			return saver.Remove(ctx, name)
		}
		return saver.Save(ctx, name, store.From(content))
	})
}
