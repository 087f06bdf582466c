package grade

import (
	"cmp"
	"context"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// plan lists the course, matches files to inputs, and gives the report its rows and columns.
func (w *run) plan(ctx context.Context) (err error) {
	r := w.report
	if w.roster, err = lms.Load(ctx, w.Store, w.RosterFile); err != nil {
		return err
	}
	query := course.Query{Root: w.Submissions, Prefix: r.Prefix, Title: r.Assignment, Roster: w.roster}
	if query.Settings, err = course.LoadSettings(ctx, w.Store, w.RosterFile); err != nil {
		return err
	}
	if w.snapshot, err = w.takeSnapshot(ctx, r.Prefix); err != nil {
		return err
	}
	w.tree = tree.New(w.snapshot, w.Workers)
	found, err := w.findInputs(ctx)
	if err != nil {
		return err
	}
	// All inputs take part in matching, so that a prefix changes no match.
	columns := columnsOf(w.makeTasks(found))
	for _, c := range columns {
		query.Inputs = append(query.Inputs, c.path)
		if w.isWanted(c.path) {
			c.index = len(r.Inputs)
			r.Inputs = append(r.Inputs, gradebook.Input{Path: c.path, Personal: c.shared == nil})
		}
	}
	if w.class, err = course.Read(ctx, w.tree, query); err != nil {
		return err
	}
	w.snapshot.submissions = nil // to save memory
	if err := w.checkSize(len(r.Inputs) * max(len(w.class.Students), 1)); err != nil {
		return err
	}
	r.Downloads = w.class.Downloads
	r.Attention = append(r.Attention, w.class.Notes...)
	for _, student := range w.class.Students {
		r.Students = append(r.Students, gradebook.Student{Name: student.Name, Identity: student.Identity, Grades: make([]gradebook.Grade, len(r.Inputs))})
	}
	for i := range w.class.Assignments {
		if err := w.addPart(ctx, i, columns); err != nil {
			return err
		}
	}
	w.listUpdates(found.Inputs, w.skipAnswered())
	if w.Progress != nil {
		w.advance = w.Progress(len(w.updates) + len(w.checks))
	}
	return nil
}

// addPart adds the tasks of the class's assignment i, and a check for each file that was handed in.
func (w *run) addPart(ctx context.Context, i int, columns []*column) error {
	p := &part{Assignment: w.class.Assignments[i], tally: map[tallyKey]int{}}
	p.Partial = *cmp.Or(w.partial, &p.Partial)
	w.parts = append(w.parts, p)
	for row, student := range w.class.Students {
		p.works = append(p.works, &work{Work: &student.Work[i], student: &w.report.Students[row], row: row})
	}
	for _, input := range p.Inputs {
		if c := columns[input]; w.isWanted(c.path) {
			p.columns = append(p.columns, c)
			c.hasWork = p.HasWork && layout.IsArchive(c.path) // any of that may be for its members
			if err := w.addTasks(ctx, c, p); err != nil {
				return err
			}
		}
	}
	for _, k := range p.works {
		for j := range k.Files {
			c := &check{File: &k.Files[j]}
			if c.Input >= 0 {
				if c.task = columns[c.Input].taskOf(k.row); !w.isWanted(c.task.Path) {
					continue
				}
				c.task.column.hasWork = true
			}
			k.checks = append(k.checks, c)
		}
		w.checks = append(w.checks, k.checks...)
	}
	return nil
}

// skipAnswered leaves the inputs unread that have their outputs, and nothing to check. Work
// for any personal input of a column counts for all, since it may be a copy.
func (w *run) skipAnswered() (isRead map[string]bool) {
	isRead = map[string]bool{}
	for _, t := range w.tasks {
		t.isUnread = !t.column.hasWork && t.official == nil && w.snapshot.isAnswered(t.ref.Key)
		if t.isUnread {
			t.Version = store.Find(w.snapshot.inputs, t.ref.Key).ETag
			continue
		}
		isRead[t.ref.Key] = true
		w.solutions.of(t.ref.Key).hasWork = w.solutions.of(t.ref.Key).hasWork || t.column.hasWork || t.official != nil
	}
	return isRead
}
