package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/pending"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/test/storetest"
)

// fail records a failed try at the message with that ID. The tenth is the last.
func fail(t *testing.T, s store.Store, key, id string, number int) {
	t.Helper()
	pending.Try{Key: key, MessageID: id, Number: number, IsLast: number == 10}.End(t.Context(), s, "", errors.New("denied"))
}

func poll(t *testing.T, w *Watcher) Status {
	t.Helper()
	status, err := w.Poll(t.Context())
	storetest.Check(t, err)
	return status
}

func expectState(t *testing.T, s store.Store, want string) {
	t.Helper()
	got := poll(t, &Watcher{Store: asUploader(t, s, false)}).Inputs[0]
	if text := fmt.Sprint(got.State, " ", got.Tries, " ", got.IsAwaited()); text != want {
		t.Errorf("the state, the tries and whether it is awaited are %q, want %q: %s", text, want, got.Message)
	}
}

// recording returns a store that keeps each request.
func recording(s store.Store, requests *[]string) store.Store {
	var mu sync.Mutex
	return storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
		mu.Lock()
		*requests = append(*requests, verb+" "+key)
		mu.Unlock()
		return call()
	}}
}

func TestAnInputIsFailedUntilATrySucceeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const key = "inputs/a.in"
		s := new(storetest.Memory)
		storetest.Write(t, s, key, storetest.Yes)
		fail(t, s, key, "first", 2)
		expectState(t, s, "failed 2 true")
		pending.Try{Key: key, MessageID: "first", Number: 3}.End(t.Context(), s, "", nil)
		expectState(t, s, "pending 0 true")

		fail(t, s, key, "first", 10)
		expectState(t, s, "failed 10 false")
		pending.Try{Key: key, MessageID: "crashing", Number: 5}.Begin(t.Context(), s, "")
		expectState(t, s, "failed 4 true")
		time.Sleep(time.Hour)
		expectState(t, s, "failed 10 false")

		storetest.Write(t, s, key, storetest.Yes)
		expectState(t, s, "pending 0 true")
		fail(t, s, key, "second", 10)
		solve(t, s, key)
		expectState(t, s, "answered 0 false")
	})
}

func TestAWaitEndsAtTheLastTryOfItsOwnUpload(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.in")
	storetest.Check(t, os.WriteFile(path, []byte(storetest.Yes), 0o600))
	synctest.Test(t, func(t *testing.T) {
		s := new(storetest.Memory)
		fail(t, s, "inputs/a.in", "earlier", 10)
		receipts, _, err := UploadAll(t.Context(), s, listUploads(t, "", path), time.Hour, func(int64) {})
		storetest.Check(t, err)
		time.AfterFunc(time.Minute, func() { fail(t, s, "inputs/a.in", "own", 9) })
		time.AfterFunc(2*time.Minute, func() { fail(t, s, "inputs/a.in", "own", 10) })
		start := time.Now()
		var failure error
		w := Waiter{Store: s, IdleTimeout: time.Hour, Done: func(_ Receipt, _ Results, err error) error {
			failure = err
			return nil
		}}
		_, err = w.Wait(t.Context(), receipts)
		storetest.Check(t, err)
		if waited := time.Since(start).Truncate(time.Minute); waited != 2*time.Minute || !strings.Contains(fmt.Sprint(failure), "try 10 failed, and no more will come") {
			t.Errorf("after %v it gave %v", waited, failure)
		}
	})
}

func TestAWaitAsksOnceAboutAnOldResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := new(storetest.Memory)
		storetest.Write(t, s, "inputs/a.in", storetest.Yes)
		solve(t, s, "inputs/a.in")
		etag, err := s.Put(t.Context(), "inputs/a.in", store.PutInput{Body: strings.NewReader("\n" + storetest.Yes)}) // whose answers are the same
		storetest.Check(t, err)
		time.AfterFunc(time.Minute, func() { solve(t, s, "inputs/a.in") })
		var requests []string
		w := Waiter{Store: recording(s, &requests), IdleTimeout: time.Hour, Done: func(_ Receipt, _ Results, err error) error { return err }}
		remaining, err := w.Wait(t.Context(), []Receipt{{Upload: Upload{Key: "inputs/a.in"}, ETag: etag}})
		storetest.Check(t, err)
		heads := slices.DeleteFunc(requests, func(request string) bool { return !strings.HasPrefix(request, "HEAD") })
		if remaining != nil || len(heads) != 2 {
			t.Errorf("%d remain after %q, want one HEAD of the old result and one of the new", len(remaining), heads)
		}
	})
}

func TestAKeyThatIsTooLongForItsResultsIsRefused(t *testing.T) {
	s := new(storetest.Memory)
	storetest.Write(t, s, "inputs/"+strings.Repeat("k", store.MaxKeyLength-len("inputs/")), storetest.Yes)
	expectState(t, s, "refused 0 false")
}

