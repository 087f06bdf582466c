// Package report writes the files of a grading run, for programs, spreadsheets and
// people, and compares the run with the previous one.
//
// A run starts with [New]. Once it is graded, call [Report.Finish], and save its [Report.Bundle].
package report

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

// A Report is a gradebook, with what else its files and its announcement need.
type Report struct {
	gradebook.Gradebook
	// Sheets has one for each assignment. WholeSheet is for the top-level files, and is nil
	// unless the run is one assignment. It may be the only one of Sheets.
	Sheets     []*Sheet `json:"-"`
	WholeSheet *Sheet   `json:"-"`

	history history
}

// New returns the empty report of the run at a time, and finds the runs before it.
func New(ctx context.Context, s store.Store, at time.Time, prefix string) (*Report, error) {
	r := &Report{Gradebook: gradebook.Gradebook{Attention: []gradebook.Note{}, Inputs: []gradebook.Input{}, Students: []gradebook.Student{}}}
	r.Header = gradebook.Header{Version: gradebook.Version, Run: RunID(at, prefix), Time: at.UTC().Truncate(time.Millisecond), Prefix: prefix}
	var err error
	if r.history, err = readHistory(ctx, s, r.Run); err != nil {
		return nil, fmt.Errorf("find the previous run: %w", err)
	}
	r.Previous = r.history.previous
	return r, nil
}

// Finish adds what follows from a graded report's sheets, and compares it with the previous one.
// roster is the course's own, if it has one.
func (r *Report) Finish(ctx context.Context, s store.Store, roster *lms.Roster) error {
	r.Roster = describeRoster(roster)
	r.addSheets()
	gradebook.SortNotes(r.Attention)
	r.Attention = slices.Compact(r.Attention)
	r.Complete = len(r.Attention) == 0 || r.Attention[0].Kind != gradebook.Incomplete
	r.Totals = gradebook.Totals{
		Inputs:    len(r.Inputs),
		Students:  len(r.Students),
		MaxScore:  gradebook.MaxScore(r.Inputs),
		Verdicts:  map[gradebook.Verdict]int{gradebook.AC: 0, gradebook.WA: 0, gradebook.Missing: 0, gradebook.JE: 0},
		Attention: len(r.Attention),
	}
	for _, student := range r.Students {
		r.Partial = r.Partial || student.PartialScore != nil
		for i := range student.Grades {
			r.Totals.Verdicts[student.Grades[i].Verdict]++
		}
	}
	return r.compare(ctx, s)
}
