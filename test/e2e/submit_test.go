package e2e_test

import (
	"path/filepath"
	"slices"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
	"example.com/tempter/test/storetest"
)

func TestSubmit(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{})
	dir := t.TempDir()
	files := store.NewDir(dir)
	file := filepath.Join(dir, "a.in")
	for _, c := range []struct {
		content, stdout, stderr string
		code                    int
	}{
		{content: storetest.No, stdout: "NO\n"},
		{content: storetest.NoTerminator, stdout: "YES\n", stderr: "inputs/a.in:3:1: warning"},
		{content: storetest.Bad, stderr: "inputs/a.in:2:2: case 1", code: 1},
		{content: storetest.Yes, stdout: "YES\n"},
	} {
		storetest.Write(t, files, "a.in", c.content)
		got := s.RunCLI(t.TempDir(), "submit", file, "--bucket", s.Name)
		got.WantCode(t, c.code)
		got.WantStdout(t, c.stdout)
		got.WantInStderr(t, c.stderr)
	}

	storetest.Write(t, files, "p.zip", archivetest.Zip("good.in", storetest.No, "bad.in", storetest.Bad))
	got := s.RunCLI(t.TempDir(), "submit", file, filepath.Join(dir, "p.zip"), "--bucket", s.Name, "--prefix", "inputs/w", "-o", filepath.Join(dir, "out"))
	got.WantCode(t, 1)
	got.WantInStderr(t, "inputs/w/p.zip/bad.in")
	saved := storetest.Keys(t, files, "out/")
	if !slices.Equal(saved, []string{"out/.tempter-written", "out/a.out", "out/p.zip", "out/p.zip.err"}) {
		t.Errorf("it saved %q", saved)
	}

	got = s.RunCLI(t.TempDir(), "submit", file, "--bucket", "missing")
	got.WantCode(t, 2)
	got.WantInStderr(t, ": there is no such bucket\n")
}

func TestSubmitAcceptsOnlyAResultForTheSameContent(t *testing.T) {
	t.Parallel()
	s := blackbox.StartStack(t, local.Options{NoPolling: true})
	solve := func() {
		_, err := s.Functions["SolveFunction"].Invoke(t.Context(), local.PutEvent(s.Name, "inputs/sample.in"))
		storetest.Check(t, err)
	}

	// The result of an older upload with other content is not accepted.
	storetest.Write(t, s.Bucket, "inputs/sample.in", storetest.Yes)
	solve()
	got := s.RunCLI(proctest.ModuleRoot(t), "submit", "examples/sample.in", "--bucket", s.Name, "--timeout", "200ms")
	got.WantCode(t, 2)
	got.WantStdout(t, "")
	got.WantInStderr(t, "tempter retry")

	// A result for the same content is accepted.
	solve()
	got = s.RunCLI(proctest.ModuleRoot(t), "submit", "examples/sample.in", "--bucket", s.Name, "--timeout", "1m")
	got.WantCode(t, 0)
	got.WantStdout(t, "NO\nYES\n")
}
