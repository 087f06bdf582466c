package blackbox

import (
	"archive/zip"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Inputs of one case each.
const (
	Yes     = "2 2 2\nS.\n.D\n0 0 0\n"
	No      = "2 2 3\nS.\n.D\n0 0 0\n"
	Unended = "2 2 2\nS.\n.D\n"        // YES, with a warning
	Bad     = "2 2 2\nS#\n.D\n0 0 0\n" // refused
)

// Files holds contents by their paths, with slashes.
type Files map[string]string

// Names returns the paths, sorted.
func (f Files) Names() []string { return slices.Sorted(maps.Keys(f)) }

// Folder returns a new temporary folder that holds files.
func Folder(tb testing.TB, files Files) string {
	tb.Helper()
	dir := tb.TempDir()
	Write(tb, dir, files)
	return dir
}

// Write adds files to dir, replacing any of the same name.
func Write(tb testing.TB, dir string, files Files) {
	tb.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		Must(tb, os.MkdirAll(filepath.Dir(path), 0o777))
		Must(tb, os.WriteFile(path, []byte(content), 0o666))
	}
}

// Read returns the plain files under dir. It follows no link below dir.
func Read(tb testing.TB, dir string) Files {
	tb.Helper()
	return readAll(tb, os.DirFS(dir))
}

// Unzip returns a zip's members.
func Unzip(tb testing.TB, content string) Files {
	tb.Helper()
	members, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	Must(tb, err)
	return readAll(tb, members)
}

func readAll(tb testing.TB, folder fs.FS) Files {
	tb.Helper()
	files := Files{}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		files[name] = string(content)
		return err
	})
	Must(tb, err)
	return files
}

// Zip returns a zip of files in the order of their names. It compresses only
// members of 64 KiB or more, since starting a compressor for each of 200,000
// small ones would take seconds.
func Zip(tb testing.TB, files Files) string {
	tb.Helper()
	var content strings.Builder
	w := zip.NewWriter(&content)
	for _, name := range files.Names() {
		header := &zip.FileHeader{Name: name, Method: zip.Store}
		if len(files[name]) >= 64<<10 {
			header.Method = zip.Deflate
		}
		member, err := w.CreateHeader(header)
		Must(tb, err)
		_, err = io.WriteString(member, files[name])
		Must(tb, err)
	}
	Must(tb, w.Close())
	return content.String()
}
