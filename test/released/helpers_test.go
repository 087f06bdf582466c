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
	fullRun   = "20260105T020000.000Z"
	prefixRun = "20260106T020000.000Z-733d127f"
)

var (
	currentResults  = []string{"outputs/week1/a.out", "outputs/pack.zip"}
	correctedAnswer = blackbox.Files{"submissions/student2/week1/a.out": "YES\nNO\n"}
	// Each of these makes a kind of stored result stale.
	changedInputs = blackbox.Files{
		"inputs/week1/a.in":      blackbox.No,
		"inputs/week1/a.ans":     "NO\n",
		"inputs/week1/warned.in": blackbox.No,
		"inputs/refused.in":      blackbox.No,
	}
)

// wantSameRun checks a run over unchanged files against the stored one.
func wantSameRun(t *testing.T, stored, after blackbox.Files) {
	t.Helper()
	r := blackbox.AddedReport(t, stored, after)
	if r.Previous != fullRun {
		t.Errorf("compared with %q, want %s", r.Previous, fullRun)
	}
	storedDir := "reports/" + fullRun + "/"
	newDir := "reports/" + r.Run + "/"
	wantJSON(t, after[newDir+"report.json"], stored[storedDir+"report.json"], "run", "time", "previous")
	wantJSON(t, after[blackbox.LatestKey], strings.ReplaceAll(stored[blackbox.LatestKey], fullRun, r.Run))
	if after[newDir+"grades.csv"] != stored[storedDir+"grades.csv"] {
		t.Errorf("the gradebook is now %q", after[newDir+"grades.csv"])
	}
	if after[newDir+"report.html"] == "" {
		t.Error("the run has no report.html")
	}
	for name, content := range stored {
		mayChange := name == blackbox.LatestKey || path.Ext(name) == ".err" || strings.HasPrefix(name, ".tempter/")
		if !mayChange && after[name] != content {
			t.Errorf("%s has changed", name)
		}
	}
	if !slices.Equal(outputKeys(after), outputKeys(stored)) {
		t.Errorf("the outputs are %q, want %q", outputKeys(after), outputKeys(stored))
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

// wantReplacedWithoutBackups checks the run that follows changedInputs.
func wantReplacedWithoutBackups(t *testing.T, r blackbox.Report, after blackbox.Files) {
	t.Helper()
	for _, note := range r.Attention {
		if strings.HasPrefix(note.Path, "outputs/") { // as a backup's does
			t.Errorf("this needs attention: %v", note)
		}
	}
	replaced := []string{"outputs/refused.out", "outputs/week1/a.out", "outputs/week1/warned.out"}
	for _, name := range replaced {
		if after[name] != "NO\n" {
			t.Errorf("%s holds %q, want NO", name, after[name])
		}
	}
	want := append([]string{"outputs/pack.zip"}, replaced...)
	if !slices.Equal(outputKeys(after), want) {
		t.Errorf("the outputs are %q, want %q", outputKeys(after), want)
	}
}

func outputKeys(course blackbox.Files) []string {
	return slices.DeleteFunc(course.Names(), func(name string) bool { return !strings.HasPrefix(name, "outputs/") })
}
