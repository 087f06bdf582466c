package faults_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/tempter/test/blackbox"
)

func TestAStudentsLinkOutOfTheirFolderIsNotFollowed(t *testing.T) {
	t.Parallel()
	const secret = "private-text"
	private := filepath.Join(blackbox.Folder(t, blackbox.Files{"diary": secret + "\n"}), "diary")
	for name, c := range map[string]struct{ link, target string }{
		"to the outputs":      {"all", "../../outputs"},
		"to official answers": {"week1/a.out", "../../../inputs/week1/a.ans"},
		"to another student":  {"week1", "../student1/week1"},
		"to a private file":   {"week1/a.out", private},
	} {
		t.Run(name, func(t *testing.T) {
			dir := blackbox.Folder(t, course(blackbox.Files{"inputs/week1/a.ans": "YES\n"}))
			blackbox.Grade(t, dir) // so that there are outputs to link to
			link(t, dir, "submissions/student2/"+c.link, c.target)

			r := blackbox.Grade(t, dir)

			r.WantVerdict(t, "student1", "week1/a.in", "AC")
			if r.Verdict("student2", "week1/a.in") == "AC" {
				t.Error("the link scores")
			}
			wantNoteOn(t, r, "student2")
			for name, content := range blackbox.Read(t, filepath.Join(dir, "reports")) {
				if strings.Contains(content, secret) {
					t.Errorf("reports/%s quotes the private file", name)
				}
			}
		})
	}
}

// ladder returns a course in which student2 has one right answer, at the end of a
// row of folders. Each has two links to the next, so each doubles the paths to it.
func ladder(tb testing.TB, rungs int) string {
	tb.Helper()
	dir := blackbox.Folder(tb, course(blackbox.Files{fmt.Sprintf("submissions/student2/d%d/a.out", rungs): "YES\n"}))
	for rung := range rungs {
		for _, side := range []string{"left", "right"} {
			link(tb, dir, fmt.Sprintf("submissions/student2/d%d/%s", rung, side), fmt.Sprintf("../d%d", rung+1))
		}
	}
	return dir
}

// A walk that takes every path finds the one file 15 times, which passes the
// limit on rival files. BenchmarkALadderOfLinks has the full size.
func TestALadderOfLinksIsNotWalkedByEveryPath(t *testing.T) {
	t.Parallel()
	r := blackbox.Grade(t, ladder(t, 3))
	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	r.WantVerdict(t, "student2", "week1/a.in", "AC")
}

func TestStaffsLinksAreFollowed(t *testing.T) {
	t.Parallel()
	elsewhere := blackbox.Folder(t, blackbox.Files{
		"week1/a.in":           blackbox.Yes,
		"b.in":                 blackbox.No,
		"student1/week1/a.out": "YES\n",
		"student2.zip":         blackbox.Files{"week2/b.out": "NO\n"}.Zip(),
		"outputs/.keep":        "",
		"reports/.keep":        "",
	})
	dir := t.TempDir()
	for _, name := range []string{"inputs/week1", "inputs/week2/b.in", "submissions/student1", "submissions/student2.zip", "outputs", "reports"} {
		link(t, dir, name, filepath.Join(elsewhere, filepath.Base(name)))
	}

	blackbox.Run(t, dir, "grade", "--strict").WantCode(t, 0)

	after := blackbox.Read(t, elsewhere)
	wantFile(t, after, "outputs/week1/a.out", "YES\n")
	r := blackbox.NewReport(t, nil, after)
	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	r.WantVerdict(t, "student2", "week2/b.in", "AC")
}
