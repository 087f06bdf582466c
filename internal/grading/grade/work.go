package grade

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

// Graded is the result of a shard.
type Graded struct {
	Columns []Column         `json:"columns"`
	Notes   []gradebook.Note `json:"notes,omitempty"`
}

// A Column is the result of a task.
type Column struct {
	Column   int             `json:"column"`
	Owner    *Owner          `json:"owner,omitempty"`
	Input    gradebook.Input `json:"input"`
	Digest   string          `json:"digest,omitempty"` // of the right answers
	Sample   answers.Sample  `json:"sample,omitzero"`  // of the right answers
	Warnings []string        `json:"warnings,omitempty"`
	Cells    []Cell          `json:"cells,omitempty"`

	object string // the key of the input, or of its archive
	key    *answers.Key
	wrong  map[int]bool // the cases that someone first got wrong
	misses map[int]int  // how many got each case wrong
}

// isGradable reports whether nothing has yet been found wrong with the input.
func (c *Column) isGradable() bool { return c.Input.Verdict == "" }

func (c *Column) setVerdict(verdict gradebook.Verdict, problem string) {
	c.Input.Verdict = verdict
	c.Input.Problem = problem
}

// setError records that the input or its official answers cannot be read.
func (c *Column) setError(err error, prefix string) {
	verdict := gradebook.JE
	if tree.IsInaccessible(err) {
		verdict = gradebook.Ungraded
	}
	c.setVerdict(verdict, prefix+err.Error())
}

// addFirstMistake marks a case to be explained in the report.
func (c *Column) addFirstMistake(wrongCase int) {
	if c.wrong == nil {
		c.wrong = map[int]bool{}
	}
	c.wrong[wrongCase] = true
}

// Work grades a shard. It takes right answers from outputs/ only if their digest shows
// that Tempter wrote them, so an edited output cannot change a grade.
func (g *Grader) Work(ctx context.Context, shard Shard) (Graded, error) {
	w := work{Grader: g, Shard: shard, tree: tree.New(g.Store, g.Workers), solutions: newSolutions(ctx, g)}
	for _, task := range shard.Tasks {
		column := Column{Column: task.Column, Owner: task.Owner, Input: gradebook.Input{Path: task.Path, FileVersion: gradebook.FileVersion{File: task.Input.String()}}}
		column.object = task.Input.Key
		switch {
		case task.AccessError != "":
			column.setVerdict(gradebook.Ungraded, task.AccessError)
		case task.InputError != "":
			column.setVerdict(gradebook.JE, task.InputError)
		}
		w.Columns = append(w.Columns, column)
	}
	for _, step := range []func(context.Context) error{w.solve, w.checkOfficial, w.gradeSubmissions, w.explainMistakes, w.updateOutputs} {
		err := step(ctx)
		if err != nil {
			return Graded{}, err
		}
	}
	return w.Graded, nil
}

// work is the state of one call to Work.
type work struct {
	*Grader
	Shard
	Graded    // with a column for each task
	tree      *tree.Tree
	solutions *solutions
}

func (w *work) advance() {
	if w.Progress != nil {
		w.Progress()
	}
}

// visitInputs opens the inputs of the columns that are wanted.
func (w *work) visitInputs(ctx context.Context, wanted func(*Column) bool, use func(context.Context, *Column, tree.File) error) error {
	var refs []tree.Ref
	var columns []*Column
	for i, task := range w.Tasks {
		if wanted(&w.Columns[i]) {
			refs = append(refs, task.Input)
			columns = append(columns, &w.Columns[i])
		}
	}
	return w.tree.Visit(ctx, refs, func(ctx context.Context, i int, c tree.File) error { return use(ctx, columns[i], c) })
}

func (w *work) solve(ctx context.Context) error {
	return w.visitInputs(ctx, (*Column).isGradable, func(ctx context.Context, c *Column, input tree.File) error {
		solved, err := w.solutions.solverFor(c.object)(ctx, c.Input.File, input)
		c.Input.Version = input.Version
		switch {
		case errors.Is(err, errNoAnswersYet):
			c.setVerdict(gradebook.Ungraded, err.Error())
		case tree.IsPermanent(err):
			c.setError(err, "")
		case err != nil:
			return err
		case solved.Refused:
			c.setVerdict(gradebook.JE, strings.Join(solved.Messages, "\n"))
		default:
			c.key = answers.NewKey(solved.Answers)
			c.Input.Cases = solved.Answers.Len()
			c.Warnings = solved.Messages
			c.Digest = c.key.Digest()
			c.Sample = c.key.Sample()
		}
		return nil
	})
}

// checkOfficial makes an input JE if its official answers disagree with the solver.
func (w *work) checkOfficial(ctx context.Context) error {
	var checks []check
	for i, task := range w.Tasks {
		for _, ref := range task.Official {
			if w.Columns[i].isGradable() {
				checks = append(checks, check{column: &w.Columns[i], Submission: &Submission{Answer: course.Answer{Ref: ref}}})
			}
		}
	}
	err := w.compareAll(ctx, checks, func() {})
	if err != nil {
		return err
	}
	for _, c := range checks {
		c.column.Input.Official = append(c.column.Input.Official, c.fileVersion())
		switch {
		case !c.column.isGradable():
		case c.err != nil:
			c.column.setError(c.err, officialErrorPrefix(c.Ref))
		case c.Case != 0:
			c.column.setVerdict(gradebook.JE, fmt.Sprintf("%q disagrees with the solver at case %d: expected %s, found %s", c.Ref, c.Case, c.Expected, c.Found))
			c.column.addFirstMistake(c.Case)
		}
	}
	return nil
}

// explainMistakes reads inputs again, without solving them, for their mazes.
func (w *work) explainMistakes(ctx context.Context) error {
	hasWrong := func(c *Column) bool { return len(c.wrong) > 0 }
	return w.visitInputs(ctx, hasWrong, func(ctx context.Context, c *Column, input tree.File) (err error) {
		var explained []explain.Case
		if input.Version == c.Input.Version {
			explained, err = explainCases(ctx, judge.NewReader(input, c.Input.File), c)
		}
		c.keepExplained(explained)
		if tree.IsPermanent(err) { // the verdicts are still right without the mazes
			return nil
		}
		return err
	})
}

// explainCases explains the cases of a column that the report may show.
func explainCases(ctx context.Context, r *judge.Reader, column *Column) (explained []explain.Case, _ error) {
	var s solver.Solver
	wanted := column.casesToExplain()
	last := min(column.Input.Cases, slices.Max(slices.Collect(maps.Keys(wanted))))
	for number := 1; number <= last && ctx.Err() == nil; number++ {
		next, err := r.ReadGrid()
		if err != nil {
			return nil, err
		}
		if wanted[number] {
			c, err := explain.New(ctx, &s, number, next)
			// The values of T cost far more, so only a NO on some student's page gets them.
			if err == nil && c.Path == nil && column.wrong[number] {
				c, err = explain.WithTimes(ctx, &s, number, next)
			}
			if err != nil {
				return nil, err
			}
			explained = append(explained, c)
		}
	}
	return explained, ctx.Err()
}
