package blackbox

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/tempter/test/archivetest"
)

// Inputs of one case each.
const (
	Yes          = "2 2 2\nS.\n.D\n0 0 0\n"
	No           = "2 2 3\nS.\n.D\n0 0 0\n"
	Unterminated = "2 2 2\nS.\n.D\n"        // YES, with a warning that 0 0 0 is missing
	Invalid      = "2 2 2\nS#\n.D\n0 0 0\n" // refused
)

// Files maps slash-separated paths to contents.
type Files map[string]string

// Names returns the paths, sorted.
func (f Files) Names() []string { return slices.Sorted(maps.Keys(f)) }

// Zip returns an uncompressed zip of the files, in the order of their names.
func (f Files) Zip() string { return archivetest.Zip(f.pairs()...) }

// DeflatedZip is [Files.Zip] with every member compressed.
func (f Files) DeflatedZip() string { return archivetest.DeflatedZip(f.pairs()...) }

func (f Files) pairs() []string {
	var pairs []string
	for _, name := range f.Names() {
		pairs = append(pairs, name, f[name])
	}
	return pairs
}

// TempDir returns a new temporary directory that holds files.
func TempDir(tb testing.TB, files Files) string {
	tb.Helper()
	dir := tb.TempDir()
	WriteFiles(tb, dir, files)
	return dir
}

// WriteFiles adds files to dir, replacing any of the same name.
func WriteFiles(tb testing.TB, dir string, files Files) {
	tb.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		Must(tb, os.MkdirAll(filepath.Dir(path), 0o777))
		Must(tb, os.WriteFile(path, []byte(content), 0o666))
	}
}

// ReadFiles returns the regular files under dir. It follows no symbolic link below dir.
func ReadFiles(tb testing.TB, dir string) Files {
	tb.Helper()
	root := os.DirFS(dir)
	files := Files{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := fs.ReadFile(root, name)
		files[name] = string(content)
		return err
	})
	Must(tb, err)
	return files
}
