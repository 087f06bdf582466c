package storetest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// LinkTo starts the content of a member that is a link, before its target.
const LinkTo = "-> "

// Zip packs pairs of a name and its content, uncompressed, so that a test can
// damage it. A content that starts with LinkTo makes a symbolic link.
func Zip(pairs ...string) string {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for pair := range slices.Chunk(pairs, 2) {
		header := &zip.FileHeader{Name: pair[0], NonUTF8: !utf8.ValidString(pair[0])}
		content, isLink := strings.CutPrefix(pair[1], LinkTo)
		if isLink {
			header.SetMode(fs.ModeSymlink | 0o777)
		}
		w, _ := z.CreateHeader(header) // writing to memory cannot fail
		_, _ = io.WriteString(w, content)
	}
	_ = z.Close()
	return out.String()
}

// Unzip returns each member's content by its name.
func Unzip(t *testing.T, content string) map[string]string {
	t.Helper()
	z, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	Check(t, err)
	members := map[string]string{}
	for _, file := range z.File {
		text, err := fs.ReadFile(z, file.Name)
		Check(t, err)
		members[file.Name] = string(text)
	}
	return members
}

// TarGz is Zip for a .tar.gz.
func TarGz(pairs ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for pair := range slices.Chunk(pairs, 2) {
		target, isLink := strings.CutPrefix(pair[1], LinkTo)
		if isLink {
			_ = w.WriteHeader(&tar.Header{Name: pair[0], Typeflag: tar.TypeSymlink, Linkname: target}) // writing to memory cannot fail
			continue
		}
		_ = w.WriteHeader(&tar.Header{Name: pair[0], Size: int64(len(pair[1]))})
		_, _ = io.WriteString(w, pair[1])
	}
	_ = w.Close()
	return Gzip(out.String())
}

// Gzip compresses a text.
func Gzip(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text) // writing to memory cannot fail
	_ = w.Close()
	return out.String()
}
