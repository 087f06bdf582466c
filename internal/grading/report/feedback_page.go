package report

import (
	"bufio"
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"slices"

	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
)

//go:embed feedback.css
var feedbackStyle string

// A feedbackFile is a student's grade for one input, with what their page needs of the input.
type feedbackFile struct {
	*gradebook.Grade
	column int
	cases  int
	maze   *explain.Case // of the first miss; nil if there is none
}

// isUntiedPersonalInput reports whether an input is some student's own, in a run that has
// no roster to say whose. Its path holds that student's id, so no page may show it.
func (r *Report) isUntiedPersonalInput(input gradebook.Input) bool {
	_, _, isPersonal := layout.CutPersonal(input.Path)
	return isPersonal && r.Roster == nil
}

// feedbackFiles returns the grades that a student's page shows, in natural order.
func (r *Report) feedbackFiles(s *gradebook.Student) []feedbackFile {
	files := make([]feedbackFile, 0, len(s.Grades))
	for column := range s.Grades {
		if r.isUntiedPersonalInput(r.Inputs[column]) {
			continue
		}
		g := &s.Grades[column]
		input := cmp.Or(g.Own, &r.Inputs[column])
		f := feedbackFile{Grade: g, column: column, cases: input.Cases}
		i := slices.IndexFunc(input.Wrong, func(c explain.Case) bool { return c.Number == g.FirstMiss })
		if i >= 0 && g.Verdict == gradebook.WA {
			f.maze = &input.Wrong[i]
		}
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b feedbackFile) int { return compareNaturally(a.Input, b.Input) })
	return files
}

// writeFeedbackPage reads only this student's row and the inputs, so that nothing
// of anyone else can reach it. It shows no [gradebook.Grade.Note], since those are for
// staff. Errors show when w is flushed.
func (r *Report) writeFeedbackPage(w *bufio.Writer, s *gradebook.Student) {
	name := html.EscapeString(validUTF8(cmp.Or(s.Group, s.FullName, s.Name)))
	fmt.Fprintf(w, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%[1]s: %[2]s</title>
<style>%[3]s</style>
<h1>%[2]s</h1>
<p class="score">%[1]s: <b>%[4]s / %[5]d</b></p>
`, html.EscapeString(r.Title()), name, feedbackStyle, formatPoints(s.Points()), r.MaxScore(s))
	if s.InDoubt {
		fmt.Fprint(w, "<p><b>This score is not final.</b></p>\n")
	}
	files := r.feedbackFiles(s)
	writeLosses(w, s, files)
	writeMazes(w, files)
	fmt.Fprint(w, "<h2>All files</h2>\n<table>\n")
	for _, f := range files {
		fmt.Fprintf(w, "<tr><th>%s<td class=%[2]s>%[2]s<td>%s%s\n", escapeName(f.Input), f.Verdict, f.summary(s), f.whichFile())
	}
	fmt.Fprint(w, "</table>\n")
}

// writeLosses lists what lost points, with the reason and the fix.
func writeLosses(w *bufio.Writer, s *gradebook.Student, files []feedbackFile) {
	groups := groupLosses(files)
	if len(groups) == 0 {
		return
	}
	fmt.Fprint(w, "<h2>What lost points</h2>\n")
	for _, group := range groups {
		f := group[0]
		var inputs []string
		for _, member := range group {
			inputs = append(inputs, escapeName(member.Input))
		}
		fmt.Fprintf(w, "<article class=%s>\n<h3><span>%[1]s</span> %s</h3>\n", f.Verdict, joinList(inputs, "and"))
		var paragraphs []string
		if f.Verdict == gradebook.WA {
			paragraphs = f.explainWrong(s)
		} else {
			paragraphs = explainMissing(group, files)
		}
		for _, paragraph := range paragraphs {
			fmt.Fprintf(w, "<p>%s</p>\n", paragraph)
		}
		fmt.Fprint(w, "</article>\n")
	}
}

// groupLosses returns a group for each WA, and one for all of an assignment's files that
// are missing for the same reason, so that one unreadable archive is explained once.
func groupLosses(files []feedbackFile) (groups [][]feedbackFile) {
	for _, f := range files {
		if f.Verdict != gradebook.WA && f.Verdict != gradebook.Missing {
			continue
		}
		i := slices.IndexFunc(groups, func(group []feedbackFile) bool {
			other := group[0]
			areMissing := f.Verdict == gradebook.Missing && other.Verdict == gradebook.Missing
			return areMissing && f.assignment() == other.assignment() && f.hasArrived() == other.hasArrived() && slices.Equal(f.Unused, other.Unused)
		})
		if i < 0 {
			groups = append(groups, []feedbackFile{f})
		} else {
			groups[i] = append(groups[i], f)
		}
	}
	return groups
}

func writeMazes(w *bufio.Writer, files []feedbackFile) {
	heading := "<h2>The first wrong answer in each file</h2>\n"
	for _, f := range files {
		if f.maze != nil {
			fmt.Fprint(w, heading)
			heading = ""
			writeMistake(w, f)
		}
	}
}
