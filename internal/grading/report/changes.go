package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/gradebook"
)

const goneMessage = "work that was graded in the previous run is gone; check that no download or folder was replaced"

// previousReport is the part of report.json that a comparison needs.
type previousReport struct {
	Attention []gradebook.Note
	Inputs    []previousInput
	Students  []previousStudent
}

type previousInput struct {
	Path    string
	Version string
	Verdict gradebook.Verdict
}

type previousStudent struct {
	Name string
	gradebook.Identity
	Grades []previousGrade
}

type previousGrade struct {
	Input     string
	Verdict   gradebook.Verdict
	File      string
	Own       *previousInput
	ChangedIn string `json:"changed_in"`
	Removed   bool
}

// compare fills in the changes since the previous run, and returns that run's notes.
func (r *Report) compare(ctx context.Context, s store.Store) (notes map[gradebook.Note]bool, _ error) {
	r.Changes = []gradebook.Change{}
	if r.Previous == "" || !r.Complete && len(r.Inputs) == 0 {
		return nil, nil
	}
	key := Key(r.Previous, JSON)
	before, _, err := store.ReadJSON[previousReport](ctx, s, key)
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrMalformed) {
		r.warn(gradebook.Note{Path: key, Message: "the previous report is gone or damaged, so no changes are listed"})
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
	notes = map[gradebook.Note]bool{}
	for _, note := range before.Attention {
		notes[note] = true
	}
	return notes, nil
}

func (r *Report) warn(note gradebook.Note) {
	note.Kind = gradebook.Warning
	r.Attention = append(r.Attention, note)
}

// warnOfLosses notes the changes that are unlikely to be the students' own doing.
func (r *Report) warnOfLosses() {
	lostByInput := map[string]int{}
	lastStudent := ""
	for _, change := range r.Changes {
		if change.Cause == gradebook.ChangedInput && change.Before == gradebook.AC {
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
	inputs := map[string]previousInput{}
	for _, input := range before.Inputs {
		inputs[input.Path] = input
	}
	pairs, gone := pairStudents(before.Students, r.Students)
	for row := range r.Students {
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
		if hadWork && !student.OffRoster { // staff are told to rename or remove a stranger's work
			r.warn(gradebook.Note{Student: student.Name, Message: goneMessage})
		}
	}
}

// pairStudents finds each student's previous row, or nil. A row's name may change when a
// roster or a download is added, so its id and its other names count too.
func pairStudents(before []previousStudent, now []gradebook.Student) (pairs, gone []*previousStudent) {
	pairs = make([]*previousStudent, len(now))
	paired := map[*previousStudent]bool{}
	pairBy := func(keyOf func(*previousStudent) string, keysOf func(*gradebook.Student) []string) {
		rows := map[string]*previousStudent{}
		for i := range before {
			rows[keyOf(&before[i])] = &before[i]
		}
		for row := range now {
			for _, key := range keysOf(&now[row]) {
				was := rows[validUTF8(key)]
				if key != "" && was != nil && pairs[row] == nil && !paired[was] {
					pairs[row] = was
					paired[was] = true
				}
			}
		}
	}
	name := func(s *previousStudent) string { return s.Name }
	pairBy(name, func(s *gradebook.Student) []string { return []string{s.Name} })
	pairBy(name, func(s *gradebook.Student) []string { return s.Aliases })
	pairBy(func(s *previousStudent) string { return s.ID }, func(s *gradebook.Student) []string { return []string{s.ID} })
	for i := range before {
		if !paired[&before[i]] {
			gone = append(gone, &before[i])
		}
	}
	return pairs, gone
}

// addChanges lists how one student's grades differ from what they were.
func (r *Report) addChanges(student *gradebook.Student, before *previousStudent, inputs map[string]previousInput) {
	name := validUTF8(student.Name)
	was := map[string]previousGrade{}
	if before != nil {
		for _, g := range before.Grades {
			was[g.Input] = g
		}
	}
	for column := range student.Grades {
		g := &student.Grades[column]
		path := validUTF8(g.Input)
		old := was[path]
		delete(was, path)
		wasGraded := old.Verdict == gradebook.AC || old.Verdict == gradebook.WA
		g.Removed = g.Verdict == gradebook.Missing && g.File == "" && (wasGraded || old.Removed)
		g.ChangedIn = old.ChangedIn
		if old.Verdict == g.Verdict || g.Verdict == gradebook.Ungraded {
			continue
		}
		change := gradebook.Change{Student: name, Input: path, Before: old.Verdict, After: g.Verdict, Cause: gradebook.NewSubmission}
		switch {
		case before == nil:
			change.Cause = gradebook.AddedStudent
		case g.Removed && wasGraded:
			change.Cause = gradebook.RemovedSubmission
		case old.Verdict == "":
			change.Cause = gradebook.AddedInput
		case old.Verdict == gradebook.JE || g.Verdict == gradebook.JE, inputs[path].Version != r.Inputs[column].Version:
			change.Cause = gradebook.ChangedInput
		case old.Own != nil && g.Own != nil && old.Own.Version != g.Own.Version:
			change.Cause = gradebook.ChangedInput
		}
		r.Changes = append(r.Changes, change)
		if change.Cause == gradebook.NewSubmission || change.Cause == gradebook.AddedStudent && g.File != "" {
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
