package main

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/tempter/internal/attention"
	"example.com/tempter/internal/course"
	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/report"
)

// maxShown is how many notes, and how many downloads, the terminal lists.
const maxShown = 10

// summary returns what the terminal says of a run. locate turns a key into what
// the user would open.
func summary(r *report.Report, locate func(key string) string) string {
	var out strings.Builder
	writeAlarm(&out, r)
	v := r.Totals.Verdicts
	fmt.Fprintf(&out, "Students: %d. Inputs: %d. AC %d, WA %d, MISSING %d, JE %d.\n",
		r.Totals.Students, r.Totals.Inputs, v[report.AC], v[report.WA], v[report.Missing], v[report.JE])
	for _, d := range r.Downloads[:min(maxShown, len(r.Downloads))] {
		fmt.Fprintf(&out, "Read %s as %s's download, for %s. Students in it: %d.\n",
			layout.Printable(d.Path), d.Platform, layout.Printable(layout.Inputs+d.Answers), d.Students)
	}
	if r.Roster != nil {
		fmt.Fprintf(&out, "Roster: %s. Students on it: %d.\n", r.Roster.Platform, r.Roster.Students)
	}
	writeGuesses(&out, r)
	if r.Previous != "" {
		fmt.Fprintf(&out, "Grades changed since run %s: %d.\n", layout.Printable(r.Previous), len(r.Changes))
	}
	writeNotes(&out, r)
	fmt.Fprintf(&out, "\nReport:    %s\nGradebook: %s\n", locate(report.Key(r.Run, report.HTML)), locate(report.Key(r.Run, report.CSV)))
	if r.Complete {
		fmt.Fprintf(&out, "Feedback:  %s\n", locate(report.Key(r.Run, report.Feedback)))
	}
	if r.Complete && r.Roster != nil {
		fmt.Fprintf(&out, "Import:    %s\n", locate(report.Key(r.Run, report.Import)))
	}
	if r.Roster != nil && r.Roster.Advice != "" {
		fmt.Fprintf(&out, "Before you upload it: %s.\n", layout.Printable(r.Roster.Advice))
	}
	return out.String()
}

// writeAlarm says first what makes all the rest doubtful.
func writeAlarm(out *strings.Builder, r *report.Report) {
	switch {
	case !r.Complete:
		out.WriteString("INCOMPLETE: not everything could be read. Do not use these grades.\n\n")
	case len(r.Attention) > 0 && r.Attention[0].Kind == attention.Class:
		fmt.Fprintf(out, "CHECK THE CLASS: %s\n\n", describe(r.Attention[0]))
	}
}

func writeGuesses(out *strings.Builder, r *report.Report) {
	guesses := map[string]int{}
	var joined, byName, ofSeveral, late int
	for _, student := range r.Students {
		joined += min(len(student.Aliases), 1)
		if student.FoundByName {
			byName++
		}
		for _, g := range student.Grades {
			if g.Guess != "" {
				guesses[g.Guess]++
			}
			if g.Attempt != "" {
				ofSeveral++
			}
			if g.Late {
				late++
			}
		}
	}
	line := func(what string, count int) {
		if count > 0 {
			fmt.Fprintf(out, "%s: %d.\n", what, count)
		}
	}
	line("Files matched by their base name, not their path", guesses[course.ByBaseName.Guess()])
	line("Files matched by a guess at what their name was", guesses[course.Renamed.Guess()])
	line("Files taken as the answer because only one input is in question", guesses[course.Sole.Guess()])
	line("Files that are the latest of several attempts", ofSeveral)
	line("Files handed in late", late)
	line("Students known by another name or id in a download", joined)
	line("Students found on the roster by their name, not their id", byName)
}

func writeNotes(out *strings.Builder, r *report.Report) {
	if len(r.Attention) == 0 {
		return
	}
	fmt.Fprintf(out, "\nNeeds attention (%d):\n", r.Totals.Attention)
	shown := r.Attention[:min(maxShown, len(r.Attention))]
	for _, note := range shown {
		fmt.Fprintf(out, "  %-11s  %s\n", note.Kind, describe(note))
	}
	if more := r.Totals.Attention - attention.Count(shown); more > 0 {
		fmt.Fprintf(out, "  and %d more, in the report\n", more)
	}
}

func describe(note attention.Note) string {
	return layout.Printable(cmp.Or(note.Path, note.Student)) + ": " + layout.Printable(note.Message)
}
