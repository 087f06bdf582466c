package released_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.com/tempter/test/blackbox"
)

func storedCourse(t *testing.T) string {
	return blackbox.TempDir(t, blackbox.ReadFiles(t, "testdata/0da329f/course"))
}

func TestAStoredCourseGradesTheSame(t *testing.T) {
	t.Parallel()
	dir := storedCourse(t)
	stored := blackbox.ReadFiles(t, dir)
	wantNotRewritten := watchFiles(t, dir, currentResults)

	blackbox.Grade(t, dir)

	wantSameRun(t, stored, blackbox.ReadFiles(t, dir))
	wantNotRewritten()
}

func TestANewRunIsComparedWithAStoredOne(t *testing.T) {
	t.Parallel()
	dir := storedCourse(t)
	blackbox.WriteFiles(t, dir, correctedAnswer)
	wantResubmissionListed(t, blackbox.Grade(t, dir), "student2")
}

func TestANewRunOverAPrefixIsComparedWithAStoredOne(t *testing.T) {
	t.Parallel()
	dir := storedCourse(t)
	blackbox.WriteFiles(t, dir, correctedAnswer)

	r := blackbox.Grade(t, dir, "--prefix", "week1/")

	wantResubmissionListed(t, r, "student2")
	if !slices.Contains([]string{fullRun, prefixRun}, r.Previous) {
		t.Errorf("compared with %q, which is neither stored run", r.Previous)
	}
	latest := blackbox.LatestRun(t, blackbox.ReadFiles(t, dir))
	if latest != fullRun {
		t.Errorf("a run over a prefix moved latest.json to %s", latest)
	}
}

func TestStoredResultsAreReplacedWithoutBackups(t *testing.T) {
	t.Parallel()
	dir := storedCourse(t)
	blackbox.WriteFiles(t, dir, changedInputs)
	r := blackbox.Grade(t, dir)
	wantReplacedWithoutBackups(t, r, blackbox.ReadFiles(t, dir))
}

// watchFiles backdates files, and returns a check that none was written since.
// The old time shows a rewrite even where the bytes come out the same.
func watchFiles(t *testing.T, dir string, names []string) (wantNotRewritten func()) {
	written := time.Date(2026, time.January, 5, 2, 0, 0, 0, time.UTC)
	for _, name := range names {
		blackbox.Must(t, os.Chtimes(filepath.Join(dir, name), written, written))
	}
	return func() {
		t.Helper()
		for _, name := range names {
			info, err := os.Stat(filepath.Join(dir, name))
			blackbox.Must(t, err)
			if !info.ModTime().Equal(written) {
				t.Errorf("%s was written again", name)
			}
		}
	}
}
