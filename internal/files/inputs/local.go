package inputs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
)

// A Source is a listing with the tree that opens its files.
type Source struct {
	Listing
	Tree *tree.Tree
	Root string // the local folder that the tree's keys are in; empty, or ends in a slash
}

// Name returns what messages call one of the source's files.
func (s Source) Name(e tree.Entry) string { return s.Root + e.Ref.String() }

// Describe returns the error of one of the source's files, and names the file once.
func (s Source) Describe(e tree.Entry, err error) error {
	if !errors.As(err, new(tree.InputError)) { // the store's errors have the name already
		return err
	}
	return fmt.Errorf("%s: %w", layout.Printable(s.Name(e)), err)
}

// Visit opens each input, one at a time, and passes it to use. Those that have an
// Err come first, and are not opened.
func (s Source) Visit(ctx context.Context, use func(tree.Entry, tree.File) error) error {
	var readable []tree.Entry
	var refs []tree.Ref
	for _, e := range s.Inputs {
		if e.Err == nil {
			readable = append(readable, e)
			refs = append(refs, e.Ref)
			continue
		}
		err := use(e, tree.File{Err: e.Err})
		if err != nil {
			return err
		}
	}
	return s.Tree.Visit(ctx, refs, func(_ context.Context, i int, file tree.File) error { return use(readable[i], file) })
}

// Options say how [ListLocal] lists a folder or an archive.
type Options struct {
	// KeepName starts each path with the name of the folder or archive, so that the
	// inputs of several can share one output folder.
	KeepName bool
	// KeepArchives lists an archive as one input, and does not open it.
	KeepArchives bool
}

// ListLocal finds the inputs in a local folder or archive. Any other file is
// taken as the one input, whatever its name.
func ListLocal(ctx context.Context, path string, options Options) (Source, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return Source{}, err
	}
	if stat.IsDir() {
		return listLocalFolder(ctx, path, options)
	}
	parent, name := filepath.Split(path)
	s := Source{Tree: tree.New(store.NewDir(parent+"."), 1), Root: parent}
	folder := s.Tree.SingleFile(name)
	switch {
	case !layout.IsArchive(name) || options.KeepArchives:
		s.Inputs = folder.Entries
	case options.KeepName:
		folder.Entries[0].Path = strings.TrimLeft(name, ".") // or all in it would be junk
		s.Listing, err = List(ctx, folder)
	default:
		s.Listing, err = ListArchive(ctx, s.Tree, name)
	}
	return s, err
}

func listLocalFolder(ctx context.Context, path string, options Options) (Source, error) {
	s := Source{Tree: tree.New(store.NewDir(path), 1)}
	clean := filepath.Clean(path)
	if clean != "." {
		s.Root = strings.TrimSuffix(clean, "/") + "/"
	}
	folder, err := s.Tree.List(ctx, "")
	if err != nil {
		return Source{}, err
	}
	folder.Entries = slices.DeleteFunc(folder.Entries, func(e tree.Entry) bool { return isZipOfResults(ctx, folder, e) })
	if options.KeepArchives {
		var files []tree.Entry
		walk := tree.WalkOptions{Budget: tree.NewBudget(), KeepArchives: true}
		err = folder.WalkAll(ctx, folder.Entries, walk, func(e tree.Entry) { files = append(files, e) })
		s.Listing = Classify(files)
	} else {
		s.Listing, err = List(ctx, folder)
	}
	if err != nil || !options.KeepName {
		return s, err
	}
	name, err := FolderName(path)
	for _, entries := range [][]tree.Entry{s.Inputs, s.Official, s.Opened} {
		for i := range entries {
			entries[i].Path = name + entries[i].Path
		}
	}
	return s, err
}

// isZipOfResults reports whether e is a zip of nothing but .out and .err files, as
// the result of an archive is.
func isZipOfResults(ctx context.Context, folder *tree.Folder, e tree.Entry) (isResults bool) {
	if e.Err != nil || !layout.HasExt(e.Path, ".zip") {
		return false
	}
	isOther := func(member tree.Entry) bool { return !layout.HasExt(member.Path, ".out", ".err") }
	// A zip that cannot be opened stays an input, and is refused as one.
	_ = folder.OpenArchive(ctx, e, tree.NewBudget(), func(inside *tree.Folder) error {
		isResults = len(inside.Entries) > 0 && !slices.ContainsFunc(inside.Entries, isOther)
		return nil
	})
	return isResults
}

// FolderName returns a local folder's own name, with a slash. It drops leading
// dots, which would make everything in the folder junk.
func FolderName(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	return layout.AsFolder(strings.TrimLeft(filepath.Base(absolute), ".")), err
}

// IsCollection reports whether path is a local folder or archive.
func IsCollection(path string) bool {
	stat, err := os.Stat(path)
	return err == nil && (stat.IsDir() || layout.IsArchive(path))
}

// SkipNonInputs returns paths without the files that are not inputs, and warns of
// each. A pattern such as data/* matches answers and results too.
func SkipNonInputs(ctx context.Context, paths []string, warn func(message string)) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		reason := whyNotInput(ctx, path, len(paths) == 1)
		if reason != "" {
			warn(layout.Printable(path) + ": warning: skipped, as " + reason)
		}
		return reason != ""
	})
}

func whyNotInput(ctx context.Context, path string, isOnlyPath bool) string {
	stat, err := os.Stat(path)
	if err != nil || stat.IsDir() {
		return ""
	}
	parent, name := filepath.Split(path)
	folder := tree.New(store.NewDir(parent+"."), 1).SingleFile(name)
	if !isOnlyPath && isZipOfResults(ctx, folder, folder.Entries[0]) { // alone, it is refused as empty
		return "it holds only answers and messages"
	}
	// A pattern never matches a dotfile, so one of those was named on purpose.
	return layout.WhyNotInputAmong(strings.TrimLeft(name, "."), func(sibling string) bool {
		_, err := os.Lstat(parent + sibling)
		return err == nil
	})
}

// NoneFound returns the error for paths that have no input.
func NoneFound(paths ...string) error {
	if len(paths) == 0 {
		return errors.New("none of these files is an input")
	}
	return fmt.Errorf("found no input in %s; %s", strings.Join(paths, ", "), noInputHint)
}
