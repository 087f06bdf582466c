package faults_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"net/http"
	"os/exec"
	"path"
	"strings"
	"sync"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

// maxMembers is the documented limit on the zip members of one student.
const maxMembers = 200_000

// numberedFiles returns n files with the same content, named by a format with one %d.
func numberedFiles(format string, n int, content string) blackbox.Files {
	files := make(blackbox.Files, n)
	for i := range n {
		files[fmt.Sprintf(format, i+1)] = content
	}
	return files
}

// courseWithDotfileZips returns a course in which student2 submits a zip of zips of dotfiles.
func courseWithDotfileZips(tb testing.TB, zips, dotfiles int) string {
	tb.Helper()
	inner := numberedFiles(".%d", dotfiles, "")
	inner["week1/"] = "" // one member that is not ignored could keep the whole central directory in memory
	outer := numberedFiles("part%d.zip", zips, inner.Zip()).DeflatedZip()
	return blackbox.TempDir(tb, courseWith(blackbox.Files{"submissions/student2.zip": outer}))
}

// BenchmarkZipsOfDotfiles runs this at full size.
func TestIgnoredFilesCountAgainstAStudentsLimit(t *testing.T) {
	t.Parallel()
	r := blackbox.Grade(t, courseWithDotfileZips(t, 11, maxMembers/10))
	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	wantNoteAbout(t, r, "student2")
}

// courseWithFullZip returns a course whose class.zip has student2 at the limit on members.
func courseWithFullZip(tb testing.TB) string {
	tb.Helper()
	right := blackbox.Files{"a.out": "YES\n"}.Zip()
	class := blackbox.Files{
		"student1.zip": right,
		"student2.zip": numberedFiles("%d", maxMembers-1, "").Zip(),
		"student3.zip": right,
	}
	return blackbox.TempDir(tb, blackbox.Files{"inputs/a.in": blackbox.Yes, "class.zip": class.DeflatedZip()})
}

func TestEachStudentInAClassZipHasTheirOwnLimit(t *testing.T) {
	t.Parallel()
	r := blackbox.Grade(t, courseWithFullZip(t), "--submissions", "class.zip")
	r.WantVerdict(t, "student1", "a.in", "AC")
	r.WantVerdict(t, "student3", "a.in", "AC")
}

// The duplicates' checksums are corrupted, which only a reader that reaches their end
// can notice. BenchmarkDuplicateJunkSubmissions runs this at full size.
func TestDuplicateJunkSubmissionsAreNotReadToTheEnd(t *testing.T) {
	t.Parallel()
	junk := strings.Repeat("x ", 4<<20)
	checksum := binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE([]byte(junk)))
	duplicates := numberedFiles("try%d/a.out", 2, junk).DeflatedZip()
	corrupted := strings.ReplaceAll(duplicates, string(checksum), "oops")

	r := blackbox.Grade(t, blackbox.TempDir(t, courseWith(blackbox.Files{"submissions/student2.zip": corrupted})))

	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	r.WantVerdict(t, "student2", "week1/a.in", "WA")
	if hasNote(r, "unreadable") {
		t.Errorf("a duplicate was read to its end: %v", r.Attention)
	}
}

func TestAStrayFileDoesNotMakeTheClassOneStudent(t *testing.T) {
	t.Parallel()
	for name, stray := range map[string]blackbox.Files{
		"a member that leads outside":       {"../a.out": "YES\n"},
		"such a member in a student's zip":  {"class/student3.zip": blackbox.Files{"../a.out": "YES\n"}.Zip()},
		"a README beside the students":      {"class/README.txt": "Week 1\n"},
		"a README beside the class' folder": {"README.txt": "Week 1\n"},
	} {
		t.Run(name, func(t *testing.T) {
			stray["class/student1.zip"] = blackbox.Files{"a.out": "YES\n"}.Zip()
			stray["class/student2.zip"] = blackbox.Files{"a.out": "NO\n"}.Zip()
			dir := blackbox.TempDir(t, blackbox.Files{"inputs/a.in": blackbox.Yes, "download.zip": stray.Zip()})

			r := blackbox.Grade(t, dir, "--submissions", "download.zip")

			r.WantVerdict(t, "student1", "a.in", "AC")
			r.WantVerdict(t, "student2", "a.in", "WA")
		})
	}
}

// BenchmarkSolvingAHundredZips runs this at full size.
func TestSolveDoesNotHoldEveryZipOpen(t *testing.T) {
	t.Parallel()
	const zips = 100
	dir := blackbox.TempDir(t, numberedFiles("zips/%d.zip", zips, blackbox.Files{"a.in": blackbox.Yes}.Zip()))
	shell, err := exec.LookPath("sh")
	blackbox.Must(t, err)
	cmd := blackbox.NewCommand(t, dir, "solve", "-o", "out", "zips")
	cmd.Path = shell
	cmd.Args = append([]string{shell, "-c", `ulimit -n 50 && exec "$0" "$@"`}, cmd.Args...)
	cmd.Env = append(cmd.Env, "GOMAXPROCS=2") // one open zip for each core is allowed

	cmd.Finish().WantCode(t, 0)

	after := blackbox.ReadFiles(t, dir)
	for name, answer := range numberedFiles("out/%d/a.out", zips, "YES\n") {
		wantFile(t, after, name, answer)
	}
}

func TestTheGradeFunctionFetchesEachZipAtMostTwice(t *testing.T) {
	t.Parallel()
	const inputs = 100
	const students = 60
	var mu sync.Mutex
	fetches := map[string]int{}
	var count s3Handler = func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if isRequest(r, http.MethodGet, "/submissions/") {
			mu.Lock()
			fetches[path.Base(r.URL.Path)]++
			mu.Unlock()
		}
		bucket.ServeHTTP(w, r)
	}
	stack := blackbox.StartStack(t, local.Options{Middleware: count.middleware})
	problems := numberedFiles("inputs/p%d.in", inputs, blackbox.Yes)
	stack.Write(problems)
	stack.Write(numberedFiles("submissions/student%d.zip", students, numberedFiles("p%d.out", inputs, "YES\n").Zip()))

	r := stack.GradeWithLambda(`{"task": "grade"}`)

	for student := range numberedFiles("student%d", students, "") {
		for key := range problems {
			r.WantVerdict(t, student, path.Base(key), "AC")
		}
	}
	mu.Lock()
	defer mu.Unlock()
	if len(fetches) != students {
		t.Errorf("%d zips were fetched, want %d", len(fetches), students)
	}
	for name, times := range fetches {
		if times > 2 {
			t.Fatalf("%s was fetched %d times", name, times)
		}
	}
}
