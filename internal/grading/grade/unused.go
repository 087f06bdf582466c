package grade

import (
	"errors"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
)

// unused lists the file as not graded, for a reason that is worded for the student.
func (c *check) unused(reason string) []gradebook.UnusedFile {
	return []gradebook.UnusedFile{{Name: c.OwnName(), Reason: reason}}
}

// unreadable lists a file that could not be read. Only an InputError is about the file
// itself; any other error may name a key.
func (c *check) unreadable() []gradebook.UnusedFile {
	problem, isInputError := errors.AsType[tree.InputError](c.err)
	if !isInputError {
		return c.unused("it is not an ordinary file. Hand in a plain text file")
	}
	return c.unused(string(problem))
}

// conflictWith lists a file that has the same claim as another, and other answers.
func (c *check) conflictWith(other *check) []gradebook.UnusedFile {
	name := layout.Printable(other.OwnName())
	if other.OwnName() == c.OwnName() {
		name = "another file of that name"
	}
	return c.unused("you also handed in " + name + ", with other answers, so neither counts. Hand in only one")
}
