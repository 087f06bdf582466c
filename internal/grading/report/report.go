// Package report writes the files of a grading run, for programs, spreadsheets and
// people, and compares the run with the previous one.
//
// A run starts with [New]. Once it is graded, call [Report.Finish], and save its [Report.Bundle].
package report

import (
	"context"
	"fmt"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/gradebook"
)

// A Report is a gradebook, with what else its files and its announcement need.
type Report struct {
	gradebook.Gradebook
	// Class and Origins are the evidence for [course.Reconcile].
	Class   course.Class      `json:"-"`
	Origins [][]course.Origin `json:"-"`

	sheets      []*course.Sheet // one for each import file
	history     history
	hasNewNotes bool // since the previous report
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

// Finish compares a graded report with the previous one, and decides the marks.
func (r *Report) Finish(ctx context.Context, s store.Store) error {
	before, err := r.compare(ctx, s)
	if err != nil {
		return err
	}
	if err := r.findRemovedSince(ctx, s); err != nil {
		return err
	}
	r.reconcile(before)
	gradebook.SortNotes(r.Attention)
	r.Totals.Attention = gradebook.CountNotes(r.Attention)
	r.hasNewNotes = before.lacksAny(r.Attention)
	return nil
}
