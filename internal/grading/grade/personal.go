package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/owners"
)

// A column of the gradebook is one shared input, or a personal input for each student.
type column struct {
	path    string
	index   int // among the report's inputs, if it is in the run
	hasWork bool
	shared  *task
	own     map[string]*task // by the student's folder, until it is given to a row
	byRow   map[int]*task
}

// columnsOf groups tasks by their column.
func columnsOf(tasks []*task) []*column {
	byPath := map[string]*column{}
	for _, t := range tasks {
		folder, path, isPersonal := layout.CutPersonal(t.Path)
		t.column = cmp.Or(byPath[path], &column{path: path})
		c := t.column
		byPath[path] = c
		switch {
		case !isPersonal:
			c.shared = t
		case c.own == nil:
			c.own = map[string]*task{folder: t}
		default:
			c.own[folder] = t
		}
		if c.shared != nil && c.own != nil {
			c.shared.setVerdict(gradebook.JE, "students have files of their own under this path too")
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *column) int { return cmp.Compare(a.path, b.path) })
}

// taskOf returns the task in which a row is graded.
func (c *column) taskOf(row int) *task {
	if t := cmp.Or(c.shared, c.byRow[row]); t != nil {
		return t
	}
	return &task{column: c, Input: gradebook.Input{Path: c.path, Verdict: gradebook.JE, Problem: "this student has no personal input for " + c.path}}
}

// addTasks adds a column's tasks to the run. It gives each personal input to at most one row: to
// the person whom its record names, or else to the row whose likeliest id is its folder.
func (w *run) addTasks(ctx context.Context, c *column, p *part) (err error) {
	var records owners.Records
	if c.shared == nil {
		records, err = owners.Load(ctx, w.Store, c.path)
	}
	if tree.IsPermanent(err) || errors.Is(err, store.ErrMalformed) {
		c.shared = &task{column: c, Input: gradebook.Input{Path: c.path, Verdict: gradebook.Ungraded, Problem: "its owners are not known: " + err.Error()}}
	} else if err != nil {
		return err
	}
	if c.shared != nil {
		w.tasks = append(w.tasks, c.shared)
		return nil
	}
	recorded, ofFolder := records.Tie(w.class.Members)
	candidates := make([][]string, len(p.works)) // by row, the likeliest first
	for row, student := range w.class.Students {
		candidates[row] = slices.DeleteFunc(slices.Clone(p.works[row].PersonalFolders), func(folder string) bool {
			return c.own[folder] == nil || ofFolder[folder].Folder != "" && student.Member >= 0
		})
	}
	c.byRow = map[int]*task{}
	give := func(row int, folder string, mayHaveAnother bool) {
		if t := c.own[folder]; t != nil && c.byRow[row] == nil {
			t.mayHaveAnother = mayHaveAnother
			c.byRow[row] = t
			w.tasks = append(w.tasks, t)
			delete(c.own, folder)
		}
	}
	for row, student := range w.class.Students {
		if student.Member >= 0 && recorded[student.Member].Folder != "" {
			give(row, recorded[student.Member].Folder, recorded[student.Member].MayHaveAnother)
			candidates[row] = nil
		}
	}
	for row, folders := range candidates {
		if len(folders) > 0 {
			give(row, folders[0], len(folders) > 1)
		}
	}
	return nil
}

// doubtPersonalInput doubts a grade whose personal input is bad, or may not be the one that was answered.
func (k *work) doubtPersonalInput(g *gradebook.Grade, t *task) {
	g.Own = &t.Input
	switch {
	case t.File == "":
		k.addDoubt(gradebook.JudgeError, g.Input, "", t.Problem+"; with the roster in place, run its `tempter assign` again, or excuse them on the platform")
	case t.Verdict == gradebook.Ungraded:
		k.addDoubt(gradebook.Incomplete, g.Input, t.File, t.Problem)
	case t.Verdict == gradebook.JE:
		k.addDoubt(gradebook.JudgeError, g.Input, t.File, t.Problem+adviceForJE)
	case t.mayHaveAnother && g.Verdict == gradebook.WA:
		k.addDoubt(gradebook.Unmatched, g.Input, g.File, fmt.Sprintf("these may be the answers to another of the personal inputs, since ids, names or addresses have changed; "+
			"if the student's handout is not %s, run `tempter assign` again, or copy their file there", t.File))
	}
}

// doubtCopies doubts each wrong file that is exactly another student's right answers.
func (p *part) doubtCopies() {
	type answers struct {
		column *column
		digest string
	}
	owners := map[answers]*work{}
	for _, k := range p.works {
		for _, c := range p.columns {
			if t := c.byRow[k.row]; t != nil && t.key != nil {
				owners[answers{column: c, digest: t.key.Digest()}] = k
			}
		}
	}
	for _, k := range p.works {
		for _, lost := range k.losses {
			if owner := owners[answers{column: lost.column, digest: cmp.Or(lost.chosen, &check{}).Digest}]; owner != nil && k.doubt.Kind == "" {
				k.addDoubt(gradebook.Copied, lost.column.path, lost.chosen.Ref.String(), fmt.Sprintf(
					"it has exactly the right answers to the file of %s; if it is in the wrong folder, move it, and otherwise enter the mark by hand", owner.student.Name))
				k.doubt.OtherStudent = owner.student.Name
			}
		}
	}
}
