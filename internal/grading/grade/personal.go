package grade

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/owners"
	"example.com/tempter/internal/grading/report"
)

// A column of the gradebook is one shared input, or a personal input for each student.
type column struct {
	path   string
	shared *task
	own    map[string]*task // by the student's folder
	byRow  map[int]*task    // the same
	// mayHaveAnother has the rows that may have been handed another input than their task's.
	mayHaveAnother map[int]bool
}

// columnsOf groups tasks by their column. Inputs are personal only if there is a roster.
func columnsOf(tasks []*task, hasRoster bool) []*column {
	byPath := map[string]*column{}
	var columns []*column
	for i := range tasks {
		folder, path, isPersonal := layout.CutPersonal(tasks[i].Path)
		if !hasRoster {
			path = tasks[i].Path
		}
		c := byPath[path]
		if c == nil {
			c = &column{path: path}
			byPath[path] = c
			columns = append(columns, c)
		}
		if hasRoster && isPersonal {
			if c.own == nil {
				c.own = map[string]*task{}
			}
			c.own[folder] = tasks[i]
		} else {
			c.shared = tasks[i]
		}
	}
	slices.SortFunc(columns, func(a, b *column) int { return strings.Compare(a.path, b.path) })
	for _, c := range columns {
		if c.shared != nil && len(c.own) > 0 {
			c.shared.setVerdict(gradebook.JE, "students have files of their own under this path too; rename or remove one or the other")
		}
	}
	return columns
}

// taskOf returns the task in which a row is graded, or nil if it has none.
func (c *column) taskOf(row int) *task {
	if c.shared != nil {
		return c.shared
	}
	return c.byRow[row]
}

// findOwners gives each of a column's personal inputs to at most one row: to the person
// whom its record names, or else to the row whose likeliest id is its folder.
func (g *Grader) findOwners(ctx context.Context, c *column, class course.Class) error {
	if c.shared != nil {
		return nil
	}
	records, err := owners.Load(ctx, g.Store, c.path)
	if tree.IsPermanent(err) || errors.Is(err, store.ErrMalformed) {
		c.shared = &task{owner: everyone, Input: gradebook.Input{Path: c.path, Verdict: gradebook.Ungraded, Problem: "its owners are not known: " + err.Error()}}
		return nil
	}
	if err != nil {
		return err
	}
	recorded, ofFolder := records.Tie(class.Members)
	c.byRow = map[int]*task{}
	c.mayHaveAnother = map[int]bool{}
	free := maps.Clone(c.own)
	give := func(row int, folder string) {
		if c.byRow[row] == nil && free[folder] != nil {
			c.byRow[row] = free[folder]
			delete(free, folder)
		}
	}
	var byID [][]rowFolder // by how likely the id is
	for row, student := range class.Students {
		if !student.OffRoster && recorded[student.Member].Folder != "" {
			give(row, recorded[student.Member].Folder)
			c.mayHaveAnother[row] = recorded[student.Member].MayHaveAnother
			continue
		}
		var folders []string
		for _, folder := range student.PersonalFolders {
			isOthers := ofFolder[folder.Name].Folder != "" && !student.OffRoster
			if strings.HasPrefix(c.path, folder.Prefix) && c.own[folder.Name] != nil && !isOthers && !slices.Contains(folders, folder.Name) {
				folders = append(folders, folder.Name)
			}
		}
		c.mayHaveAnother[row] = len(folders) > 1
		for rank, folder := range folders {
			if rank == len(byID) {
				byID = append(byID, nil)
			}
			byID[rank] = append(byID[rank], rowFolder{row: row, folder: folder})
		}
	}
	for _, candidate := range slices.Concat(byID...) {
		give(candidate.row, candidate.folder)
	}
	return nil
}

type rowFolder struct {
	row    int
	folder string
}

// addPersonalInput stores a personal input in its student's grade.
func addPersonalInput(r *report.Report, c *task) {
	g := &r.Students[c.owner].Grades[c.column]
	g.Own = &c.Input
	if c.mayHaveAnother && g.Verdict == gradebook.WA {
		message := fmt.Sprintf("these may be the answers to another of the personal inputs, since ids, names or addresses have changed; "+
			"if the student's handout is not %s, run `tempter assign` again, or copy their file there", c.File)
		r.Class.Doubts = append(r.Class.Doubts, course.Doubt{
			Note:     gradebook.Note{Kind: gradebook.Unmatched, Student: r.Students[c.owner].Name, Input: r.Inputs[c.column].Path, Path: g.File, Message: message},
			Rows:     []int{c.owner},
			IsOwn:    true,
			Prefixes: []string{r.Inputs[c.column].Path},
			From:     r.Origins[c.owner][c.column],
			Affects:  course.LostPoints,
		})
	}
}

// markUncounted leaves a personal input that is bad or missing out of its
// student's score.
func markUncounted(r *report.Report, row int) {
	student := &r.Students[row]
	for column, input := range r.Inputs {
		g := &student.Grades[column]
		if !input.Personal || input.Verdict != "" {
			continue
		}
		if g.Own == nil {
			g.Own = &gradebook.Input{Verdict: gradebook.JE, Problem: fmt.Sprintf(
				"this student has no personal input for %s; run its `tempter assign` again", input.Path)}
		}
		if g.Own.Verdict == "" {
			continue
		}
		g.Verdict = g.Own.Verdict
		student.Uncounted++
		if g.Own.Path != "" || r.Class.IsExpected(row, input.Path) {
			r.Attention = append(r.Attention, gradebook.Note{
				Kind: kindOf(g.Verdict), Student: student.Name, Input: input.Path, Path: g.Own.File, Message: g.Own.Problem,
			})
		}
	}
}

// noteCopies finds each wrong file that is exactly another student's right answers.
func noteCopies(r *report.Report, columns []*task) {
	type answers struct {
		column int
		digest string
	}
	rightRows := map[answers]int{}
	for _, c := range columns {
		key := answers{column: c.column, digest: c.key.Digest()}
		row, known := rightRows[key]
		if c.owner != everyone && (!known || c.owner < row) {
			rightRows[key] = c.owner
		}
	}
	for _, c := range columns {
		for _, cell := range c.cells {
			owner, isCopy := rightRows[answers{column: c.column, digest: cell.digest}]
			if isCopy && cell.Verdict == gradebook.WA && owner != cell.row {
				name := r.Students[cell.row].Name
				r.Attention = append(r.Attention, gradebook.Note{
					Kind: gradebook.Copied, Student: name, OtherStudent: r.Students[owner].Name, Input: r.Inputs[c.column].Path, Path: cell.File,
					Message: fmt.Sprintf("%s handed in exactly the right answers to the file of %s", name, r.Students[owner].Name),
				})
			}
		}
	}
}
