package grade

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// A check reads one file, and compares it with the answers to its input, if it has one.
type check struct {
	*course.File
	task *task // nil if it answers no input

	answers.Comparison
	version string
	err     error // a permanent error in reading the file
	// reason says why the file is not graded, with the fix, in words for the student.
	reason string
	// kind is set if such a file may hold answers that should count.
	kind gradebook.Kind
}

func (c *check) fileVersion() gradebook.FileVersion {
	return gradebook.FileVersion{File: c.Ref.String(), Version: c.version}
}

// readAll reads the file of each check, and then calls after.
func (w *run) readAll(ctx context.Context, checks []*check, after func()) error {
	refs := make([]tree.Ref, 0, len(checks))
	var readable []*check
	for _, c := range checks {
		c.err = c.Err
		if c.Err != nil || c.task != nil && (c.task.key == nil || c.task.Verdict != "") {
			after()
			continue
		}
		refs = append(refs, c.Ref)
		readable = append(readable, c)
	}
	return w.tree.Visit(ctx, refs, func(_ context.Context, i int, file tree.File) error {
		defer after()
		c := readable[i]
		c.version = file.Version
		if c.err = file.Err; c.err == nil {
			c.err = c.read(file)
		}
		if tree.IsPermanent(c.err) {
			return nil
		}
		return c.err
	})
}

func (c *check) read(text io.Reader) (err error) {
	if c.IsTyped {
		if text, err = lms.TypedText(text, c.IsReceipt); err != nil {
			return err
		}
	}
	if c.task == nil || c.Match == course.OnlyInput {
		head, err := io.ReadAll(io.LimitReader(text, maxInspected))
		if err := cmp.Or(err, c.inspect(head, false)); err != nil || c.reason != "" || c.task == nil {
			return err
		}
		text = io.MultiReader(bytes.NewReader(head), text)
	}
	c.Comparison, err = c.task.key.Compare(text)
	if c.task.column.shared == nil {
		c.Misses = nil // they are not ranked, and so need not be held
	}
	if err != nil || c.startsWithAnswer() {
		return err
	}
	return c.inspect(c.Head, true)
}

// startsWithAnswer reports whether a file that was compared starts with YES or NO.
func (c *check) startsWithAnswer() bool { return c.Head == nil }
