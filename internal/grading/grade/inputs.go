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
	tasks     []Task // of every input, by path
	updates   []Update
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

func (g *Grader) findInputs(ctx context.Context, t *tree.Tree) (inputs.Listing, error) {
	if g.Inputs.IsArchive {
		return inputs.ListArchive(ctx, t, layout.Inputs+g.Inputs.Name, layout.ArchiveFolder(g.Inputs.Name), layout.Inputs)
	}
	folder, err := t.List(ctx, layout.Inputs)
	if err != nil {
		return inputs.Listing{}, err
	}
	return inputs.List(ctx, folder)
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
	for _, task := range l.tasks {
		_, path, isPersonal := layout.CutPersonal(task.Path)
		if isPersonal && !l.hasRoster && (l.isWanted(task.Path) || l.isWanted(path)) {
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
			l.updates = append(l.updates, Update{Key: key, HasConflict: conflicts[i] != nil})
		}
	}
}

func (l *inputList) addTasks(entries []tree.Entry) {
	conflicts := layout.Conflicts(inputs.Paths(entries))
	for i, e := range entries {
		task := Task{Path: e.Path, Input: e.Ref}
		group := conflicts[i]
		switch {
		case errors.Is(e.Err, inputs.ErrEmptyArchive):
			l.warn(e, e.Err.Error())
			continue
		case i > 0 && e.Path == entries[i-1].Path: // one column serves both
			continue
		case group != nil && group[0] == i:
			task.InputError = layout.ConflictMessage(entries[group[1]].Ref.String())
		case group != nil:
			task.InputError = layout.ConflictMessage(entries[group[0]].Ref.String())
		default:
			task.setError(e.Err, "")
		}
		l.tasks = append(l.tasks, task)
	}
}

// setError records why an input or its official answers cannot be read. It ignores nil.
func (t *Task) setError(err error, prefix string) {
	switch {
	case tree.IsInaccessible(err):
		t.AccessError = prefix + err.Error()
	case err != nil:
		t.InputError = prefix + err.Error()
	}
}

func (l *inputList) addOfficial(official []tree.Entry) {
	byStem := map[string][]*Task{}
	for i := range l.tasks {
		stem, _ := layout.CutInputExt(l.tasks[i].Path)
		if !layout.IsArchive(l.tasks[i].Path) {
			byStem[stem] = append(byStem[stem], &l.tasks[i])
		}
	}
	for _, e := range official {
		stems := layout.StemsAnsweredBy(e.Path)
		found := slices.IndexFunc(stems, func(stem string) bool { return byStem[stem] != nil })
		if found < 0 {
			l.warn(e, "these official answers belong to no input")
			continue
		}
		for _, task := range byStem[stems[found]] {
			task.setError(e.Err, officialErrorPrefix(e.Ref))
			task.Official = append(task.Official, e.Ref)
		}
	}
}

func officialErrorPrefix(file tree.Ref) string {
	return fmt.Sprintf("the official answers in %q cannot be read: ", file)
}
