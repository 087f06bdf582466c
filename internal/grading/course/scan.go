package course

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
)

// A scanner walks submissions/ and sorts its files onto sheets. It holds an
// archive's listing only while it is inside, so one student's many files cost
// the others nothing.
type scanner struct {
	Query
	tree  *tree.Tree
	index *index

	mu        sync.Mutex
	sheets    map[sheetKey]*sheet
	loose     strays            // in no student's folder
	anyFiles  bool              // whether anything at all was handed in
	guessedIn map[string]string // the encoding that was guessed, by archive
	notes     []gradebook.Note

	isOtherWorksheet bool // the roster is Moodle's, for another assignment than the downloads
}

// A level says how to take the entries of one listing.
type level struct {
	classes       []string
	crowded       []string // those of classes that are known to hold several folders
	mayAddClasses bool     // the listing shows all of a folder that may wrap a class
	isRootArchive bool
	// budgetOf gives an owner's limits within an archive. It is nil in a store's
	// folder, where each object has its own.
	budgetOf func(owner string) *tree.Budget
}

func (l level) budget(owner string) *tree.Budget {
	if l.budgetOf == nil {
		return tree.NewBudget()
	}
	return l.budgetOf(owner)
}

func budgetPerOwner() func(owner string) *tree.Budget {
	budgets := map[string]*tree.Budget{}
	return func(owner string) *tree.Budget {
		if budgets[owner] == nil {
			budgets[owner] = tree.NewBudget()
		}
		return budgets[owner]
	}
}

func (s *scanner) note(n gradebook.Note) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notes = append(s.notes, n)
}

func (s *scanner) scanRootArchive(ctx context.Context) error {
	outside := s.tree.SingleFile(layout.Submissions + s.Root.Name)
	err := outside.OpenArchive(ctx, outside.Entries[0], tree.ClassBudget(), func(inside *tree.Folder) error {
		return s.scan(ctx, inside, inside.Entries, level{classes: []string{""}, mayAddClasses: true, isRootArchive: true, budgetOf: budgetPerOwner()})
	})
	if err != nil {
		return fmt.Errorf("%s: %w", layout.Printable(s.Root.Name), err)
	}
	return nil
}

// scan takes some entries of a folder, with paths from the top of submissions/.
func (s *scanner) scan(ctx context.Context, f *tree.Folder, entries []tree.Entry, l level) error {
	if l.mayAddClasses {
		l = s.findClasses(entries, l)
	}
	downloads, err := s.recognise(ctx, f, entries, l.classes)
	if err != nil {
		return err
	}
	take := func(ctx context.Context, e tree.Entry) error {
		if d, name := findUpload(downloads, e.Path); d != nil && !e.Unsafe {
			return s.takeUpload(ctx, f, e, l, d, name)
		}
		return s.takePlain(ctx, f, e, l)
	}
	var objects []tree.Entry // that must be fetched, which is done side by side
	for _, e := range entries {
		if l.budgetOf == nil && layout.IsArchive(e.Path) {
			objects = append(objects, e)
		} else if err := take(ctx, e); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.tree.Workers)
	for _, e := range objects {
		group.Go(func() error { return take(ctx, e) })
	}
	return group.Wait()
}

// takeUpload takes an entry that is, or lies in, the upload of that name.
func (s *scanner) takeUpload(ctx context.Context, f *tree.Folder, e tree.Entry, l level, d *download, name string) error {
	u := d.uploads[name]
	var sheets []*sheet
	for _, who := range u.people {
		sheets = append(sheets, s.sheetOf(d.folder, who, d))
	}
	// From here on the entry has the path that its student gave it.
	home := d.folder + name + "/"
	below, inFolder := strings.CutPrefix(e.Path, home)
	owner := tree.WalkOptions{Budget: l.budget(u.people[0].label), Home: home}
	switch {
	case !inFolder && e.Link != nil && !d.isStaffs: // a student may have named it so
		owner.Home = d.folder
	case !inFolder && e.Link != nil && e.Link.ToFolder: // staff's, as the platform makes none
		return s.follow(ctx, f, e, l, owner.Budget)
	case !inFolder:
		e.Path = home + u.file
		e.Link = nil
	case u.file != "":
		owner.Home = home + u.file + "/"
		e.Path = owner.Home + below
	}
	return f.Walk(ctx, e, owner, func(file tree.Entry) {
		path := cmp.Or(strings.TrimPrefix(file.Path, home), "/")
		for _, sheet := range sheets {
			s.add(sheet, file, path, u)
		}
	})
}

