package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/marks"
)

// maxShown is how many items a summary has in each of its lists.
const maxShown = 10

// Headline returns a one-line summary, in ASCII and short enough for the subject of an e-mail.
func (r *Report) Headline() string {
	state := "graded"
	if !r.Complete {
		state = "INCOMPLETE"
	}
	return fmt.Sprintf("Tempter: %s. Students: %d. Needs attention: %d", state, r.Totals.Students, r.Totals.Attention)
}

// Summary returns the text for the terminal and for the run's SNS message. locate
// turns a key into a path or URL that the user can open.
func (r *Report) Summary(locate func(key string) string) string {
	var out strings.Builder
	if !r.Complete {
		out.WriteString("INCOMPLETE: not everything could be graded.\n\n")
	}
	v := r.Totals.Verdicts
	fmt.Fprintf(&out, "Students: %d. Inputs: %d. AC %d, WA %d, MISSING %d, JE %d.\n",
		r.Totals.Students, r.Totals.Inputs, v[gradebook.AC], v[gradebook.WA], v[gradebook.Missing], v[gradebook.JE])
	if len(r.Changes) > 0 {
		fmt.Fprintf(&out, "Grades changed since the previous run: %d.\n", len(r.Changes))
	}
	r.writeTable(&out)
	r.writeNotes(&out)
	for i, step := range r.nextSteps() {
		if i == 0 {
			out.WriteString("\nNext:\n")
		}
		fmt.Fprintf(&out, "  %d. %s\n", i+1, layout.Printable(step))
	}
	fmt.Fprintf(&out, "\nReport: %s\n", locate(Key(r.Run, HTML)))
	return out.String()
}

func (r *Report) openSheets() []*Sheet {
	return slices.DeleteFunc(slices.Clone(r.distinctSheets()), func(s *Sheet) bool { return !s.isOpen() })
}

// writeTable writes a line for each open assignment.
func (r *Report) writeTable(out *strings.Builder) {
	sheets := r.openSheets()
	if len(sheets) == 0 {
		return
	}
	hasMarks := slices.ContainsFunc(sheets, func(s *Sheet) bool { return s.Export != nil })
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\n\tHanded in\tAll right")
	if hasMarks {
		fmt.Fprint(table, "\timport\tregrade\tcheck\tmissing\twithheld\tColumn")
	}
	for _, s := range sheets {
		var students, handedIn, allRight int
		for _, result := range s.Results {
			if result.Feedback != "" {
				students++
			}
			if result.HandedIn {
				handedIn++
			}
			if result.Score > 0 && result.Score == result.MaxScore {
				allRight++
			}
		}
		fmt.Fprintf(table, "\n%s\t%d of %d\t%d", layout.Printable(cmp.Or(s.Name, "all")), handedIn, students, allRight)
		if !hasMarks {
			continue
		}
		for _, state := range append(slices.Clone(marks.InFiles), marks.Withheld) {
			fmt.Fprintf(table, "\t%d", s.count(state))
		}
		column := "none"
		if s.Column != "" {
			column = fmt.Sprintf("%s, out of %s", layout.Printable(s.Column), strconv.FormatFloat(s.Points, 'f', -1, 64))
		}
		fmt.Fprint(table, "\t", column)
	}
	fmt.Fprintln(table)
	_ = table.Flush() // to memory
}

func (r *Report) writeNotes(out *strings.Builder) {
	if len(r.Attention) > 0 {
		fmt.Fprintf(out, "\nNeeds attention (%d):\n", len(r.Attention))
	}
	for _, note := range r.Attention[:min(maxShown, len(r.Attention))] {
		subject := layout.Printable(cmp.Or(note.Path, note.Student))
		if name, _, _ := strings.Cut(note.Student, "_"); !strings.Contains(subject, name) {
			subject = layout.Printable(note.Student) + ", " + subject
		}
		// Only lines to paste keep their line ends, and those have no user's text unquoted.
		message, lines, _ := strings.Cut(note.Message, layout.Settings+":\n")
		message = layout.Printable(fmt.Sprintf("%.1000s", message)) // the report has the whole
		if lines != "" && note.Kind == gradebook.Class {
			message += layout.Settings + ":\n\n" + lines + "\n"
		}
		fmt.Fprintf(out, "  %-11s  %s\n", note.Kind, strings.TrimPrefix(subject+": "+message, ": "))
	}
	if more := len(r.Attention) - maxShown; more > 0 {
		fmt.Fprintf(out, "  and %d more, in the report\n", more)
	}
}

// nextSteps says what staff should do with the run, in order. Its paths are beside report.html.
func (r *Report) nextSteps() (steps []string) {
	add := func(format string, items []string) {
		if len(items) > 0 {
			steps = append(steps, fmt.Sprintf(format, layout.ListSome(items[:min(len(items), maxShown)], len(items))))
		}
	}
	if len(r.Attention) > 0 {
		steps = append(steps, "Deal with what needs attention, and grade again.")
	}
	var byHand, noAnswers, exports, advice, feedback []string
	files := map[marks.State][]string{}
	for _, s := range r.openSheets() {
		folder := layout.AsFolder(s.Name)
		for row, result := range s.Results {
			name := strings.TrimSuffix(r.nameIn(s, row)+" in "+s.Name, " in ")
			switch m := cmp.Or(result.Mark, &gradebook.Mark{}); {
			case !slices.Contains(r.Sheets, s): // its parts have named them
			case result.ByHand && m.Existing == "":
				byHand = append(byHand, name)
			case result.ByHand && m.Existing != m.Value:
				byHand = append(byHand, fmt.Sprintf("%s (it scores %s, and the gradebook has %s)", name, cmp.Or(m.Value, "nothing yet"), layout.Printable(m.Existing)))
			case result.NoAnswers && m.Existing == "":
				noAnswers = append(noAnswers, name)
			}
		}
		for _, state := range marks.InFiles {
			if s.count(state) > 0 {
				files[state] = append(files[state], folder+state.File())
				exports = lms.AppendNew(exports, fmt.Sprintf("%s (saved %s)", s.Export.File, s.Roster.Saved.Format("2006-01-02 15:04 UTC")))
				advice = lms.AppendNew(advice, s.Roster.Advice)
				feedback = lms.AppendNew(feedback, folder+Feedback)
			}
		}
		if s.Export == nil {
			feedback = append(feedback, folder+Feedback)
		}
	}
	add("Check that the work placed by hand is theirs: %s.", byHand)
	add("Look at those who handed in no answers, only such files as sources: %s.", noAnswers)
	add("If marks were entered since %s, export again and grade again.", exports)
	add("When you upload: %s.", slices.DeleteFunc(advice, func(text string) bool { return text == "" }))
	add("Upload %s.", files[marks.Import])
	add("If you accept the higher marks, such as for late work, upload %s.", files[marks.Regrade])
	add("If the download and the inputs are the right ones, upload %s.", files[marks.Check])
	add("When no more work can come, upload the zeros in %s.", files[marks.Missing])
	add("Return %s to the students.", feedback)
	return steps
}
