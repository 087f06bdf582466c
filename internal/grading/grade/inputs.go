package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
)

// A task is one input to find the answers to.
type task struct {
	gradebook.Input
	ref      tree.Ref
	official []tree.Ref
	column   *column
	// mayHaveAnother says that the owner of this personal input may have been handed another.
	mayHaveAnother bool
	isUnread       bool // nothing needs its answers, and outputs/ has them

	key    *answers.Key // nil until it is solved
	wrong  map[int]bool // the cases that someone first got wrong
	misses map[int]int  // how many got each case wrong
}

func (t *task) setVerdict(verdict gradebook.Verdict, problem string) {
	t.Verdict = verdict
	t.Problem = problem
}

// setError records why the input or its official answers cannot be read. It ignores nil.
func (t *task) setError(err error, prefix string) {
	switch {
	case tree.IsInaccessible(err):
		t.setVerdict(gradebook.Ungraded, prefix+err.Error())
	case err != nil && t.Verdict != gradebook.Ungraded:
		t.setVerdict(gradebook.JE, prefix+err.Error())
	}
}

// findInputs opens each archive of inputs, to list what is in it. In a bucket that only takes
// uploads, with no class and no official answers, one that is answered is listed unopened.
func (w *run) findInputs(ctx context.Context) (inputs.Listing, error) {
	if w.Inputs.IsArchive {
		return inputs.ListArchive(ctx, w.tree, layout.Inputs+w.Inputs.Name, layout.ArchiveFolder(w.Inputs.Name), layout.Inputs)
	}
	folder, err := w.tree.List(ctx, layout.Inputs)
	if err != nil {
		return inputs.Listing{}, err
	}
	var unopened []tree.Entry
	if w.roster == nil && len(w.snapshot.submissions) == 0 && inputs.Classify(folder.Entries).Official == nil {
		isAnswered := func(e tree.Entry) bool { return e.IsArchive() && w.snapshot.isAnswered(e.Ref.Key) }
		unopened = slices.DeleteFunc(slices.Clone(folder.Entries), func(e tree.Entry) bool { return !isAnswered(e) })
		folder.Entries = slices.DeleteFunc(folder.Entries, isAnswered)
	}
	found, err := inputs.List(ctx, folder)
	found.Inputs = append(found.Inputs, unopened...)
	return found, err
}

// isWanted reports whether a file's column is under the run's prefix.
func (w *run) isWanted(path string) bool {
	_, path, _ = layout.CutPersonal(path)
	return layout.MayBeUnder(path, w.report.Prefix)
}

func (w *run) warnOf(e tree.Entry, message string) {
	if w.isWanted(e.Path) {
		w.note(gradebook.Note{Kind: gradebook.Warning, Path: e.Ref.String(), Message: message})
	}
}

// makeTasks returns one for every input, whether or not it is in the run.
func (w *run) makeTasks(listing inputs.Listing) (tasks []*task) {
	entries := listing.Inputs
	slices.SortStableFunc(entries, func(a, b tree.Entry) int { return cmp.Compare(a.Path, b.Path) })
	conflicts := layout.Conflicts(inputs.Paths(entries))
	byStem := map[string][]*task{}
	for i, e := range entries {
		t := &task{ref: e.Ref, Input: gradebook.Input{Path: e.Path, FileVersion: gradebook.FileVersion{File: e.Ref.String()}}}
		switch other, hasConflict := conflicts[i]; {
		case errors.Is(e.Err, inputs.ErrEmptyArchive):
			w.warnOf(e, e.Err.Error())
			continue
		case i > 0 && e.Path == entries[i-1].Path: // one column serves both
			continue
		case hasConflict:
			t.setVerdict(gradebook.JE, layout.ConflictMessage(entries[other].Ref.String()))
		case !errors.As(e.Err, new(store.ObjectError)): // which matters only if there is work for it
			t.setError(e.Err, "")
		}
		tasks = append(tasks, t)
		if stem, _ := layout.CutInputExt(e.Path); !layout.IsArchive(e.Path) && listing.Official != nil {
			byStem[stem] = append(byStem[stem], t)
		}
	}
	for _, e := range listing.Official {
		stems := layout.StemsAnsweredBy(e.Path)
		found := slices.IndexFunc(stems, func(stem string) bool { return byStem[stem] != nil })
		if found < 0 {
			w.warnOf(e, "these official answers belong to no input; rename them after one, or remove them")
			continue
		}
		for _, t := range byStem[stems[found]] {
			t.setError(e.Err, officialErrorPrefix(e.Ref))
			t.official = append(t.official, e.Ref)
		}
	}
	return tasks
}

func officialErrorPrefix(file tree.Ref) string {
	return fmt.Sprintf("the official answers in %q cannot be read: ", file)
}
