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
	_, err := store.NewDir(t.TempDir()).Put(t.Context(), "../a", store.PutInput{Body: strings.NewReader("")})
	if err == nil {
		t.Error("it wrote ../a")
	}
}

func TestBackUpFindsAnUnusedName(t *testing.T) {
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

func TestAnObjectStaysAsItIsIfItsMetadataCannotBeWritten(t *testing.T) {
	dir := store.NewDir(t.TempDir())
	storetest.WriteAll(t, dir, "a.out", "old", ".tempter", "a file in the way")

	_, err := dir.Put(t.Context(), "a.out", store.PutInput{Body: strings.NewReader("new"), Meta: map[string]string{"k": "v"}})

	if err == nil {
		t.Error("the write succeeded")
	}
	storetest.Expect(t, dir, "a.out", "old")
}

func TestAFolderIsCreatedWholeOrNotAtAll(t *testing.T) {
	dir := store.NewDir(t.TempDir())
	create := func(name string, failure error) error {
		return dir.CreateFolder("reports/run/", func(folder store.Store) error {
			storetest.Write(t, folder, name, "marks")
			storetest.Expect(t, dir, "reports/run/"+name, storetest.None)
			return failure
		})
	}
	if err := create("failed.csv", storetest.ErrInjected); err == nil {
		t.Error("the failure was lost")
	}
	storetest.Check(t, create("first.csv", nil))
	if err := create("second.csv", nil); err == nil {
		t.Error("the folder was created twice")
	}
	if keys := storetest.Keys(t, dir, ""); !slices.Equal(keys, []string{"reports/run/first.csv"}) {
		t.Errorf("the files are %q", keys)
	}
}
