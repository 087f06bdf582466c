package results

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

func bucket(t *testing.T, pairs ...string) store.Store {
	t.Helper()
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, pairs...)
	return s
}

func solveWhole(ctx context.Context, key string, input *store.Object) (Output, error) {
	return NewWalker().Walk(ctx, key, input, answers.Solve)
}

// update runs an update, and checks its outcome.
func update(t *testing.T, s store.Store, key string, want Outcome) {
	t.Helper()
	done, err := Update(t.Context(), s, key, solveWhole)
	storetest.Check(t, err)
	if done.Outcome != want {
		t.Fatalf("%s: got %s, want %s", key, done.Outcome, want)
	}
}

func expectNeedsRename(t *testing.T, s store.Store, key string) {
	t.Helper()
	_, err := Update(t.Context(), s, key, solveWhole)
	if !errors.Is(err, ErrNeedsRename) {
		t.Errorf("%.20s: got %v", key, err)
	}
}

func TestKeysThatGetNoResult(t *testing.T) {
	for _, key := range []string{"outputs/a.in", "a.in", "inputs/", "inputs/a.ans", "inputs/.a.in"} {
		got := roundTrips(t, bucket(t, key, storetest.Yes), key, Ignored)
		if got != "" {
			t.Errorf("%s: %s", key, got)
		}
	}
	update(t, bucket(t), "inputs/gone.in", Gone)
}

func TestTheLongestKey(t *testing.T) {
	fits := "inputs/" + strings.Repeat("k", store.MaxKeyLength-len("outputs/.out"))
	s := bucket(t, fits, storetest.Yes, fits+"k", storetest.Yes)
	update(t, s, fits, Answered)
	expectNeedsRename(t, s, fits+"k")
}

func TestAnOutputBelongsToItsFirstInputUntilThatIsDeleted(t *testing.T) {
	for _, second := range []string{"inputs/a.in.gz", "inputs/a"} {
		s := bucket(t, "inputs/a.in", storetest.Bad)
		update(t, s, "inputs/a.in", Refused)
		storetest.WriteAll(t, s, second, storetest.No, "inputs/a.in", storetest.Yes)
		expectNeedsRename(t, s, second)
		update(t, s, "inputs/a.in", Answered)
		storetest.Expect(t, s, "outputs/a.out", "YES\n")

		storetest.Check(t, s.Delete(t.Context(), "inputs/a.in", ""))
		update(t, s, "inputs/a.in", Gone)
		storetest.Expect(t, s, "outputs/a.out", "NO\n")
	}
}

func TestConflictingInputsThatArriveTogetherBothFail(t *testing.T) {
	s := bucket(t, "inputs/a", storetest.Yes, "inputs/a.in", storetest.Bad)
	expectNeedsRename(t, s, "inputs/a")
	expectNeedsRename(t, s, "inputs/a.in")
	written := storetest.Keys(t, s, "outputs/")
	if written != nil {
		t.Errorf("it wrote %q", written)
	}
}

// These names and values are in users' buckets: every release must read them.
func TestVersion1Metadata(t *testing.T) {
	s := bucket(t, "inputs/a.in", storetest.Yes)
	input, _ := s.Head(t.Context(), "inputs/a.in")
	meta := map[string]string{
		"tempter-format": "1", "tempter-input-name": "*.in",
		"tempter-input-etag": input.ETag, "tempter-outcome": "answered", "tempter-cases": "1",
	}
	for _, solver := range []string{"1", "0"} {
		meta["tempter-solver"] = solver
		_, err := s.Put(t.Context(), "outputs/a.out", store.PutInput{Body: strings.NewReader("NO\n"), Meta: maps.Clone(meta)})
		storetest.Check(t, err)
		stored, err := Find(t.Context(), s, "inputs/a.in", input.ETag, anyMayExist)
		if stored.Outcome != Answered {
			t.Errorf("got %v, %v", stored, err)
		}
		update(t, s, "inputs/a.in", map[string]Outcome{"1": Current, "0": Answered}[solver])
	}
	storetest.Expect(t, s, "outputs/a.out", "YES\n")
	meta["tempter-solver"] = SolverVersion
	meta["tempter-sha256"] = fmt.Sprintf("%x", sha256.Sum256([]byte("YES\n")))
	info, _ := s.Head(t.Context(), "outputs/a.out")
	if !maps.Equal(info.Meta, meta) {
		t.Errorf("got %v", info.Meta)
	}
}

