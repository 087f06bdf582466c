package grade

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
)

// An outcome is one student's grade, with what the report does not show of it.
type outcome struct {
	gradebook.Grade
	origin    course.Origin // of the file that was graded
	attention gradebook.Kind
	wrong     answers.Comparison // of a wrong file
}

// verdict grades all that one student gave for one input, in the order of
// [course.Student.Answers]. Where that takes a person's decision, it gives no
// point and asks for attention.
func verdict(checks []check) outcome {
	denied := slices.IndexFunc(checks, func(c check) bool { return tree.IsInaccessible(c.err) })
	if denied >= 0 {
		return checks[denied].cell(gradebook.Ungraded).withAttention(gradebook.Incomplete, checks[denied].err.Error())
	}
	first := checks[0]
	checks = slices.DeleteFunc(checks, func(c check) bool { return c.notAnswers != "" })
	if len(checks) == 0 {
		cell := outcome{Grade: gradebook.Grade{Verdict: gradebook.Missing}}
		if first.Match != course.OnlyInput { // that is a stray too, and is named as one
			cell.Note = fmt.Sprintf("handed in %s, which is %s", layout.Base(first.Ref.String()), first.notAnswers)
			cell.Unused = first.unused("it is " + first.notAnswers + ". Run your program on the input, and hand in what it prints")
		}
		return cell
	}
	candidates := best(checks)
	cell := decide(candidates)
	switch {
	case !slices.ContainsFunc(checks, candidates[0].replaces):
	case candidates[0].InOwnFolder:
		cell.Attempt = gradebook.AddedByStaff
	default:
		cell.Attempt = candidates[0].Attempt.Label + ", the latest of several"
	}
	if cell.Attempt == gradebook.AddedByStaff && cell.Verdict == gradebook.WA && isRightInDownload(checks) {
		return cell.withAttention(gradebook.Conflict, "this file is wrong, and replaces a right one in the download; check that it is in the right student's folder, under the right assignment")
	}
	beaten := slices.IndexFunc(checks, func(c check) bool {
		return c.Match > candidates[0].Match && c.err == nil && c.Digest != candidates[0].Digest && !candidates[0].replaces(c)
	})
	if beaten >= 0 && cell.Note == "" {
		cell.Note = fmt.Sprintf("%q differs, and was passed over because its name fits less well", checks[beaten].Ref)
		cell.Unused = checks[beaten].unused("another of your files has a name that fits better, and other answers. Hand in only one")
		if checks[beaten].Case == 0 { // so the choice costs the point
			cell.attention = gradebook.Conflict
		}
	}
	unread := slices.IndexFunc(checks, func(c check) bool {
		return c.err != nil && c.Match != course.OnlyInput && !candidates[0].replaces(c)
	})
	if unread >= 0 && cell.Verdict == gradebook.WA && cell.attention == "" { // that file may be the right one
		cell.Unused = checks[unread].unreadable()
		return cell.withAttention(gradebook.Unreadable, fmt.Sprintf("%q may be their answer too: %v", checks[unread].Ref, checks[unread].err))
	}
	return cell
}

// isRightInDownload reports whether the grade would be AC without the files that staff added.
func isRightInDownload(checks []check) bool {
	downloaded := slices.DeleteFunc(slices.Clone(checks), func(c check) bool { return c.InOwnFolder })
	return decide(best(downloaded)).Verdict == gradebook.AC
}

func (c *check) replaces(other check) bool { return c.Origin().Replaces(other.Origin()) }

// best returns the files that count: of those that nothing replaces, the best named.
func best(checks []check) []check {
	if len(checks) == 1 {
		return checks
	}
	isReadable := func(c check) bool { return c.err == nil }
	// drop leaves out the unreadable files whose match is no better than match, if
	// there is a readable one.
	drop := func(checks []check, match course.Match) []check {
		if !slices.ContainsFunc(checks, isReadable) {
			return checks
		}
		return slices.DeleteFunc(checks, func(c check) bool { return !isReadable(c) && c.Match >= match })
	}
	checks = drop(slices.Clone(checks), course.OnlyInput)
	last := slices.MinFunc(checks, func(a, b check) int { return a.Origin().Compare(b.Origin()) })
	checks = drop(slices.DeleteFunc(checks, last.replaces), course.Renamed)
	match := slices.MinFunc(checks, func(a, b check) int { return cmp.Compare(a.Match, b.Match) }).Match
	return slices.DeleteFunc(checks, func(c check) bool { return c.Match != match })
}

// decide grades files that have an equal claim.
func decide(candidates []check) outcome {
	readable := slices.IndexFunc(candidates, func(c check) bool { return c.err == nil })
	if readable < 0 {
		cell := candidates[0].cell(gradebook.Missing)
		cell.Unused = candidates[0].unreadable()
		return cell.withAttention(gradebook.Unreadable, candidates[0].err.Error())
	}
	chosen := candidates[readable]
	// Of two files that are named as the answers and differ, one is wrong. If the
	// names are only guesses, neither may be meant as the answers.
	undecided := gradebook.WA
	if chosen.Match >= course.Renamed {
		undecided = gradebook.Missing
	}
	differing := slices.IndexFunc(candidates, func(c check) bool { return c.err == nil && c.Digest != chosen.Digest })
	switch {
	case differing >= 0:
		cell := chosen.cell(undecided)
		cell.Unused = chosen.conflictWith(&candidates[differing])
		return cell.withAttention(gradebook.Conflict, fmt.Sprintf("%q and %q differ, and neither is known to be the later; remove one", chosen.Ref, candidates[differing].Ref))
	case len(candidates) > course.MaxCandidates:
		cell := chosen.cell(undecided)
		cell.Unused = chosen.unused(fmt.Sprintf("more than %d of your files answer this input. Hand in only one", course.MaxCandidates))
		return cell.withAttention(gradebook.Conflict, fmt.Sprintf("more than %d files answer this input; keep one", course.MaxCandidates))
	}
	cell := chosen.cell(gradebook.AC)
	if chosen.Case != 0 {
		cell = chosen.wrongCell()
	}
	unreadable := slices.IndexFunc(candidates, func(c check) bool { return c.err != nil })
	if unreadable >= 0 {
		cell.Note = fmt.Sprintf("%q was passed over: %v", candidates[unreadable].Ref, candidates[unreadable].err)
		cell.Unused = candidates[unreadable].unreadable()
	}
	return cell
}

func (c *check) cell(verdict gradebook.Verdict) outcome {
	match, guess := c.Match.Describe()
	cell := outcome{origin: c.Origin(), Grade: gradebook.Grade{
		Verdict:     verdict,
		FileVersion: c.fileVersion(),
		Name:        c.Name,
		ByName:      c.Match != course.Exact,
		Match:       match,
		Guess:       guess,
		Late:        c.Attempt != nil && c.Attempt.Late,
	}}
	if verdict == gradebook.WA {
		cell.Right = new(0) // until a file is chosen, no case counts
	}
	return cell
}

// wrongCell returns the grade of a file that differs from the right answers.
func (c *check) wrongCell() outcome {
	cell := c.cell(gradebook.WA)
	cell.Mismatch = c.Mismatch
	cell.Right = new(c.Right)
	cell.FirstMiss = c.FirstMiss
	cell.wrong = c.Comparison
	cell.Format = c.formatMistake()
	if cell.Format != "" {
		cell.Answers = c.Answers
		cell.Token = c.Token
		cell.TokenAt = c.TokenAt
	}
	return cell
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

func (c outcome) withAttention(kind gradebook.Kind, note string) outcome {
	c.attention = kind
	c.Note = note
	return c
}
