package report

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/marks"
)

// feedbackPage reads only this student's row and the inputs, so that nothing of anyone else
// can reach it. It shows no note and no doubt, since those are worded for staff.
func (r *Report) feedbackPage(s *Sheet, columns []int, row int) feedbackPage {
	student, result := &r.Students[row], s.Results[row]
	p := feedbackPage{title: layout.Printable(s.Title), student: layout.Printable(cmp.Or(result.Group, r.nameIn(s, row))), date: "Graded on " + r.Time.Format(time.DateOnly)}
	if s.Column != "" && s.Export.Platform != lms.Moodle { // whose column is always "Grade"
		p.title = layout.Printable(s.Column)
	}
	result.InDoubt = result.InDoubt || student.OffRoster
	p.mark, p.remark = describeMark(s, result)

	missing := section{class: "missing", heading: "No answers"}
	unused := section{class: "missing", heading: "Files that were not graded"}
	faulty := section{class: "other", heading: "Not graded, through no fault of yours"}
	right := section{class: "right", heading: "All right"}
	for _, column := range columns {
		g := &student.Grades[column]
		path := layout.Printable(g.Input)
		switch {
		case g.Verdict == gradebook.AC:
			right.paragraphs = append(right.paragraphs, path+": every answer is right."+whichFile(g))
		case g.Case != 0:
			p.sections = append(p.sections, explainWrong(g, cmp.Or(g.Own, &r.Inputs[column]), result.PartialScore != nil))
		case g.Verdict == gradebook.WA || g.Verdict == gradebook.Missing:
			missing.paragraphs = append(missing.paragraphs, fmt.Sprintf("%s: no file could be taken as its answers. The name wanted is %s.", path, wantedName(g)))
		default:
			faulty.paragraphs = append(faulty.paragraphs, path)
		}
	}
	if missing.paragraphs != nil && !result.HandedIn {
		missing.paragraphs = slices.Insert(missing.paragraphs, 0, "No work under your name has been graded. If you did hand some in, tell the staff.")
	}
	for _, file := range result.Unused {
		unused.paragraphs = append(unused.paragraphs, layout.Printable(file.Name)+": "+layout.Printable(file.Reason)+".")
	}
	p.sections = slices.DeleteFunc(append(p.sections, missing, unused, faulty, right), func(s section) bool { return s.paragraphs == nil })
	return p
}

// studentsReasons words the reasons for which a student has no mark.
var studentsReasons = map[string]string{
	marks.NotDownloaded: "your work has been handed in, but has not been graded yet",
	marks.Unclaimed:     "some work is not yet tied to its student, and may be yours",
	marks.Awaited:       "your work was reopened, or you have an extension",
	"not assigned":      "the gradebook takes no mark of yours for this assignment now",
	"locked":            "the staff will enter it",
}

// zeroDecimals is what a gradebook adds to a whole number.
var zeroDecimals = regexp.MustCompile(`[.,]00?$`)

// describeMark returns the mark as the gradebook will show it, and why that is not final.
func describeMark(s *Sheet, result gradebook.Result) (mark, remark string) {
	m := cmp.Or(result.Mark, &gradebook.Mark{})
	label := "Mark: "
	if result.Group != "" { // a member who has a mark of their own gets this page too
		label = "The group's mark: "
	}
	outOf := func(value string) string {
		return label + layout.Printable(zeroDecimals.ReplaceAllString(value, "")) + " of " + strconv.FormatFloat(s.Points, 'f', -1, 64)
	}
	const notFinal = "This is not final: "
	switch {
	case m.Reason == "excused":
		return "You are excused from this assignment.", ""
	case m.Existing != "" && s.Points == 0:
		return "The staff have given you the mark in the gradebook.", ""
	case m.State == marks.Regrade:
		return outOf(m.Existing), notFinal + "it is the gradebook's mark, and the staff will decide whether the work below raises it."
	case m.Existing != "" && m.Existing != m.Value:
		return outOf(m.Existing), "The staff gave you this mark."
	case m.State == marks.Check:
		return outOf(m.Value), notFinal + "the staff are checking an input that few students got right."
	case m.State == marks.Missing:
		return outOf(m.Value), notFinal + "it counts only if no answers of yours are found."
	case m.State == marks.Import || m.Existing != "":
		return outOf(m.Value), ""
	case result.Mark == nil && !result.InDoubt:
		hundredths := min(math.Round(100*result.Points()), 100*math.Floor(result.Points()+1e-9)+99) // never up to a point that was not earned
		return fmt.Sprintf("Score: %v of %d", hundredths/100, result.MaxScore), ""
	}
	why := "the staff need to look at your work"
	if s.Rule.Problem != "" {
		why = "the staff must first correct something, through no fault of yours"
	} else if result.Unused != nil {
		why += ", and at the files below that were not graded"
	}
	return "No mark yet", notFinal + cmp.Or(studentsReasons[m.Reason], why) + "."
}