func TestSomeoneElsesFileIsBackedUpBeforeItChanges(t *testing.T) {
	s := bucket(t, "inputs/a.in", storetest.Yes, "outputs/a.out", "YES\n", "outputs/a.err", "my notes")
	update(t, s, "inputs/a.in", Answered)
	update(t, s, "inputs/a.in", Current)
	storetest.Expect(t, s, "outputs/a.out~", storetest.None)
	for _, content := range []string{storetest.No, storetest.Yes} {
		storetest.Write(t, s, "inputs/a.in", content)
		update(t, s, "inputs/a.in", Answered)
	}
	storetest.Expect(t, s, "outputs/a.err~", "my notes")
	storetest.Expect(t, s, "outputs/a.out~", "YES\n")
	storetest.Expect(t, s, "outputs/a.out.2~", storetest.None)
}

func TestACancelDoesNotLeaveAStaleResult(t *testing.T) {
	s := bucket(t, "inputs/a.in", storetest.Yes)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupted := storetest.Hooked{Store: s, Hook: func(ctx context.Context, verb, _ string, call func() error) error {
		if verb == "PUT" {
			storetest.Write(t, s, "inputs/a.in", storetest.No)
			cancel()
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return call()
	}}
	_, err := Update(ctx, interrupted, "inputs/a.in", solveWhole)
	storetest.Check(t, err)
	storetest.Expect(t, s, "outputs/a.out", "NO\n")
}

func TestArchives(t *testing.T) {
	s := bucket(t, "inputs/w.zip", "not a zip")
	update(t, s, "inputs/w.zip", Refused)
	storetest.ExpectPart(t, s, "outputs/w.zip.err", "inputs/w.zip: the archive is broken")

	damaged := "1 2 1\nSD\n0 0 0\ndamaged here" + strings.Repeat(" ", 10_000)
	storetest.Write(t, s, "inputs/w.zip", strings.Replace(archivetest.Zip(
		"a/1.in", storetest.Yes, `a\2.IN`, storetest.NoTerminator, "bad.in", storetest.Bad, "damaged.in", damaged,
		"inner.tgz", archivetest.TarGz("inner/3.in", storetest.No), "caf\x82.in", storetest.Yes,
		"twin.in", storetest.Yes, "twin.in.gz", storetest.No, "../evil.in", storetest.Yes, "/abs.in", storetest.Yes,
		"a/", "", "a/1.ans", "NO", "__MACOSX/a/._1.in", "junk", "config.yaml", "",
	), "damaged here", "DAMAGED here", 1))
	update(t, s, "inputs/w.zip", Partial)
	update(t, s, "inputs/w.zip", Partial)
	want := map[string]string{
		"a/1.out": "YES\n", "a/2.out": "YES\n", "a/2.err": "inputs/w.zip/a/2.IN:3:1: warning", "bad.err": "inputs/w.zip/bad.in:2:2: case 1",
		"damaged.err": "checksum", "inner/3.out": "NO\n", "café.out": "YES\n", "twin.err": "twin.in.gz would have the same output",
	}
	got := archivetest.Unzip(t, storetest.Read(t, s, "outputs/w.zip"))
	if !maps.EqualFunc(got, want, strings.Contains) {
		t.Errorf("got %q", got)
	}
	summary := storetest.Read(t, s, "outputs/w.zip.err")
	if strings.Count(summary, "\n") != 6 {
		t.Errorf("want six messages, and got\n%s", summary)
	}

	storetest.Write(t, s, "inputs/w.zip", archivetest.Zip("a.in", storetest.Yes))
	update(t, s, "inputs/w.zip", Answered)
	storetest.Expect(t, s, "outputs/w.zip.err", storetest.None)
}

func TestABrokenReadOfAZipIsNotBadInput(t *testing.T) {
	s := bucket(t, "inputs/w.zip", archivetest.Zip("a.in", strings.Repeat(" ", 5<<20)+storetest.Yes))
	for _, failing := range []int{1, 2, 3, 10} {
		reads := 0
		breaking := storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, _ string, call func() error) error {
			if verb == "READ" {
				reads++
			}
			if reads == failing {
				return storetest.ErrInjected
			}
			return call()
		}}
		_, err := Update(t.Context(), breaking, "inputs/w.zip", solveWhole)
		if !errors.Is(err, storetest.ErrInjected) {
			t.Errorf("read %d: got %v", failing, err)
		}
		storetest.Expect(t, s, "outputs/w.zip.err", storetest.None)
	}
}

