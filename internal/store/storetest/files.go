package storetest

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/store"
)

// Small inputs, one of each kind.
const (
	Yes     = "1 2 1\nSD\n0 0 0\n"
	No      = "1 2 3\nSD\n0 0 0\n"
	Unended = "1 2 1\nSD\n" // YES, with a warning
	Bad     = "1 2 1\nS#\n0 0 0\n"
)

// Read returns an object's content, or None.
func Read(t *testing.T, s store.Store, key string) string {
	t.Helper()
	object, err := s.Get(t.Context(), key)
	if errors.Is(err, store.ErrNotFound) {
		return None
	} else if err != nil {
		t.Fatal(err)
	}
	defer object.Close()
	content, err := io.ReadAll(object.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// None is what Read returns for a missing object.
const None = "(none)"

// Write stores an object as a user would.
func Write(t *testing.T, s store.Store, key, content string) {
	t.Helper()
	if _, err := s.Put(t.Context(), key, store.Write{Body: strings.NewReader(content)}); err != nil {
		t.Fatal(err)
	}
}

// Zip packs pairs of a name and its content, uncompressed, so that a test can
// damage it.
func Zip(pairs ...string) string {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for pair := range slices.Chunk(pairs, 2) {
		w, _ := z.CreateHeader(&zip.FileHeader{Name: pair[0]}) // to memory
		_, _ = io.WriteString(w, pair[1])
	}
	_ = z.Close()
	return out.String()
}

// Unzip returns each member's content by its name.
func Unzip(t *testing.T, content string) map[string]string {
	t.Helper()
	z, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	members := map[string]string{}
	for _, file := range z.File {
		text, err := fs.ReadFile(z, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		members[file.Name] = string(text)
	}
	return members
}