func TestStatusListsOnlyWhatItNeeds(t *testing.T) {
	s := new(storetest.Memory)
	for _, path := range []string{"a.in", "a", "ab/c.in", "b.in", "b.in.gz", "b.ans", "b.info", "p/problem.xml", "p/tags", "h/in/input0.txt", "h/out/output0.txt", "w/1.in", "w2/1.in"} {
		storetest.Write(t, s, "inputs/"+path, storetest.Yes)
	}
	for _, c := range []struct {
		prefix  string
		isWhole bool
		want    string
	}{
		{prefix: "a.in", want: "a.in=clash"},
		{prefix: "b.i", want: "b.in=clash b.in.gz=clash b.info=pending"},
		{prefix: "b.in", isWhole: true, want: "b.in=clash"},
		{prefix: "b.ans", isWhole: true, want: "b.ans="},
		{prefix: "w", isWhole: true, want: "w/1.in=pending"},
		{prefix: "p/t", want: "p/tags="},
		{prefix: "h/out/", want: "h/out/output0.txt="},
	} {
		var requests, got []string
		status := poll(t, &Watcher{Store: asUploader(t, recording(s, &requests), false), Prefix: c.prefix, IsWhole: c.isWhole})
		for _, one := range slices.Concat(status.Inputs, status.PassedOver) {
			got = append(got, fmt.Sprint(strings.TrimPrefix(one.Key, "inputs/"), "=", one.State))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.prefix, got, c.want)
		}
		if slices.Contains(requests, "LIST inputs/") || slices.Contains(requests, "LIST outputs/") {
			t.Errorf("%s: the requests are %q", c.prefix, requests)
		}
	}
}

func TestRetrySendsWhatHasNoResultAndMakesItPending(t *testing.T) {
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, "inputs/answered.in", storetest.Yes, "inputs/bad.in", storetest.Bad, "inputs/stale.in", storetest.Yes)
	solve(t, s, storetest.Keys(t, s, "inputs/")...)
	storetest.WriteAll(t, s, "inputs/stale.in", storetest.No, "inputs/failed.in", "", "inputs/slow.in", "", "inputs/answered", "", "inputs/a.ans", "")
	giveUp(t, s, "inputs/slow.in", "too slow")
	fail(t, s, "inputs/failed.in", "m", 10)
	before := poll(t, &Watcher{Store: s}).WithoutResult()

	err := Retry(t.Context(), s, before, func(context.Context, []string) error { return storetest.ErrInjected })
	if after := poll(t, &Watcher{Store: s}).WithoutResult(); !errors.Is(err, storetest.ErrInjected) || after[0].State != results.Failed {
		t.Errorf("a send that failed gave %v, and left %v", err, after)
	}

	var sent []string
	storetest.Check(t, Retry(t.Context(), s, before, func(_ context.Context, keys []string) error {
		sent = append(sent, keys...)
		return nil
	}))
	if want := []string{"inputs/failed.in", "inputs/slow.in", "inputs/stale.in"}; !slices.Equal(sent, want) {
		t.Errorf("it sent %q, want %q", sent, want)
	}
	for _, input := range poll(t, &Watcher{Store: s}).WithoutResult() {
		if input.State != Pending {
			t.Errorf("%s is still %s", input.Key, input.State)
		}
	}
}

func TestAnArchivedMessageHidesNoState(t *testing.T) {
	s := new(storetest.Memory)
	storetest.Write(t, s, "inputs/a.in", storetest.Bad)
	solve(t, s, "inputs/a.in")
	expectState(t, storetest.Unreadable(s, func(string) error { return store.ErrArchived }), "refused 0 false")
}

func TestAClashOfThreeNamesTheInputThatHasTheOutput(t *testing.T) {
	s := new(storetest.Memory)
	storetest.Write(t, s, "inputs/a.in", storetest.Yes)
	solve(t, s, "inputs/a.in")
	storetest.WriteAll(t, s, "inputs/a.IN", storetest.No, "inputs/a.in.gz", storetest.No)
	for _, input := range poll(t, &Watcher{Store: s}).Inputs {
		if input.Key != "inputs/a.in" && !strings.Contains(input.Message, ", inputs/a.in would") {
			t.Errorf("%s has the message %q", input.Key, input.Message)
		}
	}
}

// answerWhileGivenUp solves an input in that time, and lets another worker give it up just before the write.
func answerWhileGivenUp(t *testing.T, key string, solving time.Duration) store.Store {
	t.Helper()
	s := new(storetest.Memory)
	storetest.Write(t, s, key, storetest.Yes)
	giveUpOnce := sync.OnceFunc(func() { giveUp(t, s, key, "too slow") })
	solve(t, storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, _ string, call func() error) error {
		switch verb {
		case "READ":
			time.Sleep(solving)
		case "PUT":
			giveUpOnce()
		}
		return call()
	}}, key)
	return s
}

func TestSlowAnswersReplaceAGiveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		expectState(t, answerWhileGivenUp(t, "inputs/a.in", time.Minute), "answered 0 false")
	})
}

// A quick worker does not read its results back, so both files stay.
func TestAGiveUpIsShownEvenIfQuickAnswersLandBesideIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := answerWhileGivenUp(t, "inputs/a.in", 0)
		expectState(t, s, "unfinished 0 false")
		storetest.Check(t, Retry(t.Context(), s, poll(t, &Watcher{Store: s}).WithoutResult(), func(_ context.Context, keys []string) error {
			solve(t, s, keys...)
			return nil
		}))
		expectState(t, s, "answered 0 false")
	})
}
