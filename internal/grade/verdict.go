package grade

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"

	"example.com/tempter/internal/report"
	"example.com/tempter/internal/store"
)

// maxRivals is how many files are compared for one student and input.
const maxRivals = 8

// A check compares one file with a column's answers.
type check struct {
	Submission
	column    *Column
	hasRivals bool

	read     report.File
	mismatch report.Mismatch
	digest   string // of its tokens, if it has rivals
	err      error  // a lasting one
}

func (w *work) run(ctx context.Context, checks []check, after func()) error {
	files := make([]File, len(checks))
	for i := range checks {
		files[i] = checks[i].File
	}
	return w.visit(ctx, files, func(_ context.Context, i int, o opened) error {
		defer after()
		c := &checks[i]
		var digest hash.Hash
		if c.hasRivals {
			digest = sha256.New()
		}
		c.read = o.File
		c.err = o.read(func(content io.Reader, size uint64) (err error) {
			c.mismatch, err = c.column.key.compare(content, size, digest)
			return err
		})
		if digest != nil {
			c.digest = string(digest.Sum(nil))
		}
		if isLasting(c.err) {
			return nil
		}
		return c.err
	})
}

func (w *work) gradeSubmissions(ctx context.Context) error {
	checks := make([]check, 0, w.Files())
	for i, task := range w.Tasks {
		for j, all := 0, task.Submissions; j < len(all); j++ {
			rivals := func(other int) bool { return other >= 0 && other < len(all) && all[other].Row == all[j].Row }
			if w.Columns[i].isJE() || rivals(j-maxRivals-1) {
				w.advance()
			} else {
				checks = append(checks, check{Submission: all[j], column: &w.Columns[i], hasRivals: rivals(j-1) || rivals(j+1)})
			}
		}
	}
	if err := w.run(ctx, checks, w.advance); err != nil {
		return err
	}
	for len(checks) > 0 {
		column, n := checks[0].column, 1
		for n < len(checks) && checks[n].column == column && checks[n].Row == checks[0].Row {
			n++
		}
		cell := verdict(checks[:n])
		if cell.Case != 0 {
			column.wrong[cell.Case] = true
		}
		column.Cells, checks = append(column.Cells, cell), checks[n:]
	}
	return nil
}

// verdict grades all that one student gave for one input. Where that takes a
// person's decision, it gives no point and asks for attention.
func verdict(checks []check) Cell {
	chosen := &checks[0]
	for i := range checks {
		if chosen.err == nil && (checks[i].err != nil || chosen.ByName && !checks[i].ByName) {
			chosen = &checks[i]
		}
	}
	cell := Cell{Row: chosen.Row, Grade: report.Grade{Verdict: report.WA, File: chosen.read, ByName: chosen.ByName}}
	if chosen.err != nil {
		cell.Attention, cell.Note = report.Unreadable, chosen.err.Error()
		if errors.Is(chosen.err, store.ErrNotFound) {
			cell.Verdict = report.Missing
		}
		return cell
	}
	for i := range checks {
		if checks[i].digest != chosen.digest || checks[i].mismatch != chosen.mismatch {
			cell.Attention, cell.Note = report.Conflict, fmt.Sprintf("%q and %q differ; remove one", chosen.File, checks[i].File)
			return cell
		}
	}
	if len(checks) > maxRivals {
		cell.Attention, cell.Note = report.Conflict, fmt.Sprintf("more than %d files answer this input; keep one", maxRivals)
	} else if cell.Mismatch = chosen.mismatch; cell.Case == 0 {
		cell.Verdict = report.AC
	}
	return cell
}
