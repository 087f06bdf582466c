package grade

import (
	"context"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// plan lists the course, matches files to inputs, and gives the report its rows and columns.
func (w *run) plan(ctx context.Context) error {
	prefix := w.report.Prefix
	roster, err := lms.Load(ctx, w.Store, w.RosterFile)
	if err != nil {
		return err
	}
	if w.snapshot, err = w.takeSnapshot(ctx, prefix); err != nil {
		return err
	}
	w.tree = tree.New(w.snapshot, w.Workers)
	found, err := w.findInputs(ctx, roster != nil || len(w.snapshot.submissions) > 0)
	if err != nil {
		return err
	}
	submissions, err := course.List(ctx, w.tree, w.Submissions, columnPaths(found))
	if err != nil {
		return err
	}
	w.snapshot.submissions = nil // to save memory
	hasRoster := roster != nil || submissions.HasExport()
	inputs := newInputList(found, prefix, hasRoster)
	query := course.Query{
		Root:            w.Submissions,
		Prefix:          prefix,
		Title:           w.report.Title(),
		InputsName:      w.Inputs.Name,
		Roster:          roster,
		PersonalFolders: map[string]bool{},
	}
	// All inputs take part in matching, so that a prefix changes no match.
	columns := columnsOf(inputs.tasks, hasRoster)
	for _, c := range columns {
		query.Inputs = append(query.Inputs, c.path)
		for folder := range c.own {
			if strings.HasPrefix(c.path, prefix) {
				query.PersonalFolders[folder] = true
			}
		}
	}
	class, err := submissions.Read(ctx, query)
	if err != nil {
		return err
	}
	inRun := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !strings.HasPrefix(c.path, prefix) })
	if err := w.checkSize(len(inRun) * max(len(class.Students), 1)); err != nil {
		return err
	}
	for _, c := range inRun {
		if err := w.findOwners(ctx, c, class); err != nil {
			return err
		}
	}
	attachFiles(class.Students, columns)
	w.report.Class = class
	w.report.Downloads = class.Downloads
	w.report.Attention = append(w.report.Attention, slices.Concat(class.Notes, inputs.notes)...)
	w.addGrid(inRun)
	w.updates = inputs.updates
	w.skipAnswered()
	w.startProgress()
	return nil
}

// attachFiles moves the students' files to the tasks that they answer.
func attachFiles(students []course.Student, columns []*column) {
	for row := range students {
		for i, answer := range students[row].Answers {
			if t := columns[answer.Input].taskOf(row); t != nil {
				t.submissions = append(t.submissions, submission{row: row, Answer: &students[row].Answers[i]})
			}
		}
		students[row].Answers = nil
	}
}

// addGrid gives the report its empty grades, and the run its tasks.
func (w *run) addGrid(columns []*column) {
	r := w.report
	for _, student := range r.Class.Students {
		r.Students = append(r.Students, gradebook.Student{Name: student.Name, Identity: student.Identity, Grades: make([]gradebook.Grade, len(columns))})
		r.Origins = append(r.Origins, make([]course.Origin, len(columns)))
	}
	r.Inputs = make([]gradebook.Input, len(columns))
	for index, c := range columns {
		r.Inputs[index] = gradebook.Input{Path: c.path, Personal: c.shared == nil}
		if c.shared != nil {
			c.shared.column = index
			w.tasks = append(w.tasks, c.shared)
			continue
		}
		for row := range r.Students {
			if t := c.byRow[row]; t != nil {
				t.column = index
				t.owner = row
				t.mayHaveAnother = c.mayHaveAnother[row]
				w.tasks = append(w.tasks, t)
			}
		}
	}
}

// skipAnswered leaves the inputs unread that have their outputs, and nothing to check. Work
// for any input of the same name counts, since it may be copied or misplaced.
func (w *run) skipAnswered() {
	hasWork := map[string]bool{}
	for _, t := range w.tasks {
		if len(t.submissions) > 0 {
			hasWork[layout.Base(t.Path)] = true
			w.solutions.of(t.ref.Key).hasWork = true
		}
	}
	isRead := map[string]bool{}
	for _, t := range w.tasks {
		t.isUnread = !hasWork[layout.Base(t.Path)] && t.official == nil && w.snapshot.isAnswered(t.ref.Key)
		if t.isUnread {
			t.Version = find(w.snapshot.inputs, t.ref.Key).ETag
		} else {
			isRead[t.ref.Key] = true
		}
	}
	w.updates = slices.DeleteFunc(w.updates, func(u update) bool { return !isRead[u.key] && w.snapshot.isAnswered(u.key) })
}

func (w *run) startProgress() {
	if w.Progress == nil {
		return
	}
	files := len(w.updates)
	for _, t := range w.tasks {
		files += len(t.submissions)
	}
	w.advance = w.Progress(files)
}
