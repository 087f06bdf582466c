package faults_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"example.com/tempter/test/blackbox"
)

func TestSolveDoesNotWaitOnAFIFO(t *testing.T) {
	t.Parallel()
	t.Run("as an input", func(t *testing.T) {
		dir := t.TempDir()
		blackbox.Must(t, syscall.Mkfifo(filepath.Join(dir, "a.in"), 0o666))
		blackbox.Run(t, dir, "solve", "-o", "out", "a.in").WantCode(t, 2)
	})

	// The command may refuse, or back up the FIFO like any other file of the user's.
	t.Run("where a result belongs", func(t *testing.T) {
		dir := blackbox.TempDir(t, blackbox.Files{"a.in": blackbox.Yes})
		blackbox.Must(t, syscall.Mkfifo(filepath.Join(dir, "a.out"), 0o666))

		got := blackbox.Run(t, dir, "solve", "-o", ".", "a.in")

		if got.Stderr == "" {
			t.Error("stderr is empty")
		}
		entries, err := os.ReadDir(dir)
		blackbox.Must(t, err)
		if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Type() == fs.ModeNamedPipe }) {
			t.Error("the FIFO is gone")
		}
	})
}

func TestGradeFailsWhenItCannotPrint(t *testing.T) {
	t.Parallel()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	blackbox.Must(t, err)
	defer full.Close()
	cmd := blackbox.NewCommand(t, blackbox.TempDir(t, courseWith(nil)), "grade")
	cmd.Stdout = full

	cmd.Finish().WantCode(t, 2)
}
