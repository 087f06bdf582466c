package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/gradebook"
)

const goneMessage = "work that was graded in the previous run is gone; check that no download or folder was replaced"

// previousReport is the part of report.json that a comparison needs.
type previousReport struct {
	Attention   []gradebook.Note
	Decided     []string
	Assignments []gradebook.Assignment
	Inputs      []previousInput
	Students    []previousStudent
}

type previousInput struct {
	Path    string
	Version string
	Verdict gradebook.Verdict
}

type previousStudent struct {
	Name string
	gradebook.Identity
	Grades  []previousGrade
	Results []gradebook.Result `json:"assignments"`
}

type previousGrade struct {
	Input     string
	Verdict   gradebook.Verdict
	File      string
	Own       *previousInput
	ChangedIn string `json:"changed_in"`
	Removed   bool
	Right     *int
}

// compare fills in the changes since the previous run, and returns its report. That
// is nil if there is none.
func (r *Report) compare(ctx context.Context, s store.Store) (*previousReport, error) {
	r.Changes = []gradebook.Change{}
	for row := range r.Students {
		r.findNeverMarked(&r.Students[row], nil, nil)
	}
	if r.Previous == "" || !r.Complete && len(r.Inputs) == 0 {
		return nil, nil
	}
	key := Key(r.Previous, JSON)
	before, _, err := store.ReadJSON[previousReport](ctx, s, key)
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrMalformed) {
		r.warn(gradebook.Note{Path: key, Message: "the previous report is gone or damaged, so no changes are listed"})
	}
	if isUnusable(err) {
		r.Previous = ""
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if r.Previous > r.Run {
		r.warn(gradebook.Note{Path: key, Message: "the previous run is dated in the future; check the clock or the time that it was given"})
	}
	r.listChanges(before)
	slices.SortFunc(r.Changes, func(a, b gradebook.Change) int {
		return cmp.Or(cmp.Compare(a.Student, b.Student), cmp.Compare(a.Input, b.Input))
	})
	r.warnOfLosses()
	return &before, nil
}

// lacksAny reports whether any of the notes is not in the report, which may be nil.
func (p *previousReport) lacksAny(notes []gradebook.Note) bool {
	known := map[gradebook.Note]bool{}
	if p != nil {
		for _, note := range p.Attention {
			known[note] = true
		}
	}
	return slices.ContainsFunc(notes, func(note gradebook.Note) bool { return !known[note] })
}

// findRemovedSince marks the work that has gone since a run that was over another prefix,
// and so is not the previous one.
func (r *Report) findRemovedSince(ctx context.Context, s store.Store) error {
	for _, run := range r.history.others {
		other, _, err := store.ReadJSON[previousReport](ctx, s, Key(run, JSON))
		if err != nil && !isUnusable(err) {
			return err
		}
		pairs, _ := r.pairStudents(other.Students)
		inputs := other.inputsByPath()
		for row, before := range pairs {
			was := before.gradesByInput()
			for column := range r.Students[row].Grades {
				g := &r.Students[row].Grades[column]
				path := validUTF8(g.Input)
				g.Removed = g.Removed || isRemoved(g, was[path], r.Inputs[column], inputs[path])
			}
		}
	}
	return nil
}

// isRemoved reports whether a file that answered the same input has gone.
func isRemoved(g *gradebook.Grade, old previousGrade, input gradebook.Input, oldInput previousInput) bool {
	wasThere := old.Verdict == gradebook.AC || old.Verdict == gradebook.WA || old.Removed
	return wasThere && g.Verdict == gradebook.Missing && g.File == "" && input.Version == oldInput.Version
}

func (p *previousReport) inputsByPath() map[string]previousInput {
	inputs := map[string]previousInput{}
	for _, input := range p.Inputs {
		inputs[input.Path] = input
	}
	return inputs
}

// gradesByInput returns none for a nil student.
func (s *previousStudent) gradesByInput() map[string]previousGrade {
	grades := map[string]previousGrade{}
	if s != nil {
		for _, g := range s.Grades {
			grades[g.Input] = g
		}
	}
	return grades
}

func (r *Report) warn(note gradebook.Note) {
	note.Kind = gradebook.Warning
	r.Attention = append(r.Attention, note)
}

