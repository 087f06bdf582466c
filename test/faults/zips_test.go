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

// maxMembers is the documented limit on one owner's members.
const maxMembers = 200_000

// numbered returns n files with the same content, named by a format with one %d.
func numbered(format string, n int, content string) blackbox.Files {
	files := make(blackbox.Files, n)
	for i := range n {
		files[fmt.Sprintf(format, i+1)] = content
	}
	return files
}

// littered returns a course in which student2 hands in a zip of zips of dotfiles.
func littered(tb testing.TB, zips, dotfiles int) string {
	tb.Helper()
	inner := numbered(".%d", dotfiles, "")
	inner["week1/"] = "" // one member that is kept can hold its zip's whole list in memory
	outer := numbered("part%d.zip", zips, inner.Zip()).DeflatedZip()
	return blackbox.Folder(tb, course(blackbox.Files{"submissions/student2.zip": outer}))
}

// BenchmarkZipsOfDotfiles has the full size.
func TestLitterCountsAgainstAStudentsLimit(t *testing.T) {
	t.Parallel()
	r := blackbox.Grade(t, littered(t, 11, maxMembers/10))
	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	wantNoteOn(t, r, "student2")
}

// crowded returns a course whose class.zip has student2 at the limit on members.
func crowded(tb testing.TB) string {
	tb.Helper()
	right := blackbox.Files{"a.out": "YES\n"}.Zip()
	class := blackbox.Files{
		"student1.zip": right,
		"student2.zip": numbered("%d", maxMembers-1, "").Zip(),
		"student3.zip": right,
	}
	return blackbox.Folder(tb, blackbox.Files{"inputs/a.in": blackbox.Yes, "class.zip": class.DeflatedZip()})
}

func TestEachStudentInAClassZipHasTheirOwnLimit(t *testing.T) {
	t.Parallel()
	r := blackbox.Grade(t, crowded(t), "--submissions", "class.zip")
	r.WantVerdict(t, "student1", "a.in", "AC")
	r.WantVerdict(t, "student3", "a.in", "AC")
}

// The rivals' checksums are spoiled, which only a reader that gets to their ends
// can notice. BenchmarkRivalsOfJunk has the full size.
func TestRivalsOfJunkAreNotReadToTheirEnds(t *testing.T) {
	t.Parallel()
	junk := strings.Repeat("x ", 4<<20)
	checksum := binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE([]byte(junk)))
	rivals := numbered("try%d/a.out", 2, junk).DeflatedZip()
	spoiled := strings.ReplaceAll(rivals, string(checksum), "oops")

	r := blackbox.Grade(t, blackbox.Folder(t, course(blackbox.Files{"submissions/student2.zip": spoiled})))

	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	r.WantVerdict(t, "student2", "week1/a.in", "WA")
	if hasNote(r, "unreadable") {
		t.Errorf("a rival was read to its end: %v", r.Attention)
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
			dir := blackbox.Folder(t, blackbox.Files{"inputs/a.in": blackbox.Yes, "download.zip": stray.Zip()})

			r := blackbox.Grade(t, dir, "--submissions", "download.zip")

			r.WantVerdict(t, "student1", "a.in", "AC")
			r.WantVerdict(t, "student2", "a.in", "WA")
		})
	}
}

// BenchmarkSolvingAHundredZips has the full size.
func TestSolveDoesNotHoldEveryZipOpen(t *testing.T) {
	t.Parallel()
	const zips = 100
	dir := blackbox.Folder(t, numbered("zips/%d.zip", zips, blackbox.Files{"a.in": blackbox.Yes}.Zip()))
	shell, err := exec.LookPath("sh")
	blackbox.Must(t, err)
	cmd := blackbox.NewCommand(t, dir, "solve", "-o", "out", "zips")
	cmd.Path = shell
	cmd.Args = append([]string{shell, "-c", `ulimit -n 50 && exec "$0" "$@"`}, cmd.Args...)
	cmd.Env = append(cmd.Env, "GOMAXPROCS=2") // a zip for each core would be fair

	cmd.Finish().WantCode(t, 0)

	after := blackbox.Read(t, dir)
	for name, answer := range numbered("out/%d/a.out", zips, "YES\n") {
		wantFile(t, after, name, answer)
	}
}

func TestACloudRunFetchesEachStudentsZipTwiceAtMost(t *testing.T) {
	t.Parallel()
	const inputs = 100
	const students = 60 // enough work for several shards
	var mu sync.Mutex
	fetches := map[string]int{}
	var count fault = func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if asks(r, http.MethodGet, "/submissions/") {
			mu.Lock()
			fetches[path.Base(r.URL.Path)]++
			mu.Unlock()
		}
		bucket.ServeHTTP(w, r)
	}
	cloud := blackbox.Start(t, local.Options{Intercept: count.before})
	problems := numbered("inputs/p%d.in", inputs, blackbox.Yes)
	cloud.Write(problems)
	cloud.Write(numbered("submissions/student%d.zip", students, numbered("p%d.out", inputs, "YES\n").Zip()))

	r := cloud.GradeByFunction(`{"task": "grade"}`)

	for student := range numbered("student%d", students, "") {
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
