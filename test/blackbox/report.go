package blackbox

import (
	"encoding/json"
	"path"
	"testing"
)

// LatestKey names the newest complete run over everything.
const LatestKey = "reports/latest.json"

// A Report is the part of report.json that tests ask about.
type Report struct {
	Run       string
	Previous  string
	Complete  bool
	Attention []Note
	Changes   []Change
	Students  []struct {
		Name   string
		Grades []struct{ Input, Verdict string }
	}
}

// A Note is something that needs attention.
type Note struct{ Kind, Student, Path, Message string }

// A Change is a grade that differs from the previous run's.
type Change struct{ Student, Input, Before, After string }

// Verdict returns a student's grade for an input, or "" if the report has none.
func (r Report) Verdict(student, input string) string {
	for _, row := range r.Students {
		for _, grade := range row.Grades {
			if row.Name == student && grade.Input == input {
				return grade.Verdict
			}
		}
	}
	return ""
}

// WantVerdict fails the test unless the student has that grade for the input.
func (r Report) WantVerdict(tb testing.TB, student, input, want string) {
	tb.Helper()
	got := r.Verdict(student, input)
	if got != want {
		tb.Errorf("%s has %q for %s, want %s", student, got, input, want)
	}
}

// Decode parses JSON.
func Decode[T any](tb testing.TB, text string) T {
	tb.Helper()
	var value T
	err := json.Unmarshal([]byte(text), &value)
	if err != nil {
		tb.Fatalf("%v, in %.200q", err, text)
	}
	return value
}

// Latest returns the run that a course's latest.json names.
func Latest(tb testing.TB, course Files) string {
	tb.Helper()
	return Decode[struct{ Run string }](tb, course[LatestKey]).Run
}

// NewReport returns the one report that a course has gained.
func NewReport(tb testing.TB, before, after Files) Report {
	tb.Helper()
	var added []string
	for name := range after {
		isReport, err := path.Match("reports/*/report.json", name)
		Must(tb, err)
		if isReport && before[name] == "" {
			added = append(added, name)
		}
	}
	if len(added) != 1 {
		tb.Fatalf("the new reports are %q, want one", added)
	}
	return Decode[Report](tb, after[added[0]])
}

// Grade runs `tempter grade` in a course's folder, which must succeed, and
// returns the run's report.
func Grade(tb testing.TB, dir string, flags ...string) Report {
	tb.Helper()
	before := Read(tb, dir)
	Run(tb, dir, append([]string{"grade"}, flags...)...).WantCode(tb, 0)
	return NewReport(tb, before, Read(tb, dir))
}