// wantedName returns the path that the answers should have, within the assignment.
func wantedName(g *gradebook.Grade) string { return layout.Printable(course.WantedName(g.Input)) }

// whichFile says which of the student's files was graded, if that is not obvious.
func whichFile(g *gradebook.Grade) (text string) {
	if name := layout.Printable(cmp.Or(g.Name, layout.Base(g.File))); g.ByName && name != layout.Base(wantedName(g)) {
		text = fmt.Sprintf(" Your file %s was graded. The name wanted is %s.", name, wantedName(g))
	}
	switch g.Attempt {
	case "":
		return text
	case gradebook.AddedByStaff:
		return text + " The staff added this file, in place of the one that you uploaded."
	}
	return text + " Of your attempts, the latest was graded."
}

func explainWrong(g *gradebook.Grade, input *gradebook.Input, isPartial bool) section {
	s := section{class: "wrong", heading: fmt.Sprintf("%s: %d of %d cases right", layout.Printable(g.Input), *g.Right, input.Cases)}
	earns := "A file earns its point only if every answer is right."
	if isPartial {
		earns = "The file earns that share of its point."
	}
	s.paragraphs = []string{earns + whichFile(g)}
	if g.Format != "" {
		s.paragraphs = append(s.paragraphs, explainFormat(g, input.Cases)+" Write only YES or NO, one for each case, in order.")
	}
	i := slices.IndexFunc(input.Wrong, func(c explain.Case) bool { return c.Number == g.FirstMiss })
	if i < 0 {
		return s
	}
	s.maze = &input.Wrong[i]
	proof := "You answered NO, but it is YES: this path wins."
	if s.maze.Path == nil {
		proof = fmt.Sprintf("You answered YES, but it is NO (%s). %s", s.maze.Why, describeTimes(s.maze.Times))
	}
	s.paragraphs = append(s.paragraphs, fmt.Sprintf("The first wrong answer is to case %d, on line %d of the input, with T = %d.", g.FirstMiss, s.maze.Line, s.maze.T), proof)
	return s
}

func explainFormat(g *gradebook.Grade, cases int) string {
	switch g.Format {
	case gradebook.EmptyFile:
		return "Your file is empty."
	case gradebook.TooFewAnswers:
		return fmt.Sprintf("Your file ends after answer %d of %d.", g.Answers, cases)
	case gradebook.TooManyAnswers:
		return fmt.Sprintf("Your file has %d answers, but the last case is number %d. The closing 0 0 0 is not a case.", g.Answers, cases)
	case gradebook.FileTooLong:
		return "Your file is over a megabyte too long. Check that your program stops at the end of the input."
	}
	text := fmt.Sprintf(`Word %d of your file is "%s".`, g.TokenAt, g.Token)
	if g.Answers < g.TokenAt && g.TokenAt < cases {
		text += " Nothing after it was counted."
	}
	if strconv.QuoteToASCII(g.Token) != `"`+g.Token+`"` {
		text += " Use English letters, and save the file as plain text in UTF-8."
	}
	return text
}

// describeTimes gives a range for four or more values in a row. All have the same parity.
func describeTimes(times []int) string {
	if len(times) == 0 {
		return "No value of T would work."
	}
	var ranges []string
	for len(times) > 0 {
		n := 1
		for n < len(times) && times[n] == times[0]+2*n {
			n++
		}
		text := fmt.Sprintf("any %s number from %d to %d", []string{"even", "odd"}[times[0]%2], times[0], times[n-1])
		if n < 4 {
			n, text = 1, strconv.Itoa(times[0])
		}
		ranges = append(ranges, text)
		times = times[n:]
	}
	return "It would be YES if T were " + strings.Join(ranges, " or ") + "."
}
