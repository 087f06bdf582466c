// Package archivetest builds and reads zip, tar.gz and gzip files in memory, for
// tests and benchmarks. Start with [Zip] and [Unzip]. The builders return no error,
// because a write to memory cannot fail.
package archivetest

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

// LinkTo marks a member as a symbolic link. Its content is LinkTo and then the target.
const LinkTo = "-> "

// Zip returns a zip of pairs of a name and its content. It does not compress, so
// a test can find and damage a member's bytes.
func Zip(pairs ...string) string { return buildZip(zip.Store, pairs) }

// DeflatedZip is [Zip] with every member compressed.
func DeflatedZip(pairs ...string) string { return buildZip(zip.Deflate, pairs) }

func buildZip(method uint16, pairs []string) string {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for pair := range slices.Chunk(pairs, 2) {
		header := &zip.FileHeader{Name: pair[0], Method: method, NonUTF8: !utf8.ValidString(pair[0])}
		content, isLink := strings.CutPrefix(pair[1], LinkTo)
		if isLink {
			header.SetMode(fs.ModeSymlink | 0o777)
		}
		w, _ := z.CreateHeader(header)
		_, _ = io.WriteString(w, content)
	}
	_ = z.Close()
	return out.String()
}

// RawZip returns a zip of empty members with exactly these headers, which may
// claim any size, method or flags.
func RawZip(headers ...zip.FileHeader) string {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for i := range headers {
		_, _ = z.CreateRaw(&headers[i])
	}
	_ = z.Close()
	return out.String()
}

// Unzip returns each member's content by its name.
func Unzip(tb testing.TB, content string) map[string]string {
	tb.Helper()
	z, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		tb.Fatal(err)
	}
	members := map[string]string{}
	for _, file := range z.File {
		text, err := fs.ReadFile(z, file.Name)
		if err != nil {
			tb.Fatal(err)
		}
		members[file.Name] = string(text)
	}
	return members
}

// TarGz is [Zip] for a .tar.gz.
func TarGz(pairs ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for pair := range slices.Chunk(pairs, 2) {
		target, isLink := strings.CutPrefix(pair[1], LinkTo)
		if isLink {
			_ = w.WriteHeader(&tar.Header{Name: pair[0], Typeflag: tar.TypeSymlink, Linkname: target})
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
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}
