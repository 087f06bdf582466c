package refresh

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/store"
	"example.com/tempter/internal/store/storetest"
)

// calls returns what one update asks of the store.
func calls(t *testing.T, s store.Store, key string, want Outcome) (verbs string) {
	t.Helper()
	report, err := Update(t.Context(), storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, _ string, call func() error) error {
		verbs += verb + " "
		return call()
	}}, key)
	if err != nil || report.Outcome != want {
		t.Fatalf("%s: got %s and %v, want %s", key, report.Outcome, err, want)
	}
	return strings.TrimSpace(verbs)
}

func TestWhatAFileAndItsDuplicateCost(t *testing.T) {
	for content, outcome := range map[string]Outcome{storetest.Yes: Answered, storetest.Bad: Refused} {
		s := new(storetest.Memory)
		storetest.Write(t, s, "inputs/a.in", content)
		if got := calls(t, s, "inputs/a.in", outcome); got != "GET HEAD HEAD READ PUT HEAD" {
			t.Errorf("a new file: %s", got)
		}
		if got := calls(t, s, "inputs/a.in", Current); got != "GET HEAD HEAD" {
			t.Errorf("a duplicate: %s", got)
		}
	}
}

func TestKeysThatGetNothing(t *testing.T) {
	s := new(storetest.Memory)
	for _, key := range []string{"outputs/a.in", "a.in", "inputs/", "inputs/a.ans", "inputs/.a.in"} {
		storetest.Write(t, s, key, storetest.Yes)
		if got := calls(t, s, key, Ignored); got != "" {
			t.Errorf("%s: %s", key, got)
		}
	}
	if got := calls(t, s, "inputs/gone.in", Gone); got != "GET" {
		t.Errorf("a deleted input: %s", got)
	}
}

func TestTheLongestKey(t *testing.T) {
	s := new(storetest.Memory)
	fits := "inputs/" + strings.Repeat("k", store.MaxKey-len("outputs/.out"))
	storetest.Write(t, s, fits, storetest.Yes)
	storetest.Write(t, s, fits+"k", storetest.Yes)
	calls(t, s, fits, Answered)
	if _, err := Update(t.Context(), s, fits+"k"); !errors.Is(err, ErrNoPlace) {
		t.Errorf("got %v", err)
	}
}

func TestAnOutputIsItsFirstInputsUntilThatIsDeleted(t *testing.T) {
	s := new(storetest.Memory)
	storetest.Write(t, s, "inputs/a.in", storetest.Yes)
	storetest.Write(t, s, "inputs/a.in.gz", storetest.No)
	calls(t, s, "inputs/a.in", Answered)
	if _, err := Update(t.Context(), s, "inputs/a.in.gz"); !errors.Is(err, ErrNoPlace) || storetest.Read(t, s, "outputs/a.out") != "YES\n" {
		t.Errorf("got %v", err)
	}
	_ = s.Delete(t.Context(), "inputs/a.in", "")
	if calls(t, s, "inputs/a.in.gz", Answered); storetest.Read(t, s, "outputs/a.out") != "NO\n" {
		t.Error("the output was not taken over")
	}
}

// These names and values are in users' buckets: every release must read them.
func TestVersion1Metadata(t *testing.T) {
	s := new(storetest.Memory)
	etag, _ := s.Put(t.Context(), "inputs/a.in", store.Write{Body: strings.NewReader(storetest.Yes)})
	meta := map[string]string{
		"tempter-format": "1", "tempter-solver": "0", "tempter-input-name": "*.in",
		"tempter-input-etag": etag, "tempter-outcome": "answered", "tempter-cases": "1",
	}
	_, _ = s.Put(t.Context(), "outputs/a.out", store.Write{Body: strings.NewReader("NO\n"), Meta: maps.Clone(meta)})
	if stored, err := Finished(t.Context(), s, "inputs/a.in", etag); err != nil || stored.Outcome != Answered {
		t.Errorf("got %v, %v", stored, err)
	}
	calls(t, s, "inputs/a.in", Answered) // by an older solver, so not current
	meta["tempter-solver"] = solverVersion
	if info, _ := s.Head(t.Context(), "outputs/a.out"); !maps.Equal(info.Meta, meta) || storetest.Read(t, s, "outputs/a.out") != "YES\n" {
		t.Errorf("got %v", info.Meta)
	}
}

func TestZips(t *testing.T) {
	s := new(storetest.Memory)
	storetest.Write(t, s, "inputs/w.zip", "not a zip")
	if calls(t, s, "inputs/w.zip", Refused); !strings.Contains(storetest.Read(t, s, "outputs/w.zip.err"), "inputs/w.zip: the zip is broken") {
		t.Error("a broken zip has no .err")
	}

	damaged := "1 2 1\nSD\n0 0 0\ndamaged here" + strings.Repeat(" ", 10_000)
	storetest.Write(t, s, "inputs/w.zip", strings.Replace(storetest.Zip(
		"a/1.in", storetest.Yes, `a\2.IN`, storetest.Unended, "bad.in", storetest.Bad, "damaged.in", damaged,
		"inner.zip", storetest.Zip("inner/3.in", storetest.No), "caf\x82.in", storetest.Yes,
		"twin.in", storetest.Yes, "twin.in.gz", storetest.No, "../evil.in", storetest.Yes, "/abs.in", storetest.Yes,
		"a/", "", "a/1.ans", "NO", "__MACOSX/a/._1.in", "junk",
	), "damaged here", "DAMAGED here", 1))
	calls(t, s, "inputs/w.zip", Partial)
	calls(t, s, "inputs/w.zip", Current)
	got := storetest.Unzip(t, storetest.Read(t, s, "outputs/w.zip"))
	want := map[string]string{
		"a/1.out": "YES\n", "a/2.out": "YES\n", "a/2.err": "inputs/w.zip/a/2.IN:3:1: warning", "bad.err": "inputs/w.zip/bad.in:2:2: case 1",
		"damaged.err": "checksum", "inner/3.out": "NO\n", "café.out": "YES\n", "twin.err": "twin.in.gz would have the same output",
	}
	for name, text := range want {
		if !strings.Contains(got[name], text) || len(got) != len(want) {
			t.Errorf("%s is %q, among %q", name, got[name], slices.Sorted(maps.Keys(got)))
		}
	}
	if summary := storetest.Read(t, s, "outputs/w.zip.err"); strings.Count(summary, "\n") != 6 || strings.Count(summary, "leads outside") != 2 {
		t.Errorf("got %s", summary)
	}

	storetest.Write(t, s, "inputs/w.zip", storetest.Zip("a.in", storetest.Yes))
	if calls(t, s, "inputs/w.zip", Answered); storetest.Read(t, s, "outputs/w.zip.err") != storetest.None {
		t.Error("the old .err is still there")
	}
}

func TestABrokenReadOfAZipIsNotBadInput(t *testing.T) {
	s := new(storetest.Memory)
	storetest.Write(t, s, "inputs/w.zip", storetest.Zip("a.in", strings.Repeat(" ", 5<<20)+storetest.Yes))
	for _, failing := range []int{1, 2, 3, 10} {
		reads := 0
		_, err := Update(t.Context(), storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, _ string, call func() error) error {
			if verb == "READ" {
				if reads++; reads == failing {
					return storetest.ErrInjected
				}
			}
			return call()
		}}, "inputs/w.zip")
		if written, _ := s.List(t.Context(), "outputs/"); !errors.Is(err, storetest.ErrInjected) || written != nil {
			t.Errorf("read %d: got %v, and %v", failing, err, written)
		}
	}
}
