package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
)

// An inputList is the work that the files in inputs/ give rise to.
type inputList struct {
	prefix    string
	hasRoster bool
	tasks     []*task // of every input, by path
	updates   []update
	notes     []gradebook.Note
}

func newInputList(listing inputs.Listing, prefix string, hasRoster bool) *inputList {
	slices.SortStableFunc(listing.Inputs, func(a, b tree.Entry) int { return cmp.Compare(a.Path, b.Path) })
	l := &inputList{prefix: prefix, hasRoster: hasRoster}
	l.addUpdates(listing.Inputs)
	l.addTasks(listing.Inputs)
	l.addOfficial(listing.Official)
	l.notePersonalWithoutRoster()
	return l
}

// columnPaths returns the distinct paths that the inputs have in a course with a roster.
func columnPaths(listing inputs.Listing) []string {
	paths := map[string]bool{}
	for _, e := range listing.Inputs {
		_, path, _ := layout.CutPersonal(e.Path)
		paths[path] = true
	}
	return slices.Sorted(maps.Keys(paths))
}

// findInputs opens each archive of inputs, to list what is in it. In a bucket that only takes
// uploads, with no class and no official answers, one that is answered is listed unopened.
func (w *run) findInputs(ctx context.Context, hasClass bool) (inputs.Listing, error) {
	if w.Inputs.IsArchive {
		return inputs.ListArchive(ctx, w.tree, layout.Inputs+w.Inputs.Name, layout.ArchiveFolder(w.Inputs.Name), layout.Inputs)
	}
	folder, err := w.tree.List(ctx, layout.Inputs)
	if err != nil {
		return inputs.Listing{}, err
	}
	var unopened []tree.Entry
	if !hasClass && inputs.Classify(folder.Entries).Official == nil {
		folder.Entries = slices.DeleteFunc(folder.Entries, func(e tree.Entry) bool {
			isAnswered := e.IsArchive() && w.snapshot.isAnswered(e.Ref.Key)
			if isAnswered {
				unopened = append(unopened, e)
			}
			return isAnswered
		})
	}
	found, err := inputs.List(ctx, folder)
	found.Inputs = append(found.Inputs, unopened...)
	return found, err
}

// isWanted reports whether a file's column is under the run's prefix.
func (l *inputList) isWanted(path string) bool {
	if l.hasRoster {
		_, path, _ = layout.CutPersonal(path)
	}
	return strings.HasPrefix(path, l.prefix)
}

func (l *inputList) warn(e tree.Entry, message string) {
	if l.isWanted(e.Path) {
		l.notes = append(l.notes, gradebook.Note{Kind: gradebook.Warning, Path: e.Ref.String(), Message: message})
	}
}

// notePersonalWithoutRoster notes personal inputs that no roster ties to their students.
func (l *inputList) notePersonalWithoutRoster() {
	for _, t := range l.tasks {
		_, path, isPersonal := layout.CutPersonal(t.Path)
		if isPersonal && !l.hasRoster && (l.isWanted(t.Path) || l.isWanted(path)) {
			l.notes = append(l.notes, gradebook.Note{Kind: gradebook.Class, Path: layout.Inputs + layout.PersonalRoot,
				Message: "personal inputs need the roster; add " + layout.Roster + ", or pass --roster"})
			return
		}
	}
}

// addUpdates lists each object that holds a wanted input.
func (l *inputList) addUpdates(inputs []tree.Entry) {
	wanted := map[string]bool{}
	var keys []string
	for _, e := range inputs {
		_, known := wanted[e.Ref.Key]
		if !known {
			keys = append(keys, e.Ref.Key)
		}
		canBeRead := e.Err == nil || errors.As(e.Err, new(tree.InputError)) && e.Link == nil
		wanted[e.Ref.Key] = wanted[e.Ref.Key] || canBeRead && l.isWanted(e.Path)
	}
	conflicts := layout.Conflicts(keys)
	for i, key := range keys {
		if wanted[key] {
			l.updates = append(l.updates, update{key: key, hasConflict: conflicts[i] != nil})
		}
	}
}

func (l *inputList) addTasks(entries []tree.Entry) {
	conflicts := layout.Conflicts(inputs.Paths(entries))
	for i, e := range entries {
		t := &task{ref: e.Ref, owner: everyone}
		t.Path = e.Path
		t.File = e.Ref.String()
		group := conflicts[i]
		switch {
		case errors.Is(e.Err, inputs.ErrEmptyArchive):
			l.warn(e, e.Err.Error())
			continue
		case i > 0 && e.Path == entries[i-1].Path: // one column serves both
			continue
		case group != nil && group[0] == i:
			t.setVerdict(gradebook.JE, layout.ConflictMessage(entries[group[1]].Ref.String()))
		case group != nil:
			t.setVerdict(gradebook.JE, layout.ConflictMessage(entries[group[0]].Ref.String()))
		default:
			t.setError(e.Err, "")
		}
		l.tasks = append(l.tasks, t)
	}
}

func (l *inputList) addOfficial(official []tree.Entry) {
	byStem := map[string][]*task{}
	for i := range l.tasks {
		stem, _ := layout.CutInputExt(l.tasks[i].Path)
		if !layout.IsArchive(l.tasks[i].Path) {
			byStem[stem] = append(byStem[stem], l.tasks[i])
		}
	}
	for _, e := range official {
		stems := layout.StemsAnsweredBy(e.Path)
		found := slices.IndexFunc(stems, func(stem string) bool { return byStem[stem] != nil })
		if found < 0 {
			l.warn(e, "these official answers belong to no input")
			continue
		}
		for _, t := range byStem[stems[found]] {
			t.setError(e.Err, officialErrorPrefix(e.Ref))
			t.official = append(t.official, e.Ref)
		}
	}
}

func officialErrorPrefix(file tree.Ref) string {
	return fmt.Sprintf("the official answers in %q cannot be read: ", file)
}
