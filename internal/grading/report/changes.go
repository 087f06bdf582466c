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

// earlier is as much of a report as a comparison needs.
type earlier struct {
	Attention []gradebook.Note
	Inputs    []earlierInput
	Students  []earlierStudent
}

type earlierInput struct {
	Path, Version string
	Verdict       gradebook.Verdict
}

type earlierStudent struct {
	Name, ID string
	Aliases  []string
	Grades   []earlierGrade
}

type earlierGrade struct {
	Input   string
	Verdict gradebook.Verdict
	Own     *earlierInput
}

// compare fills in the changes since the previous run.
func (r *Report) compare(ctx context.Context, s store.Store) error {
	r.Changes = []gradebook.Change{}
	if r.Previous == "" || !r.Complete && len(r.Inputs) == 0 {
		return nil
	}
	before, _, err := store.ReadJSON[earlier](ctx, s, Key(r.Previous, JSON))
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

func (r *Report) listChanges(before earlier) {
	inputs := map[string]earlierInput{}
	for _, input := range before.Inputs {
		inputs[input.Path] = input
	}
	pairs, gone := pairUp(before.Students, r.Students)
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

// pairUp finds each student's earlier row, or nil. A row's name may change when a
// roster or a download is added, so its id and its other names count too.
func pairUp(before []earlierStudent, now []gradebook.Student) (pairs, gone []*earlierStudent) {
	pairs = make([]*earlierStudent, len(now))
	paired := map[*earlierStudent]bool{}
	pairBy := func(keyOf func(*earlierStudent) string, keysOf func(*gradebook.Student) []string) {
		rows := map[string]*earlierStudent{}
		for i := range before {
			rows[keyOf(&before[i])] = &before[i]
		}
		for row := range now {
			for _, key := range keysOf(&now[row]) {
				if was := rows[asInJSON(key)]; key != "" && was != nil && pairs[row] == nil && !paired[was] {
					pairs[row] = was
					paired[was] = true
				}
			}
		}
	}
	name := func(s *earlierStudent) string { return s.Name }
	pairBy(name, func(s *gradebook.Student) []string { return []string{s.Name} })
	pairBy(name, func(s *gradebook.Student) []string { return s.Aliases })
	pairBy(func(s *earlierStudent) string { return s.ID }, func(s *gradebook.Student) []string { return []string{s.ID} })
	for i := range before {
		if !paired[&before[i]] {
			gone = append(gone, &before[i])
		}
	}
	return pairs, gone
}

// addChanges lists how one student's grades differ from what they were.
func (r *Report) addChanges(student *gradebook.Student, before *earlierStudent, inputs map[string]earlierInput) {
	name := asInJSON(student.Name)
	was := map[string]earlierGrade{}
	if before != nil {
		for _, g := range before.Grades {
			was[g.Input] = g
		}
	}
	for column, g := range student.Grades {
		path := asInJSON(g.Input)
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

// asInJSON returns a name as it reads back: a local file's need not be UTF-8.
func asInJSON(name string) string { return strings.Map(func(r rune) rune { return r }, name) }
