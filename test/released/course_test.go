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
	return blackbox.Folder(t, blackbox.Read(t, "testdata/0da329f/course"))
}

func TestAStoredCourseGradesTheSame(t *testing.T) {
	t.Parallel()
	dir := storedCourse(t)
	stored := blackbox.Read(t, dir)
	wantNotRewritten := watchFiles(t, dir, answered)

	blackbox.Grade(t, dir)

	wantSameRun(t, stored, blackbox.Read(t, dir))
	wantNotRewritten()
}

func TestAStoredCourseIsComparedWith(t *testing.T) {
	t.Parallel()
	dir := storedCourse(t)
	blackbox.Write(t, dir, corrected)
	wantResubmissionListed(t, blackbox.Grade(t, dir), "student2")
}

func TestAStoredCourseIsComparedWithByPrefix(t *testing.T) {
	t.Parallel()
	dir := storedCourse(t)
	blackbox.Write(t, dir, corrected)

	r := blackbox.Grade(t, dir, "--prefix", "week1/")

	wantResubmissionListed(t, r, "student2")
	if !slices.Contains([]string{wholeRun, prefixRun}, r.Previous) {
		t.Errorf("compared with %q, which is neither stored run", r.Previous)
	}
	latest := blackbox.Latest(t, blackbox.Read(t, dir))
	if latest != wholeRun {
		t.Errorf("a run over a prefix moved latest.json to %s", latest)
	}
}

func TestAStoredCoursesResultsAreOurOwn(t *testing.T) {
	t.Parallel()
	dir := storedCourse(t)
	blackbox.Write(t, dir, newInputs)
	r := blackbox.Grade(t, dir)
	wantReplacedQuietly(t, r, blackbox.Read(t, dir))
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
