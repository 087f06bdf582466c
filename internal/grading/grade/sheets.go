package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/marks"
	"example.com/tempter/internal/grading/report"
)

// addMarks makes a sheet for each assignment, and one for the whole run if that is one assignment.
func (w *run) addMarks() {
	r := w.report
	isSum := len(w.parts) > 1 && r.Assignment != ""
	for _, p := range w.parts {
		s := &report.Sheet{Title: r.Title(), Export: p.Export}
		fault := p.Problem
		switch isAll := len(p.columns) == len(p.Inputs); {
		case isAll && p.Folder != "":
			s.Name, s.Title = p.Name(), cmp.Or(p.Column, p.Name())
			r.Sheets = append(r.Sheets, s)
		case len(w.parts) > 1 && p.Export != nil:
			fault = "inputs in no folder get no marks beside those in folders; move them into one"
		case !isAll && r.Assignment == "" && isWorksheet(p.Export):
			fault = "the prefix leaves out some of the assignment's inputs; if they should not count, give the run a title with --assignment"
		}
		if len(w.parts) == 1 {
			r.WholeSheet = s
			fault = cmp.Or(w.class.TitleProblem, fault)
		}
		if fault = w.fillSheet(s, fault, p); !isSum {
			w.noteSheet(s, fault)
		}
	}
	if isSum {
		r.WholeSheet = &report.Sheet{Title: r.Assignment, Export: w.roster}
		fault := w.class.TitleProblem
		if isWorksheet(w.roster) {
			fault = "a Moodle worksheet is one assignment's, and takes no sum of several; give a prefix, or no title"
		}
		w.noteSheet(r.WholeSheet, w.fillSheet(r.WholeSheet, fault, w.parts...))
	}
	maxScore := gradebook.MaxScore(r.Inputs)
	for row := range r.Students {
		total, _ := w.resultOf(row, w.parts)
		r.Students[row].Total = total.Total
		r.Students[row].Uncounted = maxScore - total.MaxScore
	}
	r.Attention = slices.DeleteFunc(r.Attention, func(note gradebook.Note) bool {
		return note.Kind != gradebook.Incomplete && slices.ContainsFunc(w.parts, func(p *part) bool { return p.Closed && p.Name() == note.Assignment })
	})
}

func isWorksheet(export *lms.Roster) bool { return export != nil && export.Platform == lms.Moodle }

// fillSheet applies the rule to each student's work for some parts. fault says why no export
// can take the marks. It returns that, or else any fault that it finds with the column.
func (w *run) fillSheet(s *report.Sheet, fault string, parts ...*part) string {
	s.Closed = true
	for _, p := range parts {
		s.HasWork = s.HasWork || p.HasWork
		s.Closed = s.Closed && p.Closed
		s.Partial = s.Partial || p.Partial
		s.Rule.HasUnclaimed = s.Rule.HasUnclaimed || p.HasUnclaimed
		if p.Unopened != "" {
			s.Rule.Problem = p.Unopened + " cannot be read"
		}
		for _, c := range p.columns {
			s.Columns = append(s.Columns, c.index)
			if verdict := w.report.Inputs[c.index].Verdict; verdict != "" {
				s.Rule.Problem = fmt.Sprintf("%s is %s", layout.Inputs+c.path, verdict)
			} else {
				s.MaxScore++
			}
		}
	}
	if s.Export != nil {
		s.Cells = s.Export.Column(s.Title, s.MaxScore)
		if fault = cmp.Or(fault, describeColumnProblem(s.Cells, s.Name)); fault == "" {
			s.Column, s.Points = s.Cells.Title, s.Cells.Points()
		}
	}
	hasBadInput := s.Rule.Problem != ""
	s.Rule.IsClosed = s.Closed
	s.Rule.Problem = cmp.Or(s.Rule.Problem, fault)
	for row := range w.class.Students {
		w.decide(s, row, parts, hasBadInput)
	}
	return fault
}