// takePlain takes an entry that no platform has claimed.
func (s *scanner) takePlain(ctx context.Context, f *tree.Folder, e tree.Entry, l level) error {
	class := classOf(l.classes, e.Path)
	name, isItself, isOwned := splitOwner(e, class)
	if !isOwned {
		s.addLoose(e)
		return nil
	}
	home := class + name + "/"
	add := func(file tree.Entry) {
		path, inHome := strings.CutPrefix(file.Path, home)
		if !inHome {
			path = layout.Base(file.Path)
		}
		s.add(s.sheetOf(class, person{label: name}, nil), file, path, upload{})
	}
	switch {
	case isItself && e.Link != nil && e.Link.ToFolder: // only staff can put a link here
		return s.follow(ctx, f, e, l, l.budget(name))
	case e.IsArchive() && (isItself || e.Link == nil):
		e.Link = nil
		e.Err = s.enter(ctx, f, e, l, name, isItself)
		if !tree.IsPermanent(e.Err) {
			return e.Err
		}
		add(e)
		if isItself && tree.IsInputError(e.Err) {
			s.noteUnopened(class, name, e)
		}
		return nil
	}
	owner := tree.WalkOptions{Home: home}
	if e.Link != nil {
		owner.Budget = l.budget(name)
	}
	return f.Walk(ctx, e, owner, add)
}

// enter scans an archive, which may be a student's or hold a whole download.
func (s *scanner) enter(ctx context.Context, f *tree.Folder, e tree.Entry, l level, owner string, isInClass bool) error {
	inner := level{classes: l.classes, crowded: l.crowded, mayAddClasses: isInClass, budgetOf: budgetPerOwner()}
	budget := tree.ClassBudget()
	if l.budgetOf != nil { // whatever an inner archive claims to hold, its owner pays
		budget = l.budgetOf(owner)
		inner.budgetOf = func(string) *tree.Budget { return budget }
	}
	return f.OpenArchive(ctx, e, budget, func(inside *tree.Folder) error {
		inside.PrefixPaths(e)
		marker := tree.Entry{Path: layout.ArchiveFolder(e.Path), Ref: e.Ref} // even an empty archive makes a student
		return s.scan(ctx, inside, append(inside.Entries, marker), inner)
	})
}

// follow scans what is behind a link of staff's.
func (s *scanner) follow(ctx context.Context, f *tree.Folder, link tree.Entry, l level, budget *tree.Budget) error {
	behind, err := f.FollowLink(ctx, link, budget)
	if tree.IsPermanent(err) {
		link.Err = err
		s.addLoose(link)
		return nil
	}
	if err != nil {
		return err
	}
	return s.scan(ctx, f, behind, level{classes: l.classes, crowded: l.crowded, mayAddClasses: true, budgetOf: l.budgetOf})
}

func (s *scanner) noteUnopened(class, name string, archive tree.Entry) {
	sheet := s.sheetOf(class, person{label: name}, nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	sheet.unopened = archive.Ref.String()
}

func (s *scanner) addLoose(e tree.Entry) {
	if tree.IsInaccessible(e.Err) {
		s.note(gradebook.Note{Kind: gradebook.Incomplete, Path: e.Ref.String(), Message: e.Err.Error()})
	}
	if layout.IsFolder(e.Path) || tree.IsInaccessible(e.Err) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.anyFiles = true
	switch {
	case e.Err != nil:
		s.loose.add(Stray{Kind: gradebook.Unreadable, File: e.Ref.String(), Message: e.Err.Error()})
	case !isNeverAnswers(e.Path):
		s.loose.add(Stray{Kind: gradebook.Unmatched, File: e.Ref.String(), Message: "the file is in no student's folder"})
	}
}
