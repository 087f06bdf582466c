package grade

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
)

// visitInputs opens the inputs of the tasks that are wanted.
func (w *run) visitInputs(ctx context.Context, wanted func(*task) bool, use func(context.Context, *task, tree.File) error) error {
	var refs []tree.Ref
	var tasks []*task
	for _, t := range w.tasks {
		if wanted(t) {
			refs = append(refs, t.ref)
			tasks = append(tasks, t)
		}
	}
	return w.tree.Visit(ctx, refs, func(ctx context.Context, i int, file tree.File) error { return use(ctx, tasks[i], file) })
}

// solve gives each task its answer key, or else a verdict. An input that has no answers yet
// is UNGRADED only if somebody handed in work for it.
func (w *run) solve(ctx context.Context) error {
	needsKey := func(t *task) bool { return t.Verdict == "" && !t.isUnread }
	return w.visitInputs(ctx, needsKey, func(ctx context.Context, t *task, input tree.File) error {
		solved, err := w.solutions.solverFor(t.ref.Key)(ctx, t.File, input)
		t.Version = input.Version
		switch isUnanswered := errors.Is(err, errNoAnswers) || errors.As(err, new(store.ObjectError)); {
		case isUnanswered && t.column.hasWork:
			t.setVerdict(gradebook.Ungraded, err.Error())
		case isUnanswered && t.official != nil:
			w.noteInput(t, gradebook.Warning, "its official answers were not checked, as "+err.Error())
		case isUnanswered:
		case tree.IsPermanent(err):
			t.setError(err, "")
		case err != nil:
			return err
		case solved.Refused:
			t.setVerdict(gradebook.JE, strings.Join(solved.Messages, "\n"))
		default:
			t.key = answers.NewKey(solved.Answers)
			t.Cases = solved.Answers.Len()
			if len(solved.Messages) > 0 && (t.column.hasWork || t.official != nil) { // or a later run would not read it, and not warn
				w.noteInput(t, gradebook.Warning, strings.Join(solved.Messages, "; "))
			}
		}
		return nil
	})
}

// checkOfficial makes an input JE if its official answers disagree with the solver.
func (w *run) checkOfficial(ctx context.Context) error {
	var checks []*check
	for _, t := range w.tasks {
		for _, ref := range t.official {
			if t.key != nil {
				checks = append(checks, &check{task: t, File: &course.File{Ref: ref}})
			}
		}
	}
	if err := w.readAll(ctx, checks, func() {}); err != nil {
		return err
	}
	for _, c := range checks {
		c.task.Official = append(c.task.Official, c.fileVersion())
		switch {
		case c.task.Verdict != "":
		case c.err != nil:
			c.task.setError(c.err, officialErrorPrefix(c.Ref))
		case c.Case != 0:
			c.task.setVerdict(gradebook.JE, fmt.Sprintf("%q disagrees with the solver at case %d: expected %s, found %s", c.Ref, c.Case, c.Expected, c.Found))
			c.task.countMistakes(c.Case, nil)
		}
	}
	return nil
}

// addInputs puts the shared inputs into the report. A bad personal one is only its owner's doubt.
func (w *run) addInputs() {
	for _, t := range w.tasks {
		if t.column.shared == t {
			w.report.Inputs[t.column.index] = t.Input
		}
		if t.Verdict == gradebook.Ungraded {
			w.noteInput(t, gradebook.Incomplete, t.Problem)
		} else if t.Verdict == gradebook.JE && t.column.shared == t {
			w.noteInput(t, gradebook.JudgeError, t.Problem+adviceForJE)
		}
	}
}

const adviceForJE = "; correct or remove the file, and grade again"

func (w *run) noteInput(t *task, kind gradebook.Kind, message string) {
	w.note(gradebook.Note{Kind: kind, Assignment: strings.TrimSuffix(course.FolderOf(t.column.path), "/"), Path: t.Path, Message: message})
}
