package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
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

// HasNews reports whether a published report tells anything that the previous did not.
func (r *Report) HasNews() bool {
	if r.Previous == "" {
		return r.Totals.Students > 0 || len(r.Attention) > 0
	}
	return !r.Complete || len(r.Changes) > 0 || r.hasNewNotes
}

// Summary returns the text for the terminal and for the run's SNS message. locate
// turns a key into a path or URL that the user can open.
func (r *Report) Summary(locate func(key string) string) string {
	var out strings.Builder
	writeAlarm(&out, r)
	v := r.Totals.Verdicts
	fmt.Fprintf(&out, "Students: %d. Inputs: %d. AC %d, WA %d, MISSING %d, JE %d.\n",
		r.Totals.Students, r.Totals.Inputs, v[gradebook.AC], v[gradebook.WA], v[gradebook.Missing], v[gradebook.JE])
	for _, d := range r.Downloads[:min(maxShown, len(r.Downloads))] {
		forInputs := ""
		if d.Answers != "" {
			forInputs = ", for " + layout.Printable(layout.Inputs+d.Answers)
		}
		fmt.Fprintf(&out, "Read %s as %s's download%s. Students in it: %d.\n", layout.Printable(d.StoredAt), d.Platform, forInputs, d.Students)
	}
	if r.Roster != nil {
		kind := r.Roster.Platform
		if kind == lms.Plain {
			kind = "your own list"
		}
		fmt.Fprintf(&out, "Roster: %s. Students on it: %d.\n", kind, r.Roster.Students)
	}
	writeGuesses(&out, r)
	if r.Previous != "" {
		fmt.Fprintf(&out, "Grades changed since run %s: %d.\n", layout.Printable(r.Previous), len(r.Changes))
	}
	writeMarks(&out, r)
	writeNonAnswers(&out, r)
	writeNotes(&out, r)
	writeFiles(&out, r, locate)
	writeAdvice(&out, r)
	return out.String()
}

// writeAlarm writes the warning that comes first if no grade can be trusted.
func writeAlarm(out *strings.Builder, r *Report) {
	switch {
	case !r.Complete:
		out.WriteString("INCOMPLETE: not everything could be read. Do not use these grades.\n\n")
	case len(r.Attention) > 0 && r.Attention[0].Kind == gradebook.Class:
		fmt.Fprintf(out, "CHECK THE CLASS: %s\n\n", describe(r.Attention[0]))
	}
}

func writeGuesses(out *strings.Builder, r *Report) {
	matches := map[gradebook.Match]int{}
	var joined, byName, ofSeveral, byStaff, late, unassigned int
	for _, student := range r.Students {
		if len(student.Aliases) > 0 && student.ID == "" { // with a roster, that is no guess
			joined++
		}
		if student.FoundByName {
			byName++
		}
		for _, g := range student.Grades {
			if g.Verdict != gradebook.Missing {
				matches[g.Match]++
			}
			if g.Attempt == gradebook.AddedByStaff {
				byStaff++
			} else if g.Attempt != "" {
				ofSeveral++
			}
			if g.Late {
				late++
			}
			if g.Own != nil && g.Own.Path == "" {
				unassigned++
			}
		}
	}
	line := func(what string, count int) {
		if count > 0 {
			fmt.Fprintf(out, "%s: %d.\n", what, count)
		}
	}
	line("Files with the right name in another folder", matches[gradebook.ByBaseName])
	line("Files with a slightly different name, such as a-1.out for a.out", matches[gradebook.Renamed])
	line("Misnamed files that were accepted because their assignment has only one input", matches[gradebook.OnlyInput])
	line("Files that are the latest of several attempts", ofSeveral)
	line("Files in a student's own folder that replace one in a download", byStaff)
	line("Files handed in late", late)
	line("Grades that are JE because a student is not on the roster, or has no personal input", unassigned)
	line("Students known by another name or id in a download", joined)
	line("Students found on the roster by their name, not their id", byName)
}

// writeMarks counts each import file's marks, and lists those that differ from the roster's.
func writeMarks(out *strings.Builder, r *Report) {
	counts := func(s *course.Sheet) string {
		return fmt.Sprintf("%d to import, %d to regrade, %d withheld, %d left as they are", countMarks(s, gradebook.MarkImported),
			countMarks(s, gradebook.MarkRegraded), countMarks(s, gradebook.MarkWithheld), countMarks(s, gradebook.MarkKept))
	}
	whole := r.sheet("")
	if whole != nil && !whole.IsSecondary {
		fmt.Fprintf(out, "Marks: %s.\n", counts(whole))
	}
	for _, a := range r.Assignments {
		s := r.sheet(a.Name + "/")
		switch {
		case s != nil && !s.IsSecondary:
			fmt.Fprintf(out, "Marks for %s: %s.\n", layout.Printable(a.Name), counts(s))
		case a.Note != "" && (len(r.Assignments) > 1 || whole == nil):
			fmt.Fprintf(out, "%s: %s.\n", layout.Printable(a.Name), layout.Printable(a.Note))
		}
	}
	for _, s := range r.sheets {
		if !s.IsSecondary {
			writeExistingMarks(out, r, s)
		}
	}
}

