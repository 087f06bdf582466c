package tree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

var errLinkLeavesHome = InputError("the link leads out of its owner's folder, and was not followed; include the file itself")

// WalkOptions limit what [Folder.Walk] does with one person's files.
type WalkOptions struct {
	Budget *Budget
	// Home, if set, is the path of a folder whose links must not lead out of it.
	// Otherwise links may lead anywhere.
	Home string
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
			return f.walkAll(ctx, linked, options, found)
		}
	case e.IsArchive():
		err = f.OpenArchive(ctx, e, options.Budget, func(inner *Folder) error {
			inner.PrefixPaths(e)
			return inner.walkAll(ctx, inner.Entries, options, found)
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

func (f *Folder) walkAll(ctx context.Context, entries []Entry, options WalkOptions, found func(Entry)) error {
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
		err := f.walkAll(ctx, f.Entries, WalkOptions{Budget: f.budget}, func(e Entry) { files = append(files, e) })
		return files, err
	}
	parts := make([][]Entry, len(f.Entries))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(f.tree.Workers)
	for i, e := range f.Entries {
		if e.Link == nil && !e.IsArchive() { // most entries need no goroutine
			parts[i] = f.Entries[i : i+1]
			continue
		}
		group.Go(func() error {
			return f.Walk(ctx, e, WalkOptions{Budget: NewBudget()}, func(file Entry) { parts[i] = append(parts[i], file) })
		})
	}
	err := group.Wait()
	return slices.Concat(parts...), err
}

// Objects returns every file of a store's folder, with links to folders followed
// and archives left as they are.
func (f *Folder) Objects(ctx context.Context) ([]Entry, error) {
	var files []Entry
	budget := NewBudget()
	for queue := slices.Clone(f.Entries); len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if e.Link == nil || !e.Link.ToFolder {
			files = append(files, e)
			continue
		}
		linked, err := f.FollowLink(ctx, e, budget)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.Path, err)
		}
		queue = append(queue, linked...)
	}
	slices.SortFunc(files, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}
