package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/refresh"
	"example.com/tempter/internal/report"
	"example.com/tempter/internal/result"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

// A Result is a graded shard.
type Result struct {
	Columns []Column      `json:"columns"`
	Notes   []report.Note `json:"notes,omitempty"`
}

// A Column is a graded task.
type Column struct {
	Column   int          `json:"column"`
	Input    report.Input `json:"input"`
	Warnings []string     `json:"warnings,omitempty"`
	Cells    []Cell       `json:"cells,omitempty"`

	key   answerKey
	wrong map[int]bool // the cases to draw
}

// A Cell is one student's grade.
type Cell struct {
	Row int `json:"row"`
	report.Grade
	Attention report.Kind `json:"attention,omitempty"`
}

func (c *Column) isJE() bool { return c.Input.Verdict == report.JE }

func (c *Column) markJE(problem string) { c.Input.Verdict, c.Input.Problem = report.JE, problem }

// Work grades a shard. It solves each input once.
func (c *Course) Work(ctx context.Context, shard Shard) (Result, error) {
	w := work{Course: c, Shard: shard}
	for _, task := range shard.Tasks {
		column := Column{Column: task.Column, Input: report.Input{Path: task.Path, File: report.File{File: task.Input.String()}}, wrong: map[int]bool{}}
		if task.Problem != "" {
			column.markJE(task.Problem)
		}
		w.Columns = append(w.Columns, column)
	}
	for _, step := range []func(context.Context) error{w.refresh, w.solve, w.checkOfficial, w.gradeSubmissions, w.drawWrongCases} {
		if err := step(ctx); err != nil {
			return Result{}, err
		}
	}
	return w.Result, nil
}

type work struct {
	*Course
	Shard
	Result // with a column for each task
}

func (w *work) advance() {
	if w.Progress != nil {
		w.Progress()
	}
}

// refresh brings the outputs up to date, and keeps any answers worked out for that.
func (w *work) refresh(ctx context.Context) error {
	reports, errs := make([]refresh.Report, len(w.Refresh)), make([]error, len(w.Refresh))
	err := w.InParallel(ctx, len(w.Refresh), func(ctx context.Context, i int) error {
		defer w.advance()
		if reports[i], errs[i] = refresh.Update(ctx, w.Store, w.Refresh[i]); errors.Is(errs[i], refresh.ErrNoPlace) || isLasting(errs[i]) {
			return nil
		}
		return errs[i]
	})
	byKey := map[string]refresh.Report{}
	for i, key := range w.Refresh {
		if byKey[key] = reports[i]; errs[i] != nil {
			w.Notes = append(w.Notes, report.Note{Kind: report.Warning, Path: key, Message: "its output was not written: " + errs[i].Error()})
		}
	}
	for i, task := range w.Tasks {
		if solved, ok := byKey[task.Input.Key].Solved[task.Input.Member]; ok && !w.Columns[i].isJE() {
			w.Columns[i].take(solved, byKey[task.Input.Key].ETag)
		}
	}
	return err
}

func (c *Column) take(solved result.Result, version string) {
	if c.Input.Version = version; solved.Refused {
		c.markJE(strings.Join(solved.Messages, "\n"))
		return
	}
	c.key, c.Input.Cases, c.Warnings = newAnswerKey(solved.Answers), solved.Answers.Len(), solved.Messages
}

// visitInputs opens the inputs of the columns that are wanted.
func (w *work) visitInputs(ctx context.Context, wanted func(*Column) bool, use func(context.Context, *Column, opened) error) error {
	var files []File
	var columns []*Column
	for i, task := range w.Tasks {
		if wanted(&w.Columns[i]) {
			files, columns = append(files, task.Input), append(columns, &w.Columns[i])
		}
	}
	return w.visit(ctx, files, func(ctx context.Context, i int, o opened) error { return use(ctx, columns[i], o) })
}

func (w *work) solve(ctx context.Context) error {
	unsolved := func(c *Column) bool { return !c.isJE() && c.key.Answers == nil }
	return w.visitInputs(ctx, unsolved, func(ctx context.Context, c *Column, o opened) (err error) {
		var solved result.Result
		switch {
		case o.err != nil:
			solved = result.Refusal(o.File.File, o.err.Error())
		case o.member != nil:
			solved, err = result.SolveMember(ctx, o.File.File, *o.member)
		default:
			solved, err = result.Solve(ctx, o.File.File, o.object.Body, o.object.Body.Size())
		}
		if err == nil {
			c.take(solved, o.Version)
		}
		return err
	})
}

func (w *work) checkOfficial(ctx context.Context) error {
	var checks []check
	for i, task := range w.Tasks {
		for _, file := range task.Official {
			if !w.Columns[i].isJE() {
				checks = append(checks, check{column: &w.Columns[i], Submission: Submission{File: file}})
			}
		}
	}
	if err := w.run(ctx, checks, func() {}); err != nil {
		return err
	}
	for _, c := range checks {
		c.column.Input.Official = append(c.column.Input.Official, c.read)
		switch m := c.mismatch; {
		case c.column.isJE():
		case c.err != nil:
			c.column.markJE(fmt.Sprintf("the official answers in %q cannot be read: %v", c.File, c.err))
		case m.Case != 0:
			c.column.markJE(fmt.Sprintf("%q disagrees with the solver at case %d: expected %s, found %s", c.File, m.Case, m.Expected, m.Found))
			c.column.wrong[m.Case] = true
		}
	}
	return nil
}

// drawWrongCases reads inputs again, without solving them, for their mazes.
func (w *work) drawWrongCases(ctx context.Context) error {
	return w.visitInputs(ctx, func(c *Column) bool { return len(c.wrong) > 0 }, func(ctx context.Context, c *Column, o opened) error {
		if c.Input.Wrong = nil; o.Version != c.Input.Version {
			return nil // replaced since: the verdicts stand, without pictures
		}
		return o.read(func(input io.Reader, _ uint64) error {
			var s solver.Solver
			r := judge.NewReader(input, o.File.File)
			for number, last := 1, min(c.Input.Cases, slices.Max(slices.Collect(maps.Keys(c.wrong)))); number <= last; number++ {
				next, err := r.Read()
				if err == nil && c.wrong[number] {
					var drawn explain.Case
					drawn, err = explain.New(&s, number, next)
					c.Input.Wrong = append(c.Input.Wrong, drawn)
				}
				if err := cmp.Or(err, ctx.Err()); err != nil {
					return err
				}
			}
			return nil
		})
	})
}
