package report

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/tempter/internal/attention"
	"example.com/tempter/internal/store"
)

// earlier is as much of a report as a comparison needs.
type earlier struct {
	Students []struct {
		Name   string
		Grades []struct {
			Input   string
			Verdict Verdict
		}
	}
}

// compare fills in the changes since the previous run.
func (r *Report) compare(ctx context.Context, s store.Store) error {
	r.Changes = []Change{}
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
	now := map[string][]Grade{}
	for _, student := range r.Students {
		now[asInJSON(student.Name)] = student.Grades
	}
	for _, student := range before.Students {
		was := make(map[string]Verdict, len(student.Grades))
		for _, g := range student.Grades {
			was[g.Input] = g.Verdict
		}
		r.addChanges(student.Name, was, now[student.Name])
		delete(now, student.Name)
	}
	for name, grades := range now {
		r.addChanges(name, nil, grades)
	}
	slices.SortFunc(r.Changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Student, b.Student), cmp.Compare(a.Input, b.Input))
	})
	return nil
}

func (r *Report) warn(message string) {
	r.Attention = append(r.Attention, attention.Note{Kind: attention.Warning, Path: Key(r.Previous, JSON), Message: message})
	r.Totals.Attention++
}

// addChanges lists how one student's grades differ from what they were, by input.
func (r *Report) addChanges(student string, was map[string]Verdict, now []Grade) {
	for _, g := range now {
		input := asInJSON(g.Input)
		if before := was[input]; before != g.Verdict && g.Verdict != Ungraded {
			r.Changes = append(r.Changes, Change{Student: student, Input: input, Before: before, After: g.Verdict})
		}
		delete(was, input)
	}
	for input, before := range was {
		if strings.HasPrefix(input, r.Prefix) {
			r.Changes = append(r.Changes, Change{Student: student, Input: input, Before: before})
		}
	}
}

// asInJSON returns a name as it reads back: a local file's need not be UTF-8.
func asInJSON(name string) string { return strings.Map(func(r rune) rune { return r }, name) }
