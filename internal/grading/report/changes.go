package report

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// previousReport is the part of report.json that a comparison needs.
type previousReport struct {
	Inputs   []struct{ Path, Version string }
	Students []struct {
		Name string
		gradebook.Identity
		Grades []previousGrade
	}
}

type previousGrade struct {
	Input   string
	Verdict gradebook.Verdict
	Own     struct{ Version string }
}

// compare lists the changes since the previous run. They are only for display: no mark and no
// note depends on an earlier run.
func (r *Report) compare(ctx context.Context, s store.Store) error {
	r.Changes = []gradebook.Change{}
	if r.Previous == "" || !r.Complete && len(r.Inputs) == 0 {
		return nil
	}
	before, _, err := store.ReadJSON[previousReport](ctx, s, Key(r.Previous, JSON))
	if isUnusable(err) {
		r.Previous = ""
		return nil
	}
	if err != nil {
		return err
	}
	versions := map[string]string{}
	for _, input := range before.Inputs {
		versions[input.Path] = input.Version
	}
	rows := map[string][]int{}
	for row, was := range before.Students {
		for _, key := range namesOf(was.Name, was.Identity) {
			rows[key] = lms.AppendNew(rows[key], row)
		}
	}
	for _, student := range r.Students {
		var was []previousGrade
		for _, key := range namesOf(student.Name, student.Identity) {
			if was == nil && len(rows[key]) == 1 {
				was, before.Students[rows[key][0]].Grades = before.Students[rows[key][0]].Grades, nil
			}
		}
		r.addChanges(student, was, versions)
	}
	for _, gone := range before.Students {
		r.addRemovals(gone.Name, slices.Values(gone.Grades), gradebook.RemovedStudent)
	}
	slices.SortFunc(r.Changes, func(a, b gradebook.Change) int {
		return cmp.Or(cmp.Compare(a.Student, b.Student), cmp.Compare(a.Input, b.Input))
	})
	return nil
}

// namesOf returns what a student may be called in another run, the likeliest first. A row's
// name changes when its student first hands in.
func namesOf(name string, s gradebook.Identity) []string {
	name = validUTF8(name)
	return slices.Concat(s.OtherIDs, []string{name, cmp.Or(s.FullName, name) + "_" + s.ID}, s.Aliases, []string{cmp.Or(s.FullName, name)})
}

// addChanges lists how one student's grades differ from what they were. before is nil for a new student.
func (r *Report) addChanges(student gradebook.Student, before []previousGrade, versions map[string]string) {
	was := map[string]previousGrade{}
	for _, g := range before {
		was[g.Input] = g
	}
	for column := range student.Grades {
		g := &student.Grades[column]
		path := validUTF8(g.Input)
		old := was[path]
		delete(was, path)
		change := gradebook.Change{Student: validUTF8(student.Name), Input: path, Before: old.Verdict, After: g.Verdict, Cause: gradebook.NewSubmission}
		switch {
		case old.Verdict == g.Verdict || g.Verdict == gradebook.Ungraded:
			continue
		case before == nil:
			change.Cause = gradebook.AddedStudent
		case old.Verdict == "":
			change.Cause = gradebook.AddedInput
		case old.Verdict == gradebook.JE || g.Verdict == gradebook.JE, versions[path]+old.Own.Version != cmp.Or(g.Own, &r.Inputs[column]).Version:
			change.Cause = gradebook.ChangedInput
		case g.Verdict == gradebook.Missing && g.File == "":
			change.Cause = gradebook.RemovedSubmission
		}
		r.Changes = append(r.Changes, change)
	}
	r.addRemovals(validUTF8(student.Name), maps.Values(was), gradebook.RemovedInput)
}

func (r *Report) addRemovals(student string, grades iter.Seq[previousGrade], cause gradebook.Cause) {
	for old := range grades {
		if strings.HasPrefix(old.Input, r.Prefix) {
			r.Changes = append(r.Changes, gradebook.Change{Student: student, Input: old.Input, Before: old.Verdict, Cause: cause})
		}
	}
}

// validUTF8 replaces invalid bytes as JSON does. A local file's name may have them.
func validUTF8(name string) string { return strings.Map(func(r rune) rune { return r }, name) }
