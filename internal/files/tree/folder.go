package tree

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// An Entry is a file, a link, an unopened archive or a folder marker in a listing.
type Entry struct {
	Path string // as if every archive were a folder
	Ref  Ref
	Size uint64 // known only for a member
	Link *store.Link
	Err  error // why it cannot be read, if that is known already
	// Unsafe marks a member such as ../x, whose name must never be used for a file.
	Unsafe bool
	// GuessedEncoding names the encoding that Path was read in, if that is a guess.
	GuessedEncoding string

	target string // for a link to a folder of an archive: that folder, from its root
	hops   int    // how many links to folders led here
}

// IsArchive reports whether the entry is an archive that [Folder.OpenArchive] can try.
func (e Entry) IsArchive() bool { return e.Err == nil && layout.IsArchive(e.Path) }

// A Folder is the listing of a store's folder or of an open archive, at any depth
// and without junk. An archive's Folder is not safe for concurrent use.
type Folder struct {
	Entries []Entry

	tree    *Tree
	archive *archive // nil for a store's folder
	budget  *Budget  // that the archive was opened with
	byName  []Entry  // built on demand: an archive's entries, sorted by member name
}

// List returns a folder of the store, such as "inputs/", with paths from there.
func (t *Tree) List(ctx context.Context, folder string) (*Folder, error) {
	listing, err := t.Store.List(ctx, folder)
	if err != nil {
		return nil, err
	}
	f := &Folder{Entries: make([]Entry, 0, len(listing)), tree: t}
	for _, listed := range listing {
		path := listed.Key[len(folder):]
		if path != "" && !layout.IsJunk(path) {
			f.Entries = append(f.Entries, Entry{Path: path, Ref: Ref{Key: listed.Key}, Link: listed.Link, Err: listed.Err})
		}
	}
	return f, nil
}

// SingleFile returns a folder that holds one object, whatever it is called.
func (t *Tree) SingleFile(key string) *Folder {
	return &Folder{Entries: []Entry{{Path: layout.Base(key), Ref: Ref{Key: key}}}, tree: t}
}

// OpenArchive opens an archive of this folder for as long as use runs. Its paths start
// at its own root.
func (f *Folder) OpenArchive(ctx context.Context, e Entry, budget *Budget, use func(*Folder) error) error {
	list := func(a *archive) error {
		entries, err := a.entries(f.tree.ExpectedNames)
		if err != nil {
			return err
		}
		return use(&Folder{Entries: entries, tree: f.tree, archive: a, budget: budget})
	}
	if f.archive == nil {
		return f.tree.withArchive(ctx, e.Ref, budget, list)
	}
	return f.archive.withNested(e.Ref, budget, list)
}

// IsAllIn reports whether every entry is inside folder.
func (f *Folder) IsAllIn(folder string) bool {
	isOutside := func(e Entry) bool { return !e.Unsafe && !strings.HasPrefix(e.Path, folder) }
	return !slices.ContainsFunc(f.Entries, isOutside)
}

// TrimPaths removes folder from the start of each entry's path.
func (f *Folder) TrimPaths(folder string) {
	for i := range f.Entries {
		f.Entries[i].Path = strings.TrimPrefix(f.Entries[i].Path, folder)
	}
}

// PrefixPaths puts an open archive's paths under the folder named after it: a.in in
// week1.zip becomes week1/a.in.
func (f *Folder) PrefixPaths(archive Entry) {
	folder := layout.ArchiveFolder(archive.Path)
	name := folder[len(layout.Parent(folder)):]
	if f.IsAllIn(name) { // week1.zip was made from the folder week1
		f.TrimPaths(name)
	}
	for i := range f.Entries {
		f.Entries[i].Path = folder + f.Entries[i].Path
		f.Entries[i].GuessedEncoding = cmp.Or(f.Entries[i].GuessedEncoding, archive.GuessedEncoding)
	}
}

// FollowLink returns the entries of a linked folder, with paths that go through the link.
func (f *Folder) FollowLink(ctx context.Context, link Entry, budget *Budget) ([]Entry, error) {
	budget.folderLinks--
	if budget.folderLinks < 0 || link.hops == maxLinkHops || link.Link.IsCycle {
		return nil, errLinkLoop
	}
	var entries []Entry
	if f.archive == nil {
		target, err := f.tree.List(ctx, link.Ref.Key+"/")
		if err != nil {
			return nil, err
		}
		entries = target.Entries
	} else {
		entries = f.membersIn(link.target)
		budget.members -= len(entries)
		if budget.members < 0 {
			return nil, errTooManyMembers
		}
	}
	for i := range entries {
		entries[i].Path = link.Path + "/" + entries[i].Path
		entries[i].hops = link.hops + 1
	}
	return append(entries, Entry{Path: link.Path + "/", Ref: link.Ref}), nil
}

// membersIn returns the members in a folder of the archive, with paths from there.
func (f *Folder) membersIn(folder string) (entries []Entry) {
	if f.archive.ref.Member != "" {
		folder = f.archive.ref.Member + "/" + folder
	}
	if f.byName == nil {
		f.byName = slices.SortedFunc(slices.Values(f.Entries), func(a, b Entry) int { return cmp.Compare(a.Ref.Member, b.Ref.Member) })
	}
	first, _ := slices.BinarySearchFunc(f.byName, folder, func(e Entry, name string) int { return cmp.Compare(e.Ref.Member, name) })
	for _, e := range f.byName[first:] {
		path, inside := strings.CutPrefix(e.Ref.Member, folder)
		if !inside {
			break
		}
		e.Path = path
		entries = append(entries, e)
	}
	return entries
}

// Read returns the start of one of the folder's files, up to limit bytes.
func (f *Folder) Read(ctx context.Context, e Entry, limit int64) ([]byte, error) {
	if e.Err != nil {
		return nil, e.Err
	}
	if f.archive != nil {
		return f.archive.read(f.archive.indexOf(e.Ref), limit)
	}
	object, err := f.tree.Store.Get(ctx, e.Ref.Key)
	if err != nil {
		return nil, err
	}
	defer object.Close()
	return io.ReadAll(io.LimitReader(object.Body, limit))
}
