package inputs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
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

// NoneFound returns the error for a path that has no input.
func NoneFound(path string) error {
	return fmt.Errorf("found no input in %s; %s", path, layout.NotInputsHint)
}