// warnOfLosses notes the changes that are unlikely to be the students' own doing.
func (r *Report) warnOfLosses() {
	isOffRoster := map[string]bool{} // someone who has left is no longer tied to their personal inputs
	for _, student := range r.Students {
		isOffRoster[student.Name] = student.OffRoster
	}
	lostByInput := map[string]int{}
	lastStudent := ""
	for _, change := range r.Changes {
		if change.Cause == gradebook.ChangedInput && change.Before == gradebook.AC && !isOffRoster[change.Student] {
			lostByInput[change.Input]++
		}
		if change.Cause == gradebook.RemovedSubmission && change.Student != lastStudent {
			lastStudent = change.Student
			r.warn(gradebook.Note{Student: change.Student, Input: change.Input, Message: goneMessage})
		}
	}
	for input, lost := range lostByInput {
		r.warn(gradebook.Note{Path: input, Message: fmt.Sprintf(
			"the input or its official answers changed, and took the point from students who had it (%d); if they answered the old input, put it back", lost)})
	}
}

func (r *Report) listChanges(before previousReport) {
	inputs := before.inputsByPath()
	pairs, gone := r.pairStudents(before.Students)
	for row := range r.Students {
		r.findNeverMarked(&r.Students[row], &before, pairs[row])
		r.addChanges(&r.Students[row], pairs[row], inputs)
	}
	for _, student := range gone {
		hadWork := false
		for _, g := range student.Grades {
			if strings.HasPrefix(g.Input, r.Prefix) {
				r.Changes = append(r.Changes, gradebook.Change{Student: student.Name, Input: g.Input, Before: g.Verdict, Cause: gradebook.RemovedStudent})
				hadWork = hadWork || g.File != ""
			}
		}
		if hadWork && !student.OffRoster && student.ID == "" { // someone who was on a roster has left
			r.warn(gradebook.Note{Student: student.Name, Message: goneMessage})
		}
	}
}

// addChanges lists how one student's grades differ from what they were. New work for an
// assignment that never had a mark sets no ChangedIn, since it makes no mark out of date.
func (r *Report) addChanges(student *gradebook.Student, before *previousStudent, inputs map[string]previousInput) {
	neverMarked := map[string]bool{}
	for i, result := range student.Results {
		neverMarked[r.Assignments[i].Name+"/"] = result.NeverMarked
	}
	name := validUTF8(student.Name)
	was := before.gradesByInput()
	for column := range student.Grades {
		g := &student.Grades[column]
		path := validUTF8(g.Input)
		old := was[path]
		delete(was, path)
		g.Removed = isRemoved(g, old, r.Inputs[column], inputs[path])
		g.ChangedIn = old.ChangedIn
		hadMark := !neverMarked[layout.TopFolder(path)]
		if hadMark && old.Right != nil && g.Right != nil && *old.Right != *g.Right { // which matters to partial credit
			g.ChangedIn = r.Run
		}
		if old.Verdict == g.Verdict || g.Verdict == gradebook.Ungraded {
			continue
		}
		change := gradebook.Change{Student: name, Input: path, Before: old.Verdict, After: g.Verdict, Cause: gradebook.NewSubmission}
		switch {
		case before == nil:
			change.Cause = gradebook.AddedStudent
		case g.Removed:
			change.Cause = gradebook.RemovedSubmission
		case old.Verdict == "":
			change.Cause = gradebook.AddedInput
		case old.Verdict == gradebook.JE || g.Verdict == gradebook.JE, inputs[path].Version != r.Inputs[column].Version:
			change.Cause = gradebook.ChangedInput
		case old.Own != nil && g.Own != nil && old.Own.Version != g.Own.Version:
			change.Cause = gradebook.ChangedInput
		}
		r.Changes = append(r.Changes, change)
		if hadMark && change.Cause == gradebook.NewSubmission || change.Cause == gradebook.AddedStudent && g.File != "" {
			g.ChangedIn = r.Run
		}
	}
	for path, old := range was {
		if strings.HasPrefix(path, r.Prefix) {
			r.Changes = append(r.Changes, gradebook.Change{Student: name, Input: path, Before: old.Verdict, Cause: gradebook.RemovedInput})
		}
	}
}

// validUTF8 replaces invalid bytes as JSON does. A local file's name may have them.
func validUTF8(name string) string { return strings.Map(func(r rune) rune { return r }, name) }