func TestAPackageUploadedInAnyOrderGetsTheSameResults(t *testing.T) {
	files := map[string]string{
		"p/problem.xml": "<problem/>", "p/tags": "dfs", "p/files/notes.txt": "?", "p/tests/01": storetest.Yes, "p/tests/01.a": "YES", "p/tests/02": "damaged",
		"h/input/input0.txt": storetest.No, "h/output/output0.txt": "NO",
	}
	want := []string{"outputs/h/input/input0.txt.out", "outputs/p/tests/01.out", "outputs/p/tests/02.err"}
	synctest.Test(t, func(t *testing.T) {
		for seed := range uint64(200) {
			sim := storetest.Sim{Rand: rand.New(rand.NewPCG(seed, 0)), Store: bucket(t)}
			paths := slices.Sorted(maps.Keys(files))
			for _, i := range sim.Rand.Perm(len(paths)) {
				storetest.Write(t, sim.Store, "inputs/"+paths[i], files[paths[i]])
				sim.Start(func(s store.Store) error {
					_, err := Update(t.Context(), s, "inputs/"+paths[i], solveWhole)
					return err
				}, func(err error) { storetest.Check(t, err) })
				for range sim.Rand.IntN(30) {
					sim.Step()
				}
			}
			sim.Finish()
			got := storetest.Keys(t, sim.Store, "outputs/")
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d: got %q", seed, got)
			}
		}
	})
}

func TestZipsOverALimitAreRefusedUnread(t *testing.T) {
	for want, c := range map[string]struct {
		members int
		size    uint64
	}{
		"holds no input":          {},
		"expands past the limit":  {members: 3, size: 3 << 30},
		"limit of 200000 members": {members: tree.MaxMembers + 1},
	} {
		var headers []zip.FileHeader
		for i := range c.members {
			headers = append(headers, zip.FileHeader{Name: strconv.Itoa(i), UncompressedSize64: c.size})
		}
		s := bucket(t, "inputs/w.zip", archivetest.RawZip(headers...))
		update(t, s, "inputs/w.zip", Refused)
		storetest.ExpectPart(t, s, "outputs/w.zip.err", want)
	}
}

func TestARefusalLeftByACrashIsDeletedOnRedelivery(t *testing.T) {
	s := bucket(t, "inputs/p/tags", "dfs")
	update(t, s, "inputs/p/tags", Refused)
	storetest.Write(t, s, "inputs/p/problem.xml", "<problem/>")
	update(t, s, "inputs/p/tags", Ignored)
	storetest.Expect(t, s, "outputs/p/tags.err", storetest.None)
}

func TestRefreshListsNothingUnlessAnotherInputHasItsResult(t *testing.T) {
	s := bucket(t, "inputs/a.in", storetest.Yes)
	lists := 0
	counted := storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, _ string, call func() error) error {
		if verb == "LIST" {
			lists++
		}
		return call()
	}}
	refresh := func(want Outcome) {
		t.Helper()
		done, err := Refresh(t.Context(), counted, "inputs/a.in", solveWhole)
		storetest.Check(t, err)
		if done.Outcome != want {
			t.Errorf("got %s, want %s", done.Outcome, want)
		}
	}
	refresh(Answered)
	refresh(Current)
	if lists != 0 {
		t.Errorf("it listed %d times", lists)
	}

	storetest.Write(t, s, "inputs/a.in.gz", storetest.No)
	if _, err := Refresh(t.Context(), counted, "inputs/a.in.gz", solveWhole); !errors.Is(err, ErrNeedsRename) {
		t.Errorf("an input whose output is another's gives %v", err)
	}
	storetest.Expect(t, s, "outputs/a.out", "YES\n")
}

func TestRefreshFixesAResultThatIsStaleOnceWritten(t *testing.T) {
	s := bucket(t, "inputs/a.in", storetest.Yes)
	replacing := storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, _ string, call func() error) error {
		if verb == "PUT" {
			storetest.Write(t, s, "inputs/a.in", storetest.No)
		}
		return call()
	}}
	_, err := Refresh(t.Context(), replacing, "inputs/a.in", solveWhole)
	storetest.Check(t, err)
	storetest.Expect(t, s, "outputs/a.out", "NO\n")
}

// An input can go from A to B and back to A, so a read that failed can succeed again.
func TestAnArchiveThatChangesBrieflyHasEachMemberSolvedOnce(t *testing.T) {
	large := strings.Repeat("\n", 5<<20) + storetest.Yes // so that the archive is streamed
	memory := bucket(t, "inputs/p.zip", archivetest.Zip("a.in", storetest.Yes, "b.in", large))
	reads := 0
	s := storetest.Hooked{Store: memory, Hook: func(_ context.Context, verb, _ string, call func() error) error {
		if verb != "READ" {
			return call()
		}
		reads++
		if reads == 20 { // after the listing and a.in
			return store.ErrChanged
		}
		return call()
	}}
	done, err := Update(t.Context(), s, "inputs/p.zip", solveWhole)
	storetest.Check(t, err)
	if reads < 20 {
		t.Fatalf("there were only %d reads, so none failed", reads)
	}
	stored := storetest.Read(t, memory, "outputs/p.zip")
	z, err := zip.NewReader(strings.NewReader(stored), int64(len(stored)))
	storetest.Check(t, err)
	if len(z.File) != 2 || done.Cases != 2 {
		t.Errorf("got %d files and %d cases, want 2 of each", len(z.File), done.Cases)
	}
}
