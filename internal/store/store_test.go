package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/store"
	"example.com/tempter/internal/store/storetest"
)

func TestMemory(t *testing.T) { storetest.Contract(t, new(storetest.Memory), storetest.OddKeys...) }

func TestDir(t *testing.T) { storetest.Contract(t, store.NewDir(t.TempDir())) }

func TestAnEditedFileLosesItsMetadata(t *testing.T) {
	path := t.TempDir()
	dir := store.NewDir(path)
	_, err := dir.Put(t.Context(), "a", store.Write{Body: strings.NewReader("NO"), Meta: map[string]string{"k": "v"}})
	if err := errors.Join(err, os.WriteFile(filepath.Join(path, "a"), []byte("no"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if info, err := dir.Head(t.Context(), "a"); err != nil || info.Meta != nil {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestLinksInADir(t *testing.T) {
	path, outside := t.TempDir(), t.TempDir()
	storetest.Write(t, store.NewDir(outside), "b", "")
	if err := errors.Join(os.Symlink(outside, path+"/link"), os.Symlink(path, path+"/loop"), os.Mkdir(path+"/empty", 0o700)); err != nil {
		t.Fatal(err)
	}
	dir := store.NewDir(path)
	if keys, err := dir.List(t.Context(), ""); err != nil || !slices.Equal(keys, []string{"empty/", "link/b", "loop"}) {
		t.Errorf("List = %q, %v", keys, err)
	}
	if _, err := dir.Get(t.Context(), "loop"); !errors.Is(err, store.ErrUnreadable) {
		t.Errorf("Get = %v", err)
	}
	for _, key := range []string{"link/c", "../c"} {
		if _, err := dir.Put(t.Context(), key, store.Write{Body: strings.NewReader("")}); err == nil {
			t.Errorf("wrote outside, at %s", key)
		}
	}
}
