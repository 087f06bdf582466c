package tree

import (
	"context"
	"slices"
	"strings"

	"example.com/tempter/internal/parallel"
)

var errLinkLeavesHome = InputError("the link leads out of its owner's folder, and was not followed; include the file itself")

// WalkOptions limit what [Folder.Walk] does with one person's files.
type WalkOptions struct {
	Budget *Budget
	// Home, if set, is the path of a folder whose links must not lead out of it.
	// Otherwise links may lead anywhere.
	Home string
	// KeepArchives treats an archive as a file, and does not open it.
	KeepArchives bool
}

// Walk calls found with an entry of this folder, or, if that is an archive or a link
// to a folder, with every file in it. One that cannot be opened is passed to found
// itself, with its Err.
func (f *Folder) Walk(ctx context.Context, e Entry, options WalkOptions, found func(Entry)) error {
	isOwnLink := e.Link != nil && options.Home != "" && strings.HasPrefix(e.Path, options.Home)
	var err error
	switch {
	case isOwnLink && e.Link.Up > strings.Count(e.Path[len(options.Home):], "/"):
		err = errLinkLeavesHome
	case isOwnLink && e.Link.ToFolder:
		return nil // that folder is listed anyway, under its own name
	case e.Link != nil && e.Link.ToFolder:
		var linked []Entry
		linked, err = f.FollowLink(ctx, e, options.Budget)
		if err == nil {
			return f.WalkAll(ctx, linked, options, found)
		}
	case e.IsArchive() && !options.KeepArchives:
		err = f.OpenArchive(ctx, e, options.Budget, func(nested *Folder) error {
			nested.PrefixPaths(e)
			return nested.WalkAll(ctx, nested.Entries, options, found)
		})
	default:
		found(e)
	}
	if !IsPermanent(err) {
		return err
	}
	e.Err = err
	found(e)
	return nil
}

// WalkAll calls [Folder.Walk] for each of entries in turn.
func (f *Folder) WalkAll(ctx context.Context, entries []Entry, options WalkOptions, found func(Entry)) error {
	for _, e := range entries {
		err := f.Walk(ctx, e, options, found)
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Files returns every file of a trusted folder, whose links may lead anywhere. The
// archives in a store's folder have a budget each, and are read concurrently. Those
// nested in an archive share one.
func (f *Folder) Files(ctx context.Context) ([]Entry, error) {
	if f.archive != nil {
		var files []Entry
		err := f.WalkAll(ctx, f.Entries, WalkOptions{Budget: f.budget}, func(e Entry) { files = append(files, e) })
		return files, err
	}
	parts := make([][]Entry, len(f.Entries))
	err := parallel.ForEach(ctx, f.tree.Workers, f.Entries, func(ctx context.Context, i int, e Entry) error {
		if e.Link == nil && !e.IsArchive() { // a million of these need no copy
			parts[i] = f.Entries[i : i+1]
			return nil
		}
		return f.Walk(ctx, e, WalkOptions{Budget: NewBudget()}, func(file Entry) { parts[i] = append(parts[i], file) })
	})
	return slices.Concat(parts...), err
}
