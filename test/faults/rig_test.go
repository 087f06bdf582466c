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

// course returns one input, with student1's right answer to it, and more.
func course(more blackbox.Files) blackbox.Files {
	files := blackbox.Files{
		"inputs/week1/a.in":                blackbox.Yes,
		"submissions/student1/week1/a.out": "YES\n",
	}
	maps.Copy(files, more)
	return files
}

// link makes a symbolic link, and the folders above it, in dir.
func link(tb testing.TB, dir, name, target string) {
	tb.Helper()
	path := filepath.Join(dir, name)
	blackbox.Must(tb, os.MkdirAll(filepath.Dir(path), 0o777))
	blackbox.Must(tb, os.Symlink(target, path))
}

func hasNote(r blackbox.Report, kind string) bool {
	return slices.ContainsFunc(r.Attention, func(n blackbox.Note) bool { return n.Kind == kind })
}

func wantNoteOn(tb testing.TB, r blackbox.Report, student string) {
	tb.Helper()
	names := func(n blackbox.Note) bool { return n.Student == student || strings.Contains(n.Path, student) }
	if !slices.ContainsFunc(r.Attention, names) {
		tb.Errorf("no note names %s: %.300v", student, r.Attention)
	}
}

func wantFile(tb testing.TB, files blackbox.Files, name, want string) {
	tb.Helper()
	if files[name] != want {
		tb.Errorf("%s holds %.100q, want %q", name, files[name], want)
	}
}