// resultOf adds up one student's work for some parts, with what the rule needs to know of it.
func (w *run) resultOf(row int, parts []*part) (result gradebook.Result, facts marks.Work) {
	shares := 0.0
	for _, p := range parts {
		k := p.works[row]
		for _, c := range p.columns {
			g := &k.student.Grades[c.index]
			input := cmp.Or(g.Own, &w.report.Inputs[c.index])
			if input.Verdict == "" {
				result.MaxScore++
			}
			if g.Verdict == gradebook.AC {
				result.Score++
			} else if g.Verdict == gradebook.WA && input.Cases > 0 && p.Partial {
				shares += float64(*g.Right) / float64(input.Cases)
			}
		}
		result.HandedIn = result.HandedIn || k.HandedIn
		result.ByHand = result.ByHand || k.ByHand
		result.Unused = append(result.Unused, k.Unused...)
		facts.Doubt = cmp.Or(facts.Doubt, strings.TrimPrefix(k.doubt.Path+": "+k.doubt.Message, ": "))
		facts.HasFiles = result.HandedIn
		facts.HasAnswers = facts.HasAnswers || k.downloads != nil
		facts.HardInput = cmp.Or(facts.HardInput, p.hardInput(k))
	}
	if slices.ContainsFunc(parts, func(p *part) bool { return p.Partial }) {
		result.PartialScore = new(float64(result.Score) + shares)
	}
	return result, facts
}

// decide adds one student to a sheet. It notes a doubt that withholds their mark, or that no export could settle.
func (w *run) decide(s *report.Sheet, row int, parts []*part, hasBadInput bool) {
	result, facts := w.resultOf(row, parts)
	person := w.class.Students[row].Person
	result.Feedback = w.class.Students[row].OwnFeedback
	if k := parts[0].works[row]; len(parts) == 1 {
		person, result.Feedback, result.Group = k.Person, k.Feedback, k.Group
	}
	result.NoAnswers = facts.HasFiles && !facts.HasAnswers && facts.Doubt == "" && !hasBadInput
	result.InDoubt = result.Feedback != "" && (facts.Doubt != "" || hasBadInput)
	if s.Export != nil && person >= 0 {
		cell := s.Cells.Cells[person]
		mark := gradebook.Mark{Existing: cell.Mark}
		mark.Value, cell.IsLower = s.Cells.Mark(cell, result.Points())
		mark.State, mark.Reason = marks.Decide(s.Rule, facts, cell)
		if facts.Doubt != "" || s.Rule.Problem != "" || mark.State == marks.Withheld {
			mark.Value = ""
		}
		result.InDoubt = mark.State == marks.Withheld || mark.State == marks.Check
		if s.HasWork || mark.Reason == marks.NotDownloaded {
			result.Mark = &mark
		}
	}
	for _, p := range parts {
		k := p.works[row]
		hasOwnNote := k.IsNoted || k.doubt == k.Dispute || k.doubt.Kind == "" || k.doubt.Kind == gradebook.Incomplete
		if note := k.doubt; result.InDoubt && !hasOwnNote && (s.Rule.Problem == "" || s.Export == nil && p.Problem == "") {
			note.Assignment = p.Name()
			w.note(note)
		}
	}
	result.InDoubt = result.InDoubt && s.HasWork
	s.People = append(s.People, person)
	s.Results = append(s.Results, result)
}

// noteSheet adds the notes that an assignment needs only once.
func (w *run) noteSheet(s *report.Sheet, fault string) {
	add := func(kind gradebook.Kind, format string, n int, reason string) {
		if n > 0 {
			w.note(gradebook.Note{Kind: kind, Assignment: s.Name, Path: layout.Inputs + layout.AsFolder(s.Name), Message: fmt.Sprintf(format, n, reason)})
		}
	}
	var absent, checks int
	hardInput := ""
	for _, result := range s.Results {
		switch m := cmp.Or(result.Mark, &gradebook.Mark{}); {
		case m.State == marks.Check:
			checks++
			hardInput = cmp.Or(hardInput, m.Reason)
		case m.State == marks.Withheld && m.Reason == marks.NotDownloaded:
			absent++
		}
	}
	if fault != "" && s.HasWork && !s.Closed {
		add(gradebook.Class, "no mark can be imported: %[2]s", 1, fault)
	}
	add(gradebook.Withheld, "some marks are withheld (%d), since %s; download the submissions again", absent, marks.NotDownloaded)
	add(gradebook.Check, "some marks are only in check.csv (%d), since %s; check that this is the right download, and that the input is the one that was handed out. "+
		"If so, upload that file too", checks, hardInput)
}

// describeColumnProblem lists the columns of an export that lacks an assignment's, with what to type.
func describeColumnProblem(c *lms.Column, assignment string) string {
	switch {
	case c.Others == nil:
		return c.Problem
	case assignment == "":
		return fmt.Sprintf("%s. Its columns are %s. Name the right one, as in --assignment %s", c.Problem, strings.Join(c.Others, ", "), c.Others[0])
	}
	return fmt.Sprintf("%s. Its columns are %s. Name the right one in %s:\nassignments:\n  %q: {column: %s}", c.Problem, strings.Join(c.Others, ", "), layout.Settings, assignment, c.Others[0])
}
