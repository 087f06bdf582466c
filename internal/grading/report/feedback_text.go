package report

// This file words a student's page. Its functions return HTML.

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
)

// hasArrived reports whether the student handed in anything that may be for this input.
func (f feedbackFile) hasArrived() bool { return f.File != "" || f.Note != "" || len(f.Unused) > 0 }

// ownName returns what the student called the graded file.
func (f feedbackFile) ownName() string { return cmp.Or(f.Name, layout.Base(f.File)) }

// assignment returns the input's top-level folder, with its slash, or "".
func (f feedbackFile) assignment() string { return layout.TopFolder(f.Input) }

// wantedName returns the path that the answers should have, within the assignment.
func (f feedbackFile) wantedName() string {
	output, _ := layout.ResultPaths(f.Input[len(f.assignment()):])
	return output
}

// summary says in a sentence what a verdict means.
func (f feedbackFile) summary(s *gradebook.Student) string {
	switch {
	case f.Verdict == gradebook.AC:
		return "All answers are right."
	case f.Verdict == gradebook.JE:
		return "This file does not count, through no fault of yours."
	case f.Verdict == gradebook.Ungraded:
		return "This file has not been graded yet, through no fault of yours."
	case f.Verdict == gradebook.Missing && !f.hasArrived():
		return "No file arrived."
	case f.Case == 0 || f.Right == nil:
		return "No file could be graded."
	}
	summary := fmt.Sprintf("Cases right: <b>%d of %d</b>", *f.Right, f.cases)
	if s.PartialScore != nil && f.cases > 0 {
		summary += ", which earns " + formatPoints(float64(*f.Right)/float64(f.cases)) + " of 1 point"
	}
	return summary + "."
}

// whichFile says which of the student's files was graded, if that is not obvious.
func (f feedbackFile) whichFile() (text string) {
	if f.Verdict != gradebook.AC && f.Case == 0 {
		return ""
	}
	if f.ByName && f.ownName() != layout.Base(f.wantedName()) {
		text = fmt.Sprintf(" Graded: %s. The name wanted was %s.", fileName(f.ownName()), fileName(f.wantedName()))
	}
	switch f.Attempt {
	case "":
	case gradebook.AddedByStaff:
		text += " The staff added this file, in place of the one that you uploaded."
	default:
		text += " Of your attempts, the latest was graded."
	}
	return text
}

// explainWrong returns the paragraphs about a WA.
func (f feedbackFile) explainWrong(s *gradebook.Student) []string {
	paragraphs := []string{f.summary(s) + f.whichFile()}
	if f.Format != "" {
		paragraphs = append(paragraphs, f.explainFormat())
	}
	switch {
	case f.maze != nil:
		given := "YES"
		if f.maze.Answer == "YES" {
			given = "NO"
		}
		paragraphs = append(paragraphs, fmt.Sprintf(`The first wrong answer is to <a href="#maze-%d">case %d</a>: the right answer is %s, and yours is %s.`,
			f.column, f.FirstMiss, f.maze.Answer, given))
	case f.FirstMiss != 0:
		paragraphs = append(paragraphs, fmt.Sprintf("The first wrong answer is to case %d.", f.FirstMiss))
	}
	return append(paragraphs, f.explainUnused()...)
}

func (f feedbackFile) explainFormat() string {
	const fix = " Write one YES or NO for each case, in order."
	switch f.Format {
	case gradebook.EmptyFile:
		return "Your file is empty." + fix
	case gradebook.TooFewAnswers:
		return fmt.Sprintf("Your file has %s for %s.%s", countOf(f.Answers, "answer"), countOf(f.cases, "case"), fix)
	case gradebook.TooManyAnswers:
		return fmt.Sprintf("Your file has %s for %s.%s The input’s closing 0 0 0 is not a case.", countOf(f.Answers, "answer"), countOf(f.cases, "case"), fix)
	case gradebook.FileTooLong:
		return "Your file is over a megabyte too long. Check that your program stops at the end of the input."
	default:
		return f.explainToken()
	}
}

// explainToken explains a word that is neither YES nor NO.
func (f feedbackFile) explainToken() string {
	text := fmt.Sprintf("Word %d of your file is “<bdi>%s</bdi>”.", f.TokenAt, html.EscapeString(f.Token))
	if f.Answers < f.TokenAt && f.TokenAt < f.cases {
		text += " Nothing after it was counted."
	}
	text += " Write only YES or NO, one for each case."
	switch {
	case strings.Contains(f.Token, `\x`) || strings.Contains(f.Token, `\u`):
		text += " A code after a backslash stands for a character that cannot be shown; save the file as plain text, in UTF-8."
	case strings.ContainsFunc(f.Token, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }):
		text += " Use plain English letters."
	}
	return text
}

func (f feedbackFile) explainUnused() (paragraphs []string) {
	for _, file := range f.Unused {
		reason := strings.TrimSuffix(validUTF8(file.Reason), ".")
		paragraphs = append(paragraphs, fmt.Sprintf("%s was not graded: %s.", fileName(file.Name), html.EscapeString(reason)))
	}
	return paragraphs
}

// explainMissing returns the paragraphs about files that are missing for the same reason.
func explainMissing(group, all []feedbackFile) []string {
	f := group[0]
	hasOtherWork := slices.ContainsFunc(all, func(other feedbackFile) bool {
		return other.assignment() == f.assignment() && other.hasArrived()
	})
	paragraphs := f.explainUnused()
	switch {
	case paragraphs != nil:
	case f.hasArrived():
		paragraphs = []string{"Your work arrived, but it has no file that could be taken as these answers."}
	case hasOtherWork:
		paragraphs = []string{"No file with these answers arrived."}
	default:
		paragraphs = []string{"Nothing arrived from you for this assignment. If you did hand it in, tell the staff."}
	}
	var names []string
	for _, member := range group {
		names = append(names, fileName(member.wantedName()))
	}
	if len(names) == 1 {
		return append(paragraphs, "The name wanted was "+names[0]+".")
	}
	return append(paragraphs, "The names wanted were "+joinList(names, "and")+".")
}

// escapeName returns a path as text, with anything invisible in it spelt out.
func escapeName(path string) string { return html.EscapeString(layout.Printable(path)) }

// fileName marks up the name of a file within a sentence.
func fileName(name string) string { return "<code><bdi>" + escapeName(name) + "</bdi></code>" }

// formatPoints rounds to two decimals, but never up to a whole point that was not earned.
func formatPoints(points float64) string {
	const slack = 1e-9 // three thirds may add up to just under 1
	hundredths := min(math.Round(100*points), 100*math.Floor(points+slack)+99)
	return strconv.FormatFloat(hundredths/100, 'f', -1, 64)
}

// countOf returns "1 case" or "2 cases".
func countOf(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// joinList returns "a, b and c", with that conjunction.
func joinList(items []string, conjunction string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}
