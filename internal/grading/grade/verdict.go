package grade

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
)

// explainIfUnusable gives a reason to a file that could not be read, or that fits no input.
func (c *check) explainIfUnusable() {
	// Only an InputError is about the file itself; any other error may name a key.
	problem, isInputError := errors.AsType[tree.InputError](c.err)
	switch {
	case tree.IsInaccessible(c.err):
		c.kind, c.reason = gradebook.Incomplete, "it could not be opened, through no fault of yours"
	case isInputError:
		c.kind, c.reason = gradebook.Unreadable, string(problem)
	case c.err != nil:
		c.kind, c.reason = gradebook.Unreadable, "it is not an ordinary file; hand in a plain text file"
	case c.reason != "": // it holds no answers
	case c.IsTyped && c.task == nil:
		c.kind, c.reason = gradebook.Unmatched, "typed text counts only for an assignment with one input; save it as a file for each"
	case c.task == nil || c.Match == course.OnlyInput && !c.startsWithAnswer():
		c.kind, c.reason = gradebook.Unmatched, "its name or its folder does not show which input it answers; rename it"
	}
}

// choose picks, from all that one student gave for one input, the file to grade, and gives the
// others a reason. rival is one with other answers, of which neither is the later.
func choose(checks []*check, isPartial bool) (chosen, rival *check) {
	usable := slices.DeleteFunc(slices.Clone(checks), func(c *check) bool { return c.reason != "" })
	if len(usable) == 0 {
		return nil, nil
	}
	isReplaced := func(c *check) bool {
		return slices.ContainsFunc(usable, func(other *check) bool { return other.Replaces(c.File) })
	}
	// Only a file that is named after the input, and starts as answers do, can rival such a one.
	rank := func(c *check) int {
		switch {
		case isReplaced(c):
			return 3
		case !c.startsWithAnswer():
			return 2
		}
		return int(c.Match / course.OnlyInput)
	}
	chosen = slices.MinFunc(usable, func(a, b *check) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Match, b.Match)) })
	for _, c := range usable {
		switch {
		case c.Digest == chosen.Digest:
		case isReplaced(c):
			c.reason = "a later file replaces it"
			// A student's own later answers count. Any other file may be a slip.
			isOwnAnswers := chosen.Download != "" && rank(chosen) == 0
			if !isOwnAnswers && (c.Case == 0 || isPartial && c.Right > chosen.Right) {
				c.kind = gradebook.Conflict
			}
		case rank(c) == rank(chosen):
			rival = cmp.Or(rival, c)
			c.reason = fmt.Sprintf("you also handed in %s, with other answers; hand in only one", layout.Printable(chosen.OwnName()))
		default:
			c.kind, c.reason = gradebook.Unmatched, fmt.Sprintf("%s was graded in its place; hand in only one, under that name", layout.Printable(chosen.OwnName()))
		}
	}
	return chosen, rival
}

// couldRaise reports whether a file that was not graded may be a better one than chosen, which may be nil.
func (c *check) couldRaise(chosen *check) bool {
	return c.kind == gradebook.Conflict || c.kind != "" && (chosen == nil || !chosen.Replaces(c.File))
}

func (c *check) unused() gradebook.UnusedFile {
	return gradebook.UnusedFile{Name: c.OwnName(), Reason: c.reason}
}

// grade returns the grade of a chosen file. With a rival whose name fits as well, no case
// counts, and if both names are only guesses, neither may be meant as the answers.
func (c *check) grade(rival *check) gradebook.Grade {
	g := gradebook.Grade{Verdict: gradebook.AC, FileVersion: c.fileVersion(), Name: c.Name, ByName: c.Match != course.Exact, Late: c.Attempt != nil && c.Attempt.Late}
	g.Match, g.Guess = c.Match.Describe()
	isUndecided := rival != nil && rival.Match == c.Match
	switch {
	case isUndecided && c.Match >= course.Renamed:
		g.Verdict = gradebook.Missing
	case isUndecided:
		g.Verdict = gradebook.WA
		g.Right = new(0)
	case c.Case != 0:
		g.Verdict = gradebook.WA
		g.Mismatch = c.Mismatch
		g.Right = new(c.Right)
		g.FirstMiss = c.FirstMiss
		g.Format = c.formatMistake()
	}
	if g.Format != "" {
		g.Answers = c.Answers
		g.Token = c.Token
		g.TokenAt = c.TokenAt
	}
	return g
}

// formatMistake returns "" if the file is one YES or NO for each case.
func (c *check) formatMistake() gradebook.FormatMistake {
	switch {
	case c.TokenAt != 0:
		return gradebook.NotAnAnswer
	case c.TooLong:
		return gradebook.FileTooLong
	case c.Answers > c.task.Cases:
		return gradebook.TooManyAnswers
	case c.Answers == c.task.Cases:
		return ""
	case c.Answers == 0:
		return gradebook.EmptyFile
	}
	return gradebook.TooFewAnswers
}
