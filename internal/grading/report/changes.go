package report

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/gradebook"
)

// previousReport is the part of report.json that a comparison needs.
type previousReport struct {
	Attention []gradebook.Note
	Inputs    []previousInput
	Students  []previousStudent
}

type previousInput struct {
	Path, Version string
	Verdict       gradebook.Verdict
}

type previousStudent struct {
	Name, ID string
	Aliases  []string
	Grades   []previousGrade
}

type previousGrade struct {
	Input   string
	Verdict gradebook.Verdict
	Own     *previousInput
}

// compare fills in the changes since the previous run.
func (r *Report) compare(ctx context.Context, s store.Store) error {
	r.Changes = []gradebook.Change{}
	if r.Previous == "" || !r.Complete && len(r.Inputs) == 0 {
		return nil
	}
	before, _, err := store.ReadJSON[previousReport](ctx, s, Key(r.Previous, JSON))
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrMalformed) {
		r.warn("the previous report is gone or damaged, so no changes are listed")
		r.Previous = ""
		return nil
	}
	if err != nil {
		return err
	}
	if r.Previous > r.Run {
		r.warn("the previous run is dated in the future; check the clock or the time that it was given")
	}
	known := map[gradebook.Note]bool{}
	for _, note := range before.Attention {
		known[note] = true
	}
	r.hasNewNotes = slices.ContainsFunc(r.Attention, func(note gradebook.Note) bool { return !known[note] })
	r.listChanges(before)
	slices.SortFunc(r.Changes, func(a, b gradebook.Change) int {
		return cmp.Or(cmp.Compare(a.Student, b.Student), cmp.Compare(a.Input, b.Input))
	})
	return nil
}

func (r *Report) warn(message string) {
	r.Attention = append(r.Attention, gradebook.Note{Kind: gradebook.Warning, Path: Key(r.Previous, JSON), Message: message})
	r.Totals.Attention++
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
		for _, g := range student.Grades {
			if strings.HasPrefix(g.Input, r.Prefix) {
				r.Changes = append(r.Changes, gradebook.Change{Student: student.Name, Input: g.Input, Before: g.Verdict, Cause: gradebook.RemovedStudent})
			}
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
	for column, g := range student.Grades {
		path := validUTF8(g.Input)
		old := was[path]
		delete(was, path)
		if old.Verdict == g.Verdict || g.Verdict == gradebook.Ungraded {
			continue
		}
		change := gradebook.Change{Student: name, Input: path, Before: old.Verdict, After: g.Verdict, Cause: gradebook.NewSubmission}
		switch {
		case before == nil:
			change.Cause = gradebook.AddedStudent
		case old.Verdict == "":
			change.Cause = gradebook.AddedInput
		case old.Verdict == gradebook.JE || g.Verdict == gradebook.JE, inputs[path].Version != r.Inputs[column].Version:
			change.Cause = gradebook.ChangedInput
		case old.Own != nil && g.Own != nil && old.Own.Version != g.Own.Version:
			change.Cause = gradebook.ChangedInput
		}
		r.Changes = append(r.Changes, change)
	}
	for path, old := range was {
		if strings.HasPrefix(path, r.Prefix) {
			r.Changes = append(r.Changes, gradebook.Change{Student: name, Input: path, Before: old.Verdict, Cause: gradebook.RemovedInput})
		}
	}
}

// validUTF8 replaces invalid bytes as JSON does. A local file's name may have them.
func validUTF8(name string) string { return strings.Map(func(r rune) rune { return r }, name) }
