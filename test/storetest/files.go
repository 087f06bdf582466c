package storetest

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/files/store"
)

// Small inputs, one of each kind.
const (
	Yes          = "1 2 1\nSD\n0 0 0\n"
	No           = "1 2 3\nSD\n0 0 0\n"
	NoTerminator = "1 2 1\nSD\n" // YES, with a warning
	Bad          = "1 2 1\nS#\n0 0 0\n"
)

// Read returns an object's content, or None.
func Read(t *testing.T, s store.Store, key string) string {
	t.Helper()
	object, err := s.Get(t.Context(), key)
	if errors.Is(err, store.ErrNotFound) {
		return None
	}
	Check(t, err)
	defer object.Close()
	content, err := io.ReadAll(object.Body)
	Check(t, err)
	return string(content)
}

// None is what Read returns for a missing object.
const None = "(none)"

// Write stores an object as a user would.
func Write(t *testing.T, s store.Store, key, content string) {
	t.Helper()
	_, err := s.Put(t.Context(), key, store.PutInput{Body: strings.NewReader(content)})
	Check(t, err)
}

// WriteAll stores pairs of a key and its content.
func WriteAll(t *testing.T, s store.Store, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		Write(t, s, pair[0], pair[1])
	}
}

// Keys returns the keys that start with prefix.
func Keys(t *testing.T, s store.Store, prefix string) []string {
	t.Helper()
	keys, err := store.Keys(t.Context(), s, prefix)
	Check(t, err)
	return keys
}

// Expect fails the test unless the object holds exactly want, or is None.
func Expect(t *testing.T, s store.Store, key, want string) {
	t.Helper()
	got := Read(t, s, key)
	if got != want {
		t.Errorf("%s holds %q, want %q", key, got, want)
	}
}

// ExpectPart fails the test unless the object holds want somewhere.
func ExpectPart(t *testing.T, s store.Store, key, want string) {
	t.Helper()
	got := Read(t, s, key)
	if !strings.Contains(got, want) {
		t.Errorf("%s holds %q, without %q", key, got, want)
	}
}

// Check ends the test at an error.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
