package released_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/test/blackbox"
)

// What the stored course and the stored bucket have in common.
const (
	wholeRun  = "20260105T020000.000Z"
	prefixRun = "20260106T020000.000Z-733d127f"
)

var (
	answered  = []string{"outputs/week1/a.out", "outputs/pack.zip"}
	corrected = blackbox.Files{"submissions/student2/week1/a.out": "YES\nNO\n"}
	// Each of these makes a kind of stored result stale.
	newInputs = blackbox.Files{
		"inputs/week1/a.in":      blackbox.No,
		"inputs/week1/a.ans":     "NO\n",
		"inputs/week1/warned.in": blackbox.No,
		"inputs/refused.in":      blackbox.No,
	}
)

// wantSameRun checks a run over unchanged files against the stored one.
func wantSameRun(t *testing.T, stored, after blackbox.Files) {
	t.Helper()
	r := blackbox.NewReport(t, stored, after)
	if r.Previous != wholeRun {
		t.Errorf("compared with %q, want %s", r.Previous, wholeRun)
	}
	then := "reports/" + wholeRun + "/"
	now := "reports/" + r.Run + "/"
	wantJSON(t, after[now+"report.json"], stored[then+"report.json"], "run", "time", "previous")
	wantJSON(t, after[blackbox.LatestKey], strings.ReplaceAll(stored[blackbox.LatestKey], wholeRun, r.Run))
	if after[now+"grades.csv"] != stored[then+"grades.csv"] {
		t.Errorf("the gradebook is now %q", after[now+"grades.csv"])
	}
	if after[now+"report.html"] == "" {
		t.Error("the run has no report.html")
	}
	for name, content := range stored {
		mayChange := name == blackbox.LatestKey || path.Ext(name) == ".err" || strings.HasPrefix(name, ".tempter/")
		if !mayChange && after[name] != content {
			t.Errorf("%s has changed", name)
		}
	}
	if !slices.Equal(outputs(after), outputs(stored)) {
		t.Errorf("the outputs are %q, want %q", outputs(after), outputs(stored))
	}
}

// wantResubmissionListed checks the run that follows a student's corrected answer.
func wantResubmissionListed(t *testing.T, r blackbox.Report, student string) {
	t.Helper()
	want := []blackbox.Change{{Student: student, Input: "week1/a.in", Before: "WA", After: "AC"}}
	if !slices.Equal(r.Changes, want) {
		t.Errorf("the changes are %v, want %v", r.Changes, want)
	}
}

// wantReplacedQuietly checks the run that follows newInputs.
func wantReplacedQuietly(t *testing.T, r blackbox.Report, after blackbox.Files) {
	t.Helper()
	if len(r.Attention) > 0 {
		t.Errorf("these need attention: %v", r.Attention)
	}
	replaced := []string{"outputs/refused.out", "outputs/week1/a.out", "outputs/week1/warned.out"}
	for _, name := range replaced {
		if after[name] != "NO\n" {
			t.Errorf("%s holds %q, want NO", name, after[name])
		}
	}
	want := append([]string{"outputs/pack.zip"}, replaced...)
	if !slices.Equal(outputs(after), want) {
		t.Errorf("the outputs are %q, want %q", outputs(after), want)
	}
}

func outputs(course blackbox.Files) []string {
	return slices.DeleteFunc(course.Names(), func(name string) bool { return !strings.HasPrefix(name, "outputs/") })
}
