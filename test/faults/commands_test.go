package faults_test

import (
	"strings"
	"testing"

	"example.com/tempter/test/blackbox"
)

func TestAnOSErrorCarriesNoEscapeSequence(t *testing.T) {
	t.Parallel()
	// The name is legal in a zip, and too long for a file system.
	member := "\x1b[2J" + strings.Repeat("a", 300) + ".in"
	dir := blackbox.TempDir(t, blackbox.Files{"pack.zip": blackbox.Files{member: blackbox.Yes}.Zip()})

	got := blackbox.Run(t, dir, "solve", "-o", "out", "pack.zip")

	if !strings.Contains(got.Stderr, "aaaa") {
		t.Errorf("the member is not named in %q", got.Stderr)
	}
	if strings.Contains(got.Stdout+got.Stderr, "\x1b") {
		t.Errorf("the terminal got an escape sequence: %.100q", got.Stdout+got.Stderr)
	}
}

func TestADotfileNamedOnTheCommandLineIsSolved(t *testing.T) {
	t.Parallel()
	dir := blackbox.TempDir(t, blackbox.Files{".draft.in": blackbox.No, "a.in": blackbox.Yes})

	blackbox.Run(t, dir, "solve", "-o", "out", ".draft.in", "a.in").WantCode(t, 0)

	wantFile(t, blackbox.ReadFiles(t, dir), "out/.draft.out", "NO\n")
}

func TestAMissingFileIsNotInvalidForKattis(t *testing.T) {
	t.Parallel()
	blackbox.Run(t, t.TempDir(), "validate", "--kattis", "missing.in").WantCode(t, 2)
}
