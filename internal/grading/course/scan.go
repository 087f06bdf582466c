package course

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// A scanner walks submissions/ and sorts its files into submissions. It holds an
// archive's listing only while it is inside, so one student's many files cost the
// others nothing.
type scanner struct {
	Query
	*Listing
	index       *index
	rosters     *rosters
	assignments []string // of all the inputs

	mu               sync.Mutex
	submissions      map[submissionKey]*submission
	loose            *submission       // the files that are in no student's folder
	guessedEncodings map[string]string // by archive
	missingInputs    map[string]string // for each folder that inputs/ lacks, some work that is for it
	hasWork          map[string]bool   // by assignment
	inaccessible     []string          // as for [Class]
	notes            []gradebook.Note
}

type submissionKey struct {
	folder   string
	label    string
	download *download
}

func newScanner(l *Listing, q Query) *scanner {
	s := &scanner{
		Query:            q,
		Listing:          l,
		rosters:          newRosters(q.Roster, l.exports),
		index:            newIndex(q),
		submissions:      map[submissionKey]*submission{},
		loose:            &submission{},
		guessedEncodings: map[string]string{},
		hasWork:          map[string]bool{},
		missingInputs:    map[string]string{},
	}
	for _, path := range q.Inputs {
		s.assignments = append(s.assignments, layout.TopFolder(path))
	}
	s.assignments = sortedSet(s.assignments)
	names := slices.Clone(q.Inputs)
	for _, member := range s.rosters.members.List {
		names = append(names, member.Name)
	}
	l.tree.ExpectedNames = strings.Join(names, "")
	return s
}

// scopeOf returns the scope of a download or a class's folder in submissions/.
func (s *scanner) scopeOf(folder string) scope {
	if s.Root.IsArchive {
		return s.index.scopeOf(layout.ArchiveFolder(s.Root.Name) + folder)
	}
	return s.index.scopeOf(layout.AsFolder(s.Root.Name) + folder)
}

func (s *scanner) note(n gradebook.Note) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notes = append(s.notes, n)
}

// submissionOf returns the submission that e belongs to, which has that name in folder.
func (s *scanner) submissionOf(e tree.Entry, folder, name string, claim lms.Claim, d *download) *submission {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := submissionKey{folder: folder, label: claim.Label, download: d}
	sub := s.submissions[key]
	if sub != nil {
		return sub
	}
	sub = &submission{Claim: claim, folder: folder, name: name, download: d, storedAt: storedAt(folder+name, e), folderStoredAt: storedAt(folder, e)}
	if d != nil {
		sub.scope = d.scope
	} else {
		sub.scope = s.scopeOf(folder)
	}
	s.submissions[key] = sub
	return sub
}

// sortedSubmissions returns what was scanned, in an order that no race decides.
func (s *scanner) sortedSubmissions() []*submission {
	downloadID := func(sub *submission) string {
		if sub.download == nil {
			return ""
		}
		return sub.download.id
	}
	submissions := slices.SortedFunc(maps.Values(s.submissions), func(a, b *submission) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.folder, b.folder), cmp.Compare(downloadID(a), downloadID(b)))
	})
	for _, sub := range submissions {
		sub.answers = prune(sub.answers)
		slices.SortFunc(sub.strays, func(a, b stray) int { return cmp.Compare(a.Note.Path, b.Note.Path) })
	}
	return submissions
}

// A level says how to take the entries of one listing.
type level struct {
	classes       []string // see classes.go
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

func (s *scanner) scanRoot(ctx context.Context) error {
	top := level{classes: []string{""}, mayAddClasses: true}
	if !s.Root.IsArchive {
		return s.scan(ctx, s.folder, s.folder.Entries, top)
	}
	top.isRootArchive = true
	top.budgetOf = budgetPerOwner()
	outside := s.tree.SingleFile(layout.Submissions + s.Root.Name)
	err := outside.OpenArchive(ctx, outside.Entries[0], tree.ClassBudget(), func(inside *tree.Folder) error {
		return s.scan(ctx, inside, inside.Entries, top)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", layout.Printable(s.Root.Name), err)
	}
	return nil
}

// scan takes some entries of a listing, whose paths start at the top of submissions/.
func (s *scanner) scan(ctx context.Context, f *tree.Folder, entries []tree.Entry, l level) error {
	if l.mayAddClasses {
		l = s.findClasses(entries, l)
	}
	uploads, err := s.findUploads(ctx, f, entries, l.classes)
	if err != nil {
		return err
	}
	scanEntry := func(ctx context.Context, e tree.Entry) error {
		u := uploadOf(uploads, e.Path)
		if u != nil && !e.Unsafe {
			return s.scanUpload(ctx, f, e, l, u)
		}
		return s.scanPlain(ctx, f, e, l)
	}
	var archives []tree.Entry // objects of the store, which are fetched concurrently
	for _, e := range entries {
		if l.budgetOf == nil && layout.IsArchive(e.Path) {
			archives = append(archives, e)
			continue
		}
		err := scanEntry(ctx, e)
		if err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.tree.Workers)
	for _, e := range archives {
		group.Go(func() error { return scanEntry(ctx, e) })
	}
	return group.Wait()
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
	class := classOf(l.classes, e.Path)
	name, isItself, isOwned := splitOwner(e, class)
	if !isOwned {
		s.addLoose(e)
		return nil
	}
	home := class + name + "/"
	owner := func() *submission { return s.submissionOf(e, class, name, lms.Claim{Label: name}, nil) }
	add := func(file tree.Entry) {
		path, inHome := strings.CutPrefix(file.Path, home)
		if !inHome {
			path = layout.Base(file.Path)
		}
		s.add(owner(), file, path, lms.Upload{})
	}
	switch {
	case isItself && e.Link != nil && e.Link.ToFolder: // only staff can put a link here
		return s.scanLink(ctx, f, e, l, l.budget(name))
	case e.IsArchive() && (isItself || e.Link == nil):
		e.Link = nil
		e.Err = s.scanArchive(ctx, f, e, l, name, isItself)
		if !tree.IsPermanent(e.Err) {
			return e.Err
		}
		add(e)
		if isItself && tree.IsInputError(e.Err) {
			sub := owner()
			s.mu.Lock()
			defer s.mu.Unlock()
			sub.brokenArchive = e.Ref.String()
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
func (s *scanner) scanArchive(ctx context.Context, f *tree.Folder, e tree.Entry, l level, owner string, isInClass bool) error {
	inner := level{classes: l.classes, crowded: l.crowded, mayAddClasses: isInClass, budgetOf: budgetPerOwner()}
	budget := tree.ClassBudget()
	if l.budgetOf != nil { // whatever an inner archive claims to hold, it counts against its owner
		budget = l.budgetOf(owner)
		inner.budgetOf = func(string) *tree.Budget { return budget }
	}
	return f.OpenArchive(ctx, e, budget, func(inside *tree.Folder) error {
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
		s.addLoose(link)
		return nil
	}
	if err != nil {
		return err
	}
	return s.scan(ctx, f, behind, level{classes: l.classes, crowded: l.crowded, mayAddClasses: true, budgetOf: l.budgetOf})
}

// addLoose takes a file that is in no student's folder.
func (s *scanner) addLoose(e tree.Entry) { s.add(s.loose, e, e.Path, lms.Upload{}) }
