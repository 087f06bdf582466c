package grade

import (
	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
)

// everyone is the owner of an input that is not personal.
const everyone = -1

// A task is one input, with the files that answer it.
type task struct {
	gradebook.Input
	ref      tree.Ref
	official []tree.Ref
	column   int
	owner    int // the row whose personal input it is, or everyone
	// mayHaveAnother says that the owner may have been handed another input.
	mayHaveAnother bool
	submissions    []submission // by row, in the order of [course.Student.Answers]
	isUnread       bool         // nothing needs its answers, and outputs/ has them

	key      *answers.Key // nil until it is solved
	warnings []string
	cells    []gradedCell
	wrong    map[int]bool // the cases that someone first got wrong
	misses   map[int]int  // how many got each case wrong
}

// A submission is a file that the student in some row gave for an input.
type submission struct {
	row int
	*course.Answer
}

// A gradedCell is a grade in the report, with what else is known of a wrong file.
type gradedCell struct {
	*gradebook.Grade
	row    int
	digest string
	sample answers.Sample
}

// isGradable reports whether nothing has yet been found wrong with the input.
func (t *task) isGradable() bool { return t.Verdict == "" }

func (t *task) setVerdict(verdict gradebook.Verdict, problem string) {
	t.Verdict = verdict
	t.Problem = problem
}

// setError records why the input or its official answers cannot be read. It ignores nil.
func (t *task) setError(err error, prefix string) {
	switch {
	case tree.IsInaccessible(err):
		t.setVerdict(gradebook.Ungraded, prefix+err.Error())
	case err != nil && t.Verdict != gradebook.Ungraded:
		t.setVerdict(gradebook.JE, prefix+err.Error())
	}
}
