package marks

import "testing"

// Each case also fits every later row that it can, so that the order is tested too.
func TestTheFirstRowThatAppliesDecides(t *testing.T) {
	graded := Work{HasFiles: true, HasAnswers: true}
	hard := Work{HasFiles: true, HasAnswers: true, HardInput: "a.in"}
	doubted := Work{Doubt: "two files differ", HardInput: "a.in"}
	for name, c := range map[string]struct {
		Assignment
		Work
		Cell
		want State // for an empty cell
	}{
		"closed":                      {Assignment: Assignment{IsClosed: true, Problem: "JE"}, Work: doubted, want: Kept},
		"excused":                     {Assignment: Assignment{Problem: "JE"}, Work: doubted, Cell: Cell{Excused: "excused"}, want: Kept},
		"a bad input":                 {Assignment: Assignment{Problem: "JE"}, Work: graded, want: Withheld},
		"in doubt":                    {Work: doubted, want: Withheld},
		"nothing":                     {Work: Work{HardInput: "a.in"}, want: Missing},
		"only sources":                {Work: Work{HasFiles: true}, want: Missing},
		"nothing, but unclaimed work": {Assignment: Assignment{HasUnclaimed: true}, want: Withheld},
		"nothing, but submitted":      {Cell: Cell{IsSubmitted: true}, want: Withheld},
		"only sources, and submitted": {Work: Work{HasFiles: true}, Cell: Cell{IsSubmitted: true}, want: Kept},
		"nothing, with an extension":  {Cell: Cell{IsAwaited: true}, want: Kept},
		"a hard input":                {Work: hard, want: Check},
		"proved":                      {Assignment: Assignment{HasUnclaimed: true}, Work: graded, Cell: Cell{IsSubmitted: true, IsAwaited: true}, want: Import},
	} {
		wantIfLower := Kept
		if c.want == Import {
			wantIfLower = Regrade
		}
		for _, want := range []State{c.want, Kept, wantIfLower} {
			got, reason := Decide(c.Assignment, c.Work, c.Cell)
			if got != want || (reason == "") != (got == Import || got == Regrade) {
				t.Errorf("%s, with %+v: got %s, %q; want %s", name, c.Cell, got, reason, want)
			}
			c.IsLower = c.Mark != "" // so the next cell has a mark, and the last a lower one
			c.Mark = "1"
		}
	}
}
