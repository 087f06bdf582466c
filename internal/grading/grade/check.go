package grade

import (
	"context"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
)

// A check compares one file with an input's answers.
type check struct {
	submission
	task *task

	answers.Comparison
	version    string
	err        error  // a permanent error in reading the file
	notAnswers string // what the file is instead, if it is clearly not a list of answers
}

func (c *check) fileVersion() gradebook.FileVersion {
	return gradebook.FileVersion{File: c.Ref.String(), Version: c.version}
}

// compareAll reads and compares the file of each check, and then calls after.
func (w *run) compareAll(ctx context.Context, checks []check, after func()) error {
	refs := make([]tree.Ref, 0, len(checks))
	readable := make([]*check, 0, len(checks))
	for i := range checks {
		if checks[i].Problem != "" {
			checks[i].err = tree.InputError(checks[i].Problem)
			after()
			continue
		}
		refs = append(refs, checks[i].Ref)
		readable = append(readable, &checks[i])
	}
	return w.tree.Visit(ctx, refs, func(_ context.Context, i int, file tree.File) error {
		defer after()
		c := readable[i]
		c.version = file.Version
		c.err = c.read(file)
		if c.task.owner != everyone {
			c.Misses = nil // they are not ranked, and so need not be held
		}
		if tree.IsPermanent(c.err) {
			return nil
		}
		return c.err
	})
}

func (c *check) read(file tree.File) error {
	if file.Err != nil {
		return file.Err
	}
	text, err := c.Text(file)
	if err != nil {
		return err
	}
	c.Comparison, err = c.task.key.Compare(text)
	head := c.Head
	c.Head = nil // to save memory
	if err != nil || head == nil {
		return err
	}
	format := tree.DetectFormat(head)
	if format.Name != "" {
		return tree.UnsupportedError(format)
	}
	c.notAnswers = course.Describe(head)
	if c.notAnswers == "" && c.Match == course.OnlyInput {
		c.notAnswers = "no list of YES and NO"
	}
	return nil
}

func (w *run) gradeSubmissions(ctx context.Context) error {
	files := 0
	for _, t := range w.tasks {
		files += len(t.submissions)
	}
	checks := make([]check, 0, files)
	for _, t := range w.tasks {
		for _, s := range t.submissions {
			if t.isGradable() {
				checks = append(checks, check{submission: s, task: t})
			} else {
				w.advance()
			}
		}
		t.submissions = nil // to save memory
	}
	if err := w.compareAll(ctx, checks, w.advance); err != nil {
		return err
	}
	for len(checks) > 0 {
		first := checks[0]
		n := 1
		for n < len(checks) && checks[n].task == first.task && checks[n].row == first.row {
			n++
		}
		w.addCell(first.task, first.row, verdict(checks[:n]))
		checks = checks[n:]
	}
	return nil
}