// writeExistingMarks lists the roster's marks that a sheet's scores do not confirm.
func writeExistingMarks(out *strings.Builder, r *Report, s *course.Sheet) {
	var regraded, kept []string
	from, to := r.Columns(s.Folder)
	for row, student := range r.Students {
		mark := s.MarkOf(&r.Class.Students[row])
		if mark == nil || mark.Existing == "" {
			continue
		}
		start := layout.Printable(student.Name) + ": " + layout.Printable(mark.Existing)
		switch mark.State {
		case gradebook.MarkRegraded:
			regraded = append(regraded, fmt.Sprintf("%s -> %s; %s", start, mark.Value, r.describeWorkChange(student.Grades[from:to])))
		case gradebook.MarkKept:
			why, _, _ := strings.Cut(mark.Reason, "; ") // the rest is advice on a withheld mark
			kept = append(kept, start+"; "+layout.Printable(why))
		}
	}
	writeList(out, "These scores differ from the roster's marks, and are only in "+layout.Printable(s.Folder+Regrade), regraded)
	writeList(out, "These marks are left as they are, and are not in "+layout.Printable(s.Folder+Import), kept)
}

// writeFiles says where the files are.
func writeFiles(out *strings.Builder, r *Report, locate func(key string) string) {
	fmt.Fprintf(out, "\nReport:    %s\nVerdicts:  %s\n", locate(Key(r.Run, HTML)), locate(Key(r.Run, CSV)))
	for _, a := range r.Assignments {
		if a.Files != nil {
			fmt.Fprintf(out, "%-10s %s has %s\n", layout.Printable(a.Name)+":", layout.Printable(locate(Key(r.Run, a.Name+"/"))), strings.Join(a.Files, ", "))
		}
	}
	if !r.Complete {
		return
	}
	whole := r.sheet("")
	switch {
	case whole == nil:
	case whole.IsSecondary:
		out.WriteString("\nOnly if you want one mark for all the assignments together:\n")
	case whole.IsRepeat:
		out.WriteString("\nThese have the same marks, so you can upload either:\n")
	}
	fmt.Fprintf(out, "Feedback:  %s\n", locate(Key(r.Run, Feedback)))
	labels := map[string]string{Import: "Import:", Regrade: "Regrade:"}
	for _, file := range r.importFiles("") {
		fmt.Fprintf(out, "%-10s %s\n", labels[file.Name], locate(Key(r.Run, file.Name)))
	}
}

// writeAdvice says what to know before uploading any of the import files.
func writeAdvice(out *strings.Builder, r *Report) {
	var advice []string
	for _, s := range r.sheets {
		if !s.IsSecondary {
			advice = append(advice, r.adviceOn(s)...)
		} else if s.Folder == "" {
			advice = append(advice, r.adviseOnInputs())
		}
	}
	if advice != nil {
		out.WriteString("\nBefore you upload:\n")
	}
	for i, line := range advice {
		if line != "" && !slices.Contains(advice[:i], line) {
			fmt.Fprintf(out, "  %s\n", layout.Printable(line))
		}
	}
}

// describeWorkChange helps staff to tell late work from a mark that they changed by hand.
func (r *Report) describeWorkChange(grades []gradebook.Grade) string {
	changedIn := ""
	for _, g := range grades {
		changedIn = max(changedIn, g.ChangedIn)
	}
	switch {
	case changedIn == r.Run:
		return "the work has changed since the previous run"
	case changedIn != "":
		at, _ := time.Parse(runTime, changedIn[:min(len(changedIn), len(runTime))]) // Tempter named the run
		return "the work changed before the run of " + at.Format(time.DateOnly)
	case r.Previous == "":
		return "there is no earlier run to compare the work with"
	}
	return "the work is unchanged since Tempter first marked it"
}

func writeNonAnswers(out *strings.Builder, r *Report) {
	var names []string
	for _, student := range r.Students {
		if student.NoAnswers {
			names = append(names, layout.Printable(student.Name))
		}
	}
	writeList(out, "These students score 0 for an assignment, because they handed in no answers, only files such as source code", names)
}

func writeList(out *strings.Builder, heading string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(out, "\n%s (%d):\n", heading, len(lines))
	}
	for _, line := range lines[:min(maxShown, len(lines))] {
		fmt.Fprintf(out, "  %s\n", line)
	}
	if len(lines) > maxShown {
		fmt.Fprintf(out, "  and %d more, in the report\n", len(lines)-maxShown)
	}
}

func writeNotes(out *strings.Builder, r *Report) {
	if len(r.Attention) == 0 {
		return
	}
	fmt.Fprintf(out, "\nNeeds attention (%d):\n", r.Totals.Attention)
	shown := r.Attention[:min(maxShown, len(r.Attention))]
	for _, note := range shown {
		fmt.Fprintf(out, "  %-11s  %s\n", note.Kind, describe(note))
	}
	more := r.Totals.Attention - gradebook.CountNotes(shown)
	if more > 0 {
		fmt.Fprintf(out, "  and %d more, in the report\n", more)
	}
}

func describe(note gradebook.Note) string {
	message := fmt.Sprintf("%.500s", note.Message) // the report has the whole
	return strings.TrimPrefix(layout.Printable(cmp.Or(note.Path, note.Student))+": "+layout.Printable(message), ": ")
}
