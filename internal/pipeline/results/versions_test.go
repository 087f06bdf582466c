package results

import (
	"maps"
	"strings"
	"testing"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// restamp stamps all results with another solver's version.
func restamp(t *testing.T, s store.Store, solver string) {
	t.Helper()
	for _, key := range storetest.Keys(t, s, "outputs/") {
		info, err := s.Head(t.Context(), key)
		storetest.Check(t, err)
		meta := maps.Clone(info.Meta)
		meta["tempter-solver"] = solver
		object, err := s.Get(t.Context(), key)
		storetest.Check(t, err)
		_, err = s.Put(t.Context(), key, store.PutInput{Body: object.Body, Meta: meta})
		storetest.Check(t, err)
	}
}

func TestOlderRefusalsAreRedoneAndOlderAnswersAreKept(t *testing.T) {
	for _, solver := range []string{"1", "2", "3", "4"} {
		for _, c := range []struct {
			key, content string
			first, next  Outcome
		}{
			{key: "inputs/a.in", content: storetest.Yes, first: Answered, next: Current},
			{key: "inputs/a.in", content: storetest.NoTerminator, first: Warned, next: Current},
			{key: "inputs/a.in", content: storetest.Bad, first: Refused, next: Refused},
			{key: "inputs/a.zip", content: archivetest.Zip("a.in", storetest.Bad), first: Partial, next: Partial},
		} {
			s := bucket(t, c.key, c.content)
			update(t, s, c.key, c.first)
			restamp(t, s, solver)
			input, err := s.Head(t.Context(), c.key)
			storetest.Check(t, err)
			stored, err := Find(t.Context(), s, c.key, input.ETag, anyMayExist)
			storetest.Check(t, err)
			if stored.Outcome != c.first {
				t.Errorf("version %s: a reader finds %q, want %s", solver, stored.Outcome, c.first)
			}
			for _, isRepeat := range []bool{c.next == Current, true} {
				done, err := Update(t.Context(), s, c.key, solveWhole)
				if err != nil || done.Outcome != c.next || done.IsRepeat != isRepeat {
					t.Errorf("version %s: an update gives %+v, %v", solver, done, err)
				}
			}
		}
	}
}

func TestAnInputRefusedByTheOldSizeLimitIsSolvedAtItsNextEvent(t *testing.T) {
	s := bucket(t)
	storetest.WriteOldSizeRefusal(t, s, "a")
	update(t, s, "inputs/a.in", Answered)
	storetest.Expect(t, s, "outputs/a.out", "YES\n")
	storetest.Expect(t, s, "outputs/a.err", storetest.None)
}

func TestARefusalOfASidePast12IsPendingUntilItIsSolved(t *testing.T) {
	s := bucket(t, "inputs/a.in", storetest.Bad)
	update(t, s, "inputs/a.in", Refused)
	refusal, err := s.Head(t.Context(), "outputs/a.err")
	storetest.Check(t, err)
	etag, err := s.Put(t.Context(), "inputs/a.in", store.PutInput{Body: strings.NewReader("1 16 15\nS..............D\n0 0 0\n")})
	storetest.Check(t, err)
	meta := maps.Clone(refusal.Meta)
	meta["tempter-input-etag"] = etag
	meta["tempter-solver"] = "4"
	message := `a maze of 1 by 16 is outside the size limit; N and M must be 1 to 12, or the header "0 0 0"`
	_, err = s.Put(t.Context(), "outputs/a.err", store.PutInput{Body: strings.NewReader(message), Meta: meta})
	storetest.Check(t, err)

	stored, err := Find(t.Context(), s, "inputs/a.in", etag, anyMayExist)
	storetest.Check(t, err)
	if stored.Outcome != "" {
		t.Errorf("a reader finds %q, want nothing", stored.Outcome)
	}
	update(t, s, "inputs/a.in", Answered)
	storetest.Expect(t, s, "outputs/a.out", "YES\n")
}
