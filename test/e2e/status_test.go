package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
	"example.com/tempter/test/storetest"
)

func TestSubmitADirectoryAndCheckItsStatus(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{})
	bucket := "s3://" + s.Name
	dir := t.TempDir()
	files := store.NewDir(dir)
	storetest.WriteAll(t, files, "w/a.in", storetest.Yes, "w/a.ans", "YES\n", "w/sub/b.in", storetest.No, "w/notes.md", "", "a.in.gz", storetest.No)
	s.RunCLI(t.TempDir(), "submit", filepath.Join(dir, "w"), "--bucket", bucket, "-o", filepath.Join(dir, "out")).WantCode(t, 0)
	storetest.Expect(t, files, "out/sub/b.out", "NO\n")
	storetest.Expect(t, s.Bucket, "inputs/w/a.ans", "YES\n")
	storetest.Expect(t, s.Bucket, "inputs/w/notes.md", storetest.None)

	got := s.RunCLI(t.TempDir(), "status", bucket, "--json")
	got.WantCode(t, 0)
	got.WantStdout(t, `{"version":1,"inputs":[{"key":"inputs/w/a.in","state":"answered"},{"key":"inputs/w/sub/b.in","state":"answered"}],"passed_over":1}`+"\n")

	got = s.RunCLI(t.TempDir(), "submit", filepath.Join(dir, "a.in.gz"), "--bucket", bucket, "--prefix", "w")
	got.WantCode(t, 1)
	got.WantInStderr(t, "inputs/w/a.in would have the same output")

	storetest.Write(t, s.Bucket, "inputs/bad.in", storetest.Bad)
	got = s.RunCLI(t.TempDir(), "status", bucket, "--wait")
	got.WantCode(t, 1)
	got.WantInStdout(t, "refused     inputs/bad.in:2:2: case 1")
	s.RunCLI(t.TempDir(), "status", bucket, "--prefix", "w/").WantCode(t, 0)
}

func TestEveryCommandStaysUnderItsBasePrefix(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{NoPolling: true})
	base := "s3://" + s.Name + "/team/tempter"
	storetest.WriteAll(t, s.Bucket, "inputs/other.in", storetest.Bad, "team/tempter/roster.csv", "id,name\ns1,Student 1\n")
	s.RunCLI(proctest.ModuleRoot(t), "submit", "examples/sample.in", "--bucket", base, "--timeout", "1ms").WantCode(t, 2) // no function is polling
	s.RunCLI(t.TempDir(), "assign", base+"/", "a", "--cases", "4").WantCode(t, 0)
	got := s.RunCLI(t.TempDir(), "status", base, "--wait", "--timeout", "100ms")
	got.WantCode(t, 3)
	got.WantInStdout(t, "pending     2\n")
	s.RunCLI(t.TempDir(), "grade", base).WantCode(t, 0)
	s.RunCLI(t.TempDir(), "status", base).WantCode(t, 0)
	for _, key := range storetest.Keys(t, s.Bucket, "") {
		if key != "inputs/other.in" && !strings.HasPrefix(key, "team/tempter/") {
			t.Errorf("%s lies outside the base", key)
		}
	}
}

func TestStatusSaysWhereItFoundNoInputs(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{NoPolling: true})
	s.Write(blackbox.Files{"inputs/week1/a.in": blackbox.Yes})
	bucket := "s3://" + s.Name

	got := s.RunCLI(t.TempDir(), "status", bucket+"/algo")
	got.WantCode(t, 0)
	got.WantInStderr(t, "found no inputs under "+bucket+"/algo/inputs/\n")

	got = s.RunCLI(t.TempDir(), "status", bucket, "--prefix", "week2/", "--json")
	got.WantCode(t, 0)
	got.WantStdout(t, `{"version":1,"inputs":[]}`+"\n")
	got.WantInStderr(t, "found no inputs under "+bucket+"/inputs/week2/\n")

	got = s.RunCLI(t.TempDir(), "status", bucket)
	if got.Stderr != "" {
		t.Errorf("with an input, stderr is %q", got.Stderr)
	}
}
