package tree

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

var errLeavesHome = InputError("the link leads out of its owner's folder, and was not followed; put the file itself in")

// An WalkOptions is whoever a part of the tree belongs to.
type WalkOptions struct {
	Budget *Budget
	// Home, if set, is the path of a folder that the owner's links may not leave.
	// Otherwise they lead anywhere.
	Home string
}

// Walk passes found every file that an entry of this folder stands for: itself,
// or what is in it or behind it. An archive or link that cannot be opened is
// passed as a file, with its Err.
func (f *Folder) Walk(ctx context.Context, e Entry, owner WalkOptions, found func(Entry)) error {
	isOwnLink := e.Link != nil && owner.Home != "" && strings.HasPrefix(e.Path, owner.Home)
	var err error
	switch {
	case isOwnLink && e.Link.Up > strings.Count(e.Path[len(owner.Home):], "/"):
		err = errLeavesHome
	case isOwnLink && e.Link.ToFolder:
		return nil // that folder is listed anyway, under its own name
	case e.Link != nil && e.Link.ToFolder:
		var behind []Entry
		behind, err = f.FollowLink(ctx, e, owner.Budget)
		if err == nil {
			return f.walkAll(ctx, behind, owner, found)
		}
	case e.IsArchive():
		err = f.OpenArchive(ctx, e, owner.Budget, func(inner *Folder) error {
			inner.PrefixPaths(e)
			return inner.walkAll(ctx, inner.Entries, owner, found)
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

func (f *Folder) walkAll(ctx context.Context, entries []Entry, owner WalkOptions, found func(Entry)) error {
	for _, e := range entries {
		if err := f.Walk(ctx, e, owner, found); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Files returns every file of a folder that belongs to staff, whose links lead
// anywhere. The archives in a store's folder have a budget each, and are read
// side by side. Those in an archive share one.
func (f *Folder) Files(ctx context.Context) ([]Entry, error) {
	if f.archive != nil {
		var files []Entry
		err := f.walkAll(ctx, f.Entries, WalkOptions{Budget: f.budget}, func(e Entry) { files = append(files, e) })
		return files, err
	}
	parts := make([][]Entry, len(f.Entries))
	err := f.tree.InParallel(ctx, len(parts), func(ctx context.Context, i int) error {
		return f.Walk(ctx, f.Entries[i], WalkOptions{Budget: NewBudget()}, func(e Entry) { parts[i] = append(parts[i], e) })
	})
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
		behind, err := f.FollowLink(ctx, e, budget)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.Path, err)
		}
		queue = append(queue, behind...)
	}
	slices.SortFunc(files, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}
