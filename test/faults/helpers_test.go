package faults_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/test/blackbox"
)

// courseWith returns a course of one input and student1's correct answer, plus more files.
func courseWith(more blackbox.Files) blackbox.Files {
	files := blackbox.Files{
		"inputs/week1/a.in":                blackbox.Yes,
		"submissions/student1/week1/a.out": "YES\n",
	}
	maps.Copy(files, more)
	return files
}

// symlink creates a symbolic link and its parent directories in dir.
func symlink(tb testing.TB, dir, name, target string) {
	tb.Helper()
	path := filepath.Join(dir, name)
	blackbox.Must(tb, os.MkdirAll(filepath.Dir(path), 0o777))
	blackbox.Must(tb, os.Symlink(target, path))
}

func hasNote(r blackbox.Report, kind string) bool {
	return slices.ContainsFunc(r.Attention, func(n blackbox.Note) bool { return n.Kind == kind })
}

func wantNoteAbout(tb testing.TB, r blackbox.Report, student string) {
	tb.Helper()
	names := func(n blackbox.Note) bool { return n.Student == student || strings.Contains(n.Path, student) }
	if !slices.ContainsFunc(r.Attention, names) {
		tb.Errorf("no note mentions %s: %.300v", student, r.Attention)
	}
}

func wantFile(tb testing.TB, files blackbox.Files, name, want string) {
	tb.Helper()
	if files[name] != want {
		tb.Errorf("%s holds %.100q, want %q", name, files[name], want)
	}
}
