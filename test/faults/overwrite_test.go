package faults_test

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
)

// userContent is the content of a user's file. No command would write it.
const userContent = "the official answers\n"

// wantKept checks that a user's file still exists, and that if it has moved, the
// command's output names it.
func wantKept(t *testing.T, after blackbox.Files, name, content, output string) {
	t.Helper()
	if !slices.Contains(slices.Collect(maps.Values(after)), content) {
		t.Fatalf("the user's %s is lost; the command printed %q", name, output)
	}
	if after[name] != content && !strings.Contains(output, path.Base(name)) {
		t.Errorf("%s was moved, and the command printed only %q", name, output)
	}
}

// runWithoutWarnings runs a command that must neither warn nor make a backup.
func runWithoutWarnings(t *testing.T, dir string, args ...string) {
	t.Helper()
	before := blackbox.ReadFiles(t, dir)
	got := blackbox.Run(t, dir, args...)
	got.WantCode(t, 0)
	if got.Stderr != "" {
		t.Errorf("%q printed %q", args, got.Stderr)
	}
	for name, content := range blackbox.ReadFiles(t, dir) {
		if strings.HasSuffix(name, "~") && before[name] != content {
			t.Errorf("%q made the backup %s", args, name)
		}
	}
}

func TestSubmitRefusesToReplaceItsOwnZip(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{})
	for name, content := range map[string]string{
		"week1.zip":  blackbox.Files{"a.in": blackbox.Yes}.Zip(),
		"broken.zip": "this is no zip",
	} {
		dir := blackbox.TempDir(t, blackbox.Files{name: content})
		got := stack.RunCLI(dir, "submit", name, "-o", ".", "--bucket", stack.Name)
		if blackbox.ReadFiles(t, dir)[name] != content {
			t.Errorf("%s was replaced or deleted", name)
		}
		if got.Code != 2 {
			t.Errorf("%s: exit code %d, want 2", name, got.Code)
		}
	}
	uploaded := stack.Read("inputs/")
	if len(uploaded) > 0 {
		t.Errorf("it uploaded %q", uploaded.Names())
	}
}

func TestSubmitKeepsOfficialAnswers(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{})
	dir := blackbox.TempDir(t, blackbox.Files{"a.in": blackbox.Yes, "a.out": userContent})
	args := []string{"submit", "a.in", "-o", ".", "--bucket", stack.Name, "--endpoint-url", stack.URL}

	got := blackbox.Run(t, dir, args...)
	got.WantCode(t, 0)
	after := blackbox.ReadFiles(t, dir)
	wantKept(t, after, "a.out", userContent, got.Stderr)
	wantFile(t, after, "a.out", "YES\n")

	blackbox.WriteFiles(t, dir, blackbox.Files{"a.in": blackbox.No})
	runWithoutWarnings(t, dir, args...)
	wantFile(t, blackbox.ReadFiles(t, dir), "a.out", "NO\n")
}

func TestSolveKeepsTheUsersFiles(t *testing.T) {
	t.Parallel()
	backedUp := blackbox.Files{"d/a.out": userContent, "d/a.out~": "an editor's backup\n", "d/a.out.2~": "another backup\n"}
	for name, c := range map[string]struct {
		call, input string
		userFiles   blackbox.Files
		answer      string // in d/a.out afterwards, if there should be one
	}{
		"a backup exists":                  {"solve -o d d", blackbox.Yes, backedUp, "YES\n"},
		"a backup exists, and a.in is bad": {"solve -o d d", blackbox.Invalid, backedUp, ""},
		"through a link":                   {"solve -o link d", blackbox.Yes, blackbox.Files{"d/a.out": userContent}, "YES\n"},
		"through a link, and a.in is bad":  {"solve -o link d", blackbox.Invalid, blackbox.Files{"d/a.out": userContent}, ""},
		"their own a.err":                  {"solve -o d d", blackbox.Yes, blackbox.Files{"d/a.err": "my notes\n"}, "YES\n"},
		"a zip beside its folder": {"solve -o . .", blackbox.Yes, blackbox.Files{
			"d/a.out": userContent,
			"d.zip":   blackbox.Files{"a.in": blackbox.Yes}.Zip(),
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir := blackbox.TempDir(t, c.userFiles)
			blackbox.WriteFiles(t, dir, blackbox.Files{"d/a.in": c.input})
			if strings.Contains(c.call, "link") {
				symlink(t, dir, "link", "d")
			}

			got := blackbox.Run(t, dir, strings.Fields(c.call)...)

			after := blackbox.ReadFiles(t, dir)
			for name, content := range c.userFiles {
				wantKept(t, after, name, content, got.Stderr)
			}
			if c.answer != "" {
				wantFile(t, after, "d/a.out", c.answer)
			}
		})
	}
}

func TestSolveReplacesItsOwnResultsQuietly(t *testing.T) {
	t.Parallel()
	// b.out is the user's, but already holds what solve would write.
	dir := blackbox.TempDir(t, blackbox.Files{"d/a.in": blackbox.Unterminated, "d/b.in": blackbox.Yes, "d/b.out": "YES\n"})
	blackbox.Run(t, dir, "solve", "-o", "d", "d").WantCode(t, 0)
	blackbox.WriteFiles(t, dir, blackbox.Files{"d/a.in": blackbox.No})

	runWithoutWarnings(t, dir, "solve", "-o", "d", "d")

	after := blackbox.ReadFiles(t, dir)
	wantFile(t, after, "d/a.out", "NO\n")
	want := []string{"d/.tempter-written", "d/a.in", "d/a.out", "d/b.in", "d/b.out"}
	if !slices.Equal(after.Names(), want) {
		t.Errorf("the folder holds %q, want %q", after.Names(), want)
	}
}

func TestGradeKeepsOutputsThatItNeverWrote(t *testing.T) {
	t.Parallel()
	userFiles := blackbox.Files{"outputs/week1/a.out": userContent, "outputs/week1/a.err": "my notes\n"}
	dir := blackbox.TempDir(t, courseWith(userFiles))

	got := blackbox.Run(t, dir, "grade")

	got.WantCode(t, 0)
	after := blackbox.ReadFiles(t, dir)
	for name, content := range userFiles {
		wantKept(t, after, name, content, got.Stdout)
	}
	wantFile(t, after, "outputs/week1/a.out", "YES\n")
	r := blackbox.AddedReport(t, nil, after)
	r.WantVerdict(t, "student1", "week1/a.in", "AC")
	if !hasNote(r, "warning") {
		t.Errorf("the report has no warning: %v", r.Attention)
	}
}

func TestGenKeepsTheUsersFiles(t *testing.T) {
	t.Parallel()
	userFiles := blackbox.Files{"x.in": blackbox.Yes, "x.ans": userContent}
	dir := blackbox.TempDir(t, userFiles)

	blackbox.Run(t, dir, "gen", "-o", "x.in").WantCode(t, 2)
	for name, content := range userFiles {
		wantFile(t, blackbox.ReadFiles(t, dir), name, content)
	}
	got := blackbox.Run(t, dir, "gen", "-o", "x.in", "--force")

	got.WantCode(t, 0)
	for name, content := range userFiles {
		wantKept(t, blackbox.ReadFiles(t, dir), name, content, got.Stderr)
	}
	runWithoutWarnings(t, dir, "gen", "-o", "x.in", "--force", "--seed", "2", "--cases", "2")
	wantFile(t, blackbox.ReadFiles(t, dir), "x.in", blackbox.Run(t, dir, "gen", "--seed", "2", "--cases", "2").Stdout)
}
