package course

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/parallel"
)

// A scanner walks submissions/ and sorts its files into submissions. It holds an
// archive's listing only while it is inside, so one student's many files cost the
// others nothing.
type scanner struct {
	Query
	Class
	*assignments
	tree    *tree.Tree
	index   func() *index // a bucket that only takes uploads needs none
	rosters *rosters
	wrapper string // a class folder of any name; see wrapperOf

	mu          sync.Mutex
	submissions map[submissionKey]*submission
	loose       map[*Assignment][]File // in no student's folder
	wraps       map[string]bool        // each folder that a download is in
	noted       map[gradebook.Note]bool
}

type submissionKey struct{ folder, label, download string }

func newScanner(t *tree.Tree, q Query) (s *scanner, err error) {
	s = &scanner{Query: q, tree: t, submissions: map[submissionKey]*submission{}, loose: map[*Assignment][]File{}, wraps: map[string]bool{}, noted: map[gradebook.Note]bool{}}
	s.index = sync.OnceValue(func() *index { return newIndex(q.Inputs) })
	if s.assignments, err = newAssignments(q.Inputs, q.Settings); err != nil {
		return nil, err
	}
	for _, a := range s.all {
		a.isInRun = slices.ContainsFunc(a.Inputs, func(input int) bool { return layout.MayBeUnder(q.Inputs[input], q.Prefix) })
		if a.isInRun {
			s.Assignments = append(s.Assignments, a)
		}
	}
	switch titled := s.named(q.Title); {
	case isKnown(titled) && !slices.Equal(s.Assignments, []*Assignment{titled}):
		s.TitleProblem = fmt.Sprintf("the title %q is that of %s, but the run grades other inputs; use the prefix %s, or another title", q.Title, layout.Inputs+titled.Folder, titled.Folder)
	case len(s.Assignments) == 1 && q.Title != "":
		s.Assignments[0].Column = q.Title
		s.addTitle(q.Title, s.Assignments[0])
	}
	return s, nil
}

// scopeOf returns the assignment that the names on the path to a download or a class give.
func (s *scanner) scopeOf(folder string) *Assignment {
	scope := s.namedByStaff(strings.TrimSuffix(layout.ArchiveFolder(s.Root.Name), "/"))
	if !isKnown(scope) { // what is given to --submissions may have any name
		scope = nil
	} else if len(s.Assignments) == 1 {
		scope = s.Assignments[0]
	}
	for _, name := range steps(folder) {
		scope = both(scope, s.namedByStaff(name))
	}
	return scope
}

// note adds a note, once. While the scan runs, the caller holds s.mu.
func (s *scanner) note(kind gradebook.Kind, path, message string) {
	if n := (gradebook.Note{Kind: kind, Path: path, Message: message}); !s.noted[n] {
		s.noted[n] = true
		s.Notes = append(s.Notes, n)
	}
}

// noteUnplaced lists work that is no assignment's, with the move to make.
func (s *scanner) noteUnplaced(storedAt string, scope *Assignment) {
	if len(s.Assignments) == 0 {
		return
	}
	why := "its name is not that of a folder of inputs; rename it after the one that it answers, move it into " + layout.Submissions + "FOLDER/, or remove it"
	switch scope {
	case noInputsYet:
		why = "its assignment has no inputs; add their folder to " + layout.Inputs + ", or rename this after the inputs that it is for"
	case twoAssignments:
		why = "its names are those of two assignments; rename it, or move it"
		for _, a := range s.Assignments {
			a.HasUnclaimed = true
		}
	}
	s.note(gradebook.Warning, storedAt, "it was not graded, since "+why)
}

// A level says how to take the entries of one listing.
type level struct {
	isAllGiven bool // the listing is all that was given to --submissions
	// budgets has each owner's limits within an archive. It is nil in a store's folder, where
	// each object has its own.
	budgets map[string]*tree.Budget
	shared  *tree.Budget // in an inner archive: whatever that claims to hold, it counts against its owner
}

func (l level) budget(owner string) *tree.Budget {
	budget := cmp.Or(l.shared, l.budgets[owner], tree.NewBudget())
	if l.budgets != nil {
		l.budgets[owner] = budget
	}
	return budget
}

func (s *scanner) scanRoot(ctx context.Context) error {
	top, err := s.tree.List(ctx, layout.Submissions)
	if err != nil {
		return err
	}
	if err := s.readExports(ctx, top.Entries); err != nil {
		return err
	}
	s.rosters = newRosters(s.Roster, s.all)
	s.Members = &s.rosters.members
	names := slices.Clone(s.Inputs)
	for _, member := range s.Members.List {
		names = append(names, member.Name)
	}
	s.tree.ExpectedNames = strings.Join(names, "")
	if !s.Root.IsArchive {
		return s.scan(ctx, top, slices.DeleteFunc(top.Entries, isExport), level{isAllGiven: s.Root.Name != ""})
	}
	top = s.tree.SingleFile(layout.Submissions + s.Root.Name)
	err = top.OpenArchive(ctx, top.Entries[0], tree.ClassBudget(), func(inside *tree.Folder) error {
		s.wrapper = s.wrapperOf(inside.Entries)
		return s.scan(ctx, inside, inside.Entries, level{isAllGiven: true, budgets: map[string]*tree.Budget{}})
	})
	if err != nil {
		return fmt.Errorf("%s: %w", layout.Printable(s.Root.Name), err)
	}
	return nil
}

