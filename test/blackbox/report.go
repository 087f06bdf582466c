package blackbox

import (
	"encoding/json"
	"path"
	"testing"
)

// LatestKey is the key of the file that names the newest complete run without a prefix.
const LatestKey = "reports/latest.json"

// A Report is the part of report.json that tests check.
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

// A Note is an entry of the report's attention list.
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

// DecodeJSON parses JSON, and ends the test if it is invalid.
func DecodeJSON[T any](tb testing.TB, text string) T {
	tb.Helper()
	var value T
	err := json.Unmarshal([]byte(text), &value)
	if err != nil {
		tb.Fatalf("%v, in %.200q", err, text)
	}
	return value
}

// LatestRun returns the run that a course's latest.json names.
func LatestRun(tb testing.TB, course Files) string {
	tb.Helper()
	return DecodeJSON[struct{ Run string }](tb, course[LatestKey]).Run
}

// AddedReport returns the one report that is in after and not in before.
func AddedReport(tb testing.TB, before, after Files) Report {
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
	return DecodeJSON[Report](tb, after[added[0]])
}

// Grade runs `tempter grade` in a course's directory, which must succeed, and
// returns the run's report.
func Grade(tb testing.TB, dir string, flags ...string) Report {
	tb.Helper()
	before := ReadFiles(tb, dir)
	Run(tb, dir, append([]string{"grade"}, flags...)...).WantCode(tb, 0)
	return AddedReport(tb, before, ReadFiles(tb, dir))
}
