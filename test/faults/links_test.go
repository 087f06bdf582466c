package faults_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/tempter/test/blackbox"
)

func TestAStudentsSymlinkOutOfTheirFolderIsNotFollowed(t *testing.T) {
	t.Parallel()
	const secret = "private-text"
	private := filepath.Join(blackbox.TempDir(t, blackbox.Files{"diary": secret + "\n"}), "diary")
	for name, c := range map[string]struct{ symlink, target string }{
		"to the outputs":      {"all", "../../outputs"},
		"to official answers": {"week1/a.out", "../../../inputs/week1/a.ans"},
		"to another student":  {"week1", "../student1/week1"},
		"to a private file":   {"week1/a.out", private},
	} {
		t.Run(name, func(t *testing.T) {
			dir := blackbox.TempDir(t, courseWith(blackbox.Files{"inputs/week1/a.ans": "YES\n"}))
			blackbox.Grade(t, dir) // so that there are outputs to link to
			symlink(t, dir, "submissions/student2/"+c.symlink, c.target)

			r := blackbox.Grade(t, dir)

			r.WantVerdict(t, "student1", "week1/a.in", "AC")
			if r.Verdict("student2", "week1/a.in") == "AC" {
				t.Error("the link scores")
			}
			wantNoteAbout(t, r, "student2")
			for name, content := range blackbox.ReadFiles(t, filepath.Join(dir, "reports")) {
				if strings.Contains(content, secret) {
					t.Errorf("reports/%s quotes the private file", name)
				}
			}
		})
	}
}

// courseWithSymlinkChain returns a course in which student2 has one correct answer, at the
// end of a chain of directories. Each has two links to the next, which doubles the paths.
func courseWithSymlinkChain(tb testing.TB, depth int) string {
	tb.Helper()
	dir := blackbox.TempDir(tb, courseWith(blackbox.Files{fmt.Sprintf("submissions/student2/d%d/a.out", depth): "YES\n"}))
	for level := range depth {
		for _, side := range []string{"left", "right"} {
			symlink(tb, dir, fmt.Sprintf("submissions/student2/d%d/%s", level, side), fmt.Sprintf("../d%d", level+1))
		}
	}
	return dir
}

// A walk that takes every path finds the one file 15 times, which exceeds the
// limit on files for one input. BenchmarkASymlinkChain runs this at full size.
func TestASymlinkChainIsNotWalkedByEveryPath(t *testing.T) {
	t.Parallel()
	r := blackbox.Grade(t, courseWithSymlinkChain(t, 3))
	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	r.WantVerdict(t, "student2", "week1/a.in", "AC")
}

func TestStaffSymlinksAreFollowed(t *testing.T) {
	t.Parallel()
	elsewhere := blackbox.TempDir(t, blackbox.Files{
		"week1/a.in":           blackbox.Yes,
		"b.in":                 blackbox.No,
		"student1/week1/a.out": "YES\n",
		"student2.zip":         blackbox.Files{"week2/b.out": "NO\n"}.Zip(),
		"outputs/.keep":        "",
		"reports/.keep":        "",
	})
	dir := t.TempDir()
	for _, name := range []string{"inputs/week1", "inputs/week2/b.in", "submissions/student1", "submissions/student2.zip", "outputs", "reports"} {
		symlink(t, dir, name, filepath.Join(elsewhere, filepath.Base(name)))
	}

	blackbox.Run(t, dir, "grade", "--strict").WantCode(t, 0)

	after := blackbox.ReadFiles(t, elsewhere)
	wantFile(t, after, "outputs/week1/a.out", "YES\n")
	r := blackbox.AddedReport(t, nil, after)
	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	r.WantVerdict(t, "student2", "week2/b.in", "AC")
}
