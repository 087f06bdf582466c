package local

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/test/storetest"
)

func newSaver(t *testing.T, path string, warn func(string)) *Saver {
	t.Helper()
	saver, err := NewSaver(path, warn)
	storetest.Check(t, err)
	t.Cleanup(saver.Close)
	return saver
}

func failOnWarning(t *testing.T) func(string) {
	return func(warning string) { t.Errorf("unexpected warning: %s", warning) }
}

func TestASaverReplacesOnlyWhatItSaved(t *testing.T) {
	path := t.TempDir()
	dir := store.NewDir(path)
	warnings := 0
	save := func(name, content string) {
		t.Helper()
		saver := newSaver(t, path, func(string) { warnings++ })
		if content == storetest.None {
			saver.stageRemoval(name)
			storetest.Check(t, saver.Commit(t.Context()))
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
		t.Errorf("%d warnings for three backups", warnings)
	}
}

// A failingFile fails as it is copied, as a write to a full disk does.
type failingFile struct{ *strings.Reader }

func (failingFile) WriteTo(io.Writer) (int64, error) { return 0, storetest.ErrInjected }

func TestAFailedWriteLeavesBothOldResults(t *testing.T) {
	text := strings.NewReader
	for name, files := range map[string]results.Files{
		"new warnings": {Out: failingFile{}, Err: text("new warning")},
		"no warnings":  {Out: failingFile{}},
		"a refusal":    {Err: failingFile{}},
	} {
		t.Run(name, func(t *testing.T) {
			path := t.TempDir()
			saver := newSaver(t, path, failOnWarning(t))
			storetest.Check(t, saver.SaveResults(t.Context(), "a.in", results.Files{Out: text("YES\n"), Err: text("old warning")}))

			err := saver.SaveResults(t.Context(), "a.in", files)
			if !errors.Is(err, storetest.ErrInjected) {
				t.Errorf("got %v", err)
			}
			storetest.Check(t, saver.SaveResults(t.Context(), "b.in", results.Files{Out: text("NO\n")}))

			dir := store.NewDir(path)
			storetest.Expect(t, dir, "a.out", "YES\n")
			storetest.Expect(t, dir, "a.err", "old warning")
			got := storetest.Keys(t, dir, "")
			if !slices.Equal(got, []string{manifestName, "a.err", "a.out", "b.out"}) {
				t.Errorf("the folder holds %q", got)
			}
		})
	}
}