// scan takes some entries of a listing, whose paths start at the top of submissions/.
func (s *scanner) scan(ctx context.Context, f *tree.Folder, entries []tree.Entry, l level) error {
	uploads, err := s.findUploads(ctx, f, entries, l)
	if err != nil {
		return err
	}
	l.isAllGiven = l.isAllGiven && len(entries) == 1 // for an archive among them
	scanEntry := func(ctx context.Context, e tree.Entry) error {
		u := uploadOf(uploads, e.Path)
		switch {
		case u == nil && len(uploads) > 0 && lms.IsPlatformsFile(layout.Base(e.Path)):
			return nil
		case u == nil || e.Unsafe:
			return s.scanPlain(ctx, f, e, l)
		}
		return s.scanUpload(ctx, f, e, l, u)
	}
	var archives []tree.Entry // objects of the store, which are fetched concurrently
	for _, e := range entries {
		if l.budgets == nil && layout.IsArchive(e.Path) {
			archives = append(archives, e)
		} else if err := scanEntry(ctx, e); err != nil {
			return err
		}
	}
	return parallel.ForEach(ctx, s.tree.Workers, archives, func(ctx context.Context, _ int, e tree.Entry) error { return scanEntry(ctx, e) })
}

// scanUpload takes an entry that is an upload, or is in one.
func (s *scanner) scanUpload(ctx context.Context, f *tree.Folder, e tree.Entry, l level, u *upload) error {
	// From here on the entry has the path that its student gave it.
	home := u.folder + u.name + "/"
	below, inFolder := strings.CutPrefix(e.Path, home)
	options := tree.WalkOptions{Budget: l.budget(u.Claims[0].Label), Home: home}
	switch {
	case !inFolder && e.Link != nil && !u.isStaffs: // a student may have named it so
		options.Home = u.folder
	case !inFolder && e.Link != nil && e.Link.ToFolder: // staff's, as the platform makes none
		return s.scanLink(ctx, f, e, l, options.Budget)
	case !inFolder:
		e.Path = home + u.File
		e.Link = nil
	case u.File != "":
		options.Home = home + u.File + "/"
		e.Path = options.Home + below
	}
	return f.Walk(ctx, e, options, func(file tree.Entry) {
		for _, sub := range u.submissions {
			s.add(sub, file, cmp.Or(strings.TrimPrefix(file.Path, home), "/"), u.Upload)
		}
	})
}

// scanPlain takes an entry that is in no download.
func (s *scanner) scanPlain(ctx context.Context, f *tree.Folder, e tree.Entry, l level) error {
	class := s.classOf(e.Path)
	name, isItself, isOwned := splitOwner(e, class)
	if !isOwned {
		s.addLoose(e, class)
		return nil
	}
	home := class + name + "/"
	add := func(file tree.Entry) {
		path, inHome := strings.CutPrefix(file.Path, home)
		if !inHome {
			path = layout.Base(file.Path)
		}
		s.add(s.submissionOf(e, class, name, lms.Claim{Label: name}, origin{}), file, path, lms.Upload{})
	}
	switch {
	case isItself && e.Link != nil && e.Link.ToFolder: // only staff can put a link here
		return s.scanLink(ctx, f, e, l, l.budget(name))
	case e.IsArchive() && (isItself || e.Link == nil):
		e.Link = nil
		e.Err = s.scanArchive(ctx, f, e, l, name)
		if !tree.IsPermanent(e.Err) {
			return e.Err
		}
		if isItself && s.isNamedAsClass(name) {
			s.addLoose(e, home)
		} else {
			add(e)
		}
		return nil
	}
	options := tree.WalkOptions{Home: home}
	if e.Link != nil {
		options.Budget = l.budget(name)
	}
	return f.Walk(ctx, e, options, add)
}

// scanArchive takes an archive, which may be a student's or hold a whole download.
func (s *scanner) scanArchive(ctx context.Context, f *tree.Folder, e tree.Entry, l level, owner string) error {
	inner := level{isAllGiven: l.isAllGiven, budgets: map[string]*tree.Budget{}}
	if l.budgets != nil {
		inner.shared = l.budget(owner)
	}
	return f.OpenArchive(ctx, e, cmp.Or(inner.shared, tree.ClassBudget()), func(inside *tree.Folder) error {
		inside.PrefixPaths(e)
		marker := tree.Entry{Path: layout.ArchiveFolder(e.Path), Ref: e.Ref} // even an empty archive makes a student
		return s.scan(ctx, inside, append(inside.Entries, marker), inner)
	})
}

// scanLink takes what is behind a link that staff made.
func (s *scanner) scanLink(ctx context.Context, f *tree.Folder, link tree.Entry, l level, budget *tree.Budget) error {
	behind, err := f.FollowLink(ctx, link, budget)
	if tree.IsPermanent(err) {
		link.Err = err
		s.addLoose(link, link.Path+"/")
		return nil
	}
	if err != nil {
		return err
	}
	return s.scan(ctx, f, behind, level{budgets: l.budgets, shared: l.shared})
}
