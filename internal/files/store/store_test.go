package store_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/storetest"
)

func TestMemory(t *testing.T) { storetest.Contract(t, new(storetest.Memory), storetest.OddKeys...) }

func TestDir(t *testing.T) { storetest.Contract(t, store.NewDir(t.TempDir())) }

func TestAnEditedFileLosesItsMetadata(t *testing.T) {
	path := t.TempDir()
	dir := store.NewDir(path)
	_, err := dir.Put(t.Context(), "a", store.PutInput{Body: strings.NewReader("NO"), Meta: map[string]string{"k": "v"}})
	storetest.Check(t, err)
	storetest.Check(t, os.WriteFile(filepath.Join(path, "a"), []byte("no"), 0o600))
	info, err := dir.Head(t.Context(), "a")
	storetest.Check(t, err)
	if info.Meta != nil {
		t.Errorf("got %v", info.Meta)
	}
}

func TestADirListsLinksWithoutFollowingThem(t *testing.T) {
	path := t.TempDir()
	dir := store.NewDir(path)
	storetest.WriteAll(t, dir, "a/b/file", "", "c/file", "")
	for link, target := range map[string]string{"a/b/near": "../b/file", "a/b/far": path + "/c", "a/broken": "nothing"} {
		storetest.Check(t, os.Symlink(target, filepath.Join(path, link)))
	}
	storetest.Check(t, os.Mkdir(path+"/a/empty", 0o700))
	listing, err := dir.List(t.Context(), "a/")
	storetest.Check(t, err)
	var got []string
	for _, listed := range listing {
		got = append(got, fmt.Sprint(listed.Key, " ", listed.Link, errors.Is(listed.Err, store.ErrNotFile)))
	}
	want := []string{"a/b/far &{2 true false} false", "a/b/file <nil> false", "a/b/near &{0 false false} false", "a/broken <nil> true", "a/empty/ <nil> false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestADirWritesNothingOutside(t *testing.T) {
	if _, err := store.NewDir(t.TempDir()).Put(t.Context(), "../a", store.PutInput{Body: strings.NewReader("")}); err == nil {
		t.Error("it wrote ../a")
	}
}

func TestKeepFindsAFreeName(t *testing.T) {
	for _, s := range []store.Store{new(storetest.Memory), store.NewDir(t.TempDir())} {
		storetest.WriteAll(t, s, "a", "new", "a~", "old")
		warning, err := store.BackUp(t.Context(), s, "a")
		storetest.Check(t, err)
		storetest.Expect(t, s, "a~", "old")
		storetest.Expect(t, s, "a.2~", "new")
		if !strings.HasSuffix(warning, "kept as a.2~") {
			t.Errorf("the warning is %q", warning)
		}
	}
}

func TestASaverReplacesOnlyWhatItSaved(t *testing.T) {
	path := t.TempDir()
	dir := store.NewDir(path)
	warnings := 0
	save := func(name, content string) {
		t.Helper()
		saver, err := store.NewSaver(path, func(string) { warnings++ })
		storetest.Check(t, err)
		defer saver.Close()
		if content == storetest.None {
			storetest.Check(t, saver.Remove(t.Context(), name))
		} else {
			storetest.Check(t, saver.Save(t.Context(), name, store.From(strings.NewReader(content))))
		}
		storetest.Expect(t, dir, name, content)
	}
	for _, content := range []string{"1", "2", storetest.None, "3"} {
		save("w/our file\n", content)
	}
	storetest.WriteAll(t, dir, "equal", "theirs", "removed", "theirs too")
	save("equal", "theirs")
	if warnings != 0 {
		t.Errorf("%d warnings, with nothing at risk", warnings)
	}

	storetest.Write(t, dir, "w/our file\n", "edited")
	save("w/our file\n", "4")
	save("equal", "ours")
	save("removed", storetest.None)
	storetest.Expect(t, dir, "w/our file\n~", "edited")
	storetest.Expect(t, dir, "equal~", "theirs")
	storetest.Expect(t, dir, "removed~", "theirs too")
	if warnings != 3 {
		t.Errorf("%d warnings for three files kept", warnings)
	}
}
