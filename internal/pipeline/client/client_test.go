package client

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/pending"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// solve does what the function would for each key. One that fails stays without a result.
func solve(t *testing.T, s store.Store, keys ...string) {
	t.Helper()
	for _, key := range keys {
		_, _ = results.Update(t.Context(), s, key, func(ctx context.Context, key string, input *store.Object) (results.Output, error) {
			return results.NewWalker().Walk(ctx, key, input, answers.Solve)
		})
	}
}

// asUploader lets a test do only what an uploader may.
func asUploader(t *testing.T, s store.Store, mayWrite bool) store.Store {
	t.Helper()
	return storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
		isInput := strings.HasPrefix(key, "inputs/")
		isAllowed := verb == "LIST" || verb == "PUT" && isInput && mayWrite || !isInput && verb != "PUT" && verb != "DELETE"
		if !isAllowed {
			t.Errorf("%s %s", verb, key)
		}
		return call()
	}}
}

func listUploads(t *testing.T, prefix string, paths ...string) []Upload {
	t.Helper()
	uploads, err := ListUploads(t.Context(), paths, prefix)
	storetest.Check(t, err)
	return uploads
}

func TestListUploads(t *testing.T) {
	t.Chdir(t.TempDir())
	storetest.WriteAll(t, store.NewDir("."), "w/a.in", "", "w/a.ans", "", "w/a.err", "", "w/README.md", "", "w/.x", "", "w/other.err", "", "w/_SUCCESS", "",
		"w/sub/p.zip", "", "inputs/c.in", "", "far/b.in", "")
	storetest.Check(t, os.Symlink("../far", "w/link"))
	for _, c := range []struct{ prefix, paths, want string }{
		{paths: "w", want: "w/a.in=a.in w/link/b.in=link/b.in w/sub/p.zip=sub/p.zip w/a.ans="},
		{paths: "w/sub", prefix: "inputs/x", want: "x/p.zip=p.zip"},
		{paths: "far w/a.in", prefix: "x/", want: "x/far/b.in=far/b.in x/a.in=a.in"},
		{paths: "inputs", want: "c.in=c.in"},
	} {
		var got []string
		for _, u := range listUploads(t, c.prefix, strings.Fields(c.paths)...) {
			got = append(got, strings.TrimPrefix(u.Key, "inputs/")+"="+u.OutputPath)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s under %q: got %q", c.paths, c.prefix, got)
		}
	}
	storetest.Write(t, store.NewDir("."), "w/a.in.gz", "")
	_, err := ListUploads(t.Context(), []string{"w"}, "")
	if !strings.Contains(fmt.Sprint(err), "would have the same output") {
		t.Errorf("a conflict gave %v", err)
	}
}

func TestUploadsGetTheirResultsAndAConflictIsSkipped(t *testing.T) {
	for _, files := range []int{2, 2 * maxPrefixes} {
		folder := filepath.Join(t.TempDir(), "w")
		for i := range files {
			storetest.Write(t, store.NewDir(folder), fmt.Sprint(i, ".in"), storetest.Yes)
		}
		s := new(storetest.Memory)
		storetest.Write(t, s, "inputs/w/0.in.gz", storetest.No)
		var sent atomic.Int64
		receipts, conflicts, err := UploadAll(t.Context(), asUploader(t, s, true), listUploads(t, "", folder), time.Minute, func(bytes int64) { sent.Add(bytes) })
		storetest.Check(t, err)
		if !slices.Equal(conflicts, []RefusalError{"inputs/w/0.in: in the bucket, inputs/w/0.in.gz would have the same output; rename or remove one"}) {
			t.Errorf("the conflicts are %v", conflicts)
		}
		storetest.Expect(t, s, "inputs/w/0.in", storetest.None)
		want := int64((files - 1) * len(storetest.Yes))
		if sent.Load() != want {
			t.Errorf("progress came to %d bytes of %d", sent.Load(), want)
		}

		solve(t, s, storetest.Keys(t, s, "inputs/")...)
		var printed strings.Builder
		w := Waiter{Store: asUploader(t, s, true), IdleTimeout: time.Minute, Done: func(_ Receipt, r Results, failure error) error {
			storetest.Check(t, failure)
			return r.Print(&printed, io.Discard)
		}}
		_, err = w.Wait(t.Context(), receipts)
		storetest.Check(t, err)
		if printed.String() != strings.Repeat("YES\n", files-1) {
			t.Errorf("the answers are %q", &printed)
		}
	}
}

func TestWaitingEndsWhenNoResultCanCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := new(storetest.Memory)
		var receipts []Receipt
		for _, key := range []string{"inputs/clash.in", "inputs/replaced.in", "inputs/slow.in"} {
			etag, _ := s.Put(t.Context(), key, store.PutInput{Body: strings.NewReader(storetest.Yes)})
			receipts = append(receipts, Receipt{Upload: Upload{Key: key}, ETag: etag})
		}
		storetest.WriteAll(t, s, "inputs/clash", "", "inputs/replaced.in", storetest.No)
		failures := map[string]string{}
		w := Waiter{Store: s, IdleTimeout: time.Minute, Done: func(r Receipt, _ Results, failure error) error {
			failures[r.Key] = fmt.Sprint(failure)
			return nil
		}}
		remaining, err := w.Wait(t.Context(), receipts)
		storetest.Check(t, err)
		if len(remaining) != 1 || remaining[0].Key != "inputs/slow.in" {
			t.Errorf("%v are remaining", remaining)
		}
		for key, want := range map[string]string{"inputs/clash.in": "would have the same output", "inputs/replaced.in": "has been replaced"} {
			if !strings.Contains(failures[key], want) {
				t.Errorf("%s: got %q", key, failures[key])
			}
		}
	})
}

func putProgress(t *testing.T, s store.Store, r Receipt, solved int) {
	t.Helper()
	text, err := json.Marshal(pending.Progress{Solved: solved, Cases: 10, Updated: time.Now()})
	storetest.Check(t, err)
	storetest.Write(t, s, pending.ProgressKey(r.Key, r.ETag), string(text))
}

func TestWaitingGoesOnWhileThereIsProgressAndEndsWhenTheInputIsGivenUpAgain(t *testing.T) {
	folder := t.TempDir()
	storetest.Write(t, store.NewDir(folder), "a.in", storetest.Yes)
	synctest.Test(t, func(t *testing.T) {
		s := new(storetest.Memory)
		storetest.Write(t, s, "inputs/a.in", storetest.Yes)
		giveUp(t, s, "inputs/a.in", "before the upload")
		receipts, _, err := UploadAll(t.Context(), s, listUploads(t, "", filepath.Join(folder, "a.in")), time.Minute, func(int64) {})
		storetest.Check(t, err)
		go func() {
			for solved := range 3 {
				time.Sleep(50 * time.Second)
				putProgress(t, s, receipts[0], solved)
			}
			time.Sleep(50 * time.Second)
			putProgress(t, s, Receipt{Upload: Upload{Key: "inputs/ahead.in"}}, 5)
			time.Sleep(50 * time.Second)
			giveUp(t, s, "inputs/a.in", "after the upload")
		}()
		var events []string
		w := Waiter{Store: asUploader(t, s, false), IdleTimeout: time.Minute}
		w.Awaited = func(s InputStatus) {
			if s.Progress != nil {
				events = slices.Compact(append(events, fmt.Sprint(s.Progress.Percent())))
			}
		}
		w.Done = func(_ Receipt, _ Results, failure error) error {
			events = append(events, fmt.Sprint(failure))
			return nil
		}
		_, err = w.Wait(t.Context(), receipts)
		storetest.Check(t, err)
		if strings.Join(events, "|") != "0|10|20|inputs/a.in: after the upload" {
			t.Errorf("the events are %q", events)
		}
	})
}

func TestStatusShowsProgressAndWhenItHasStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := new(storetest.Memory)
		etag, err := s.Put(t.Context(), "inputs/a.in", store.PutInput{Body: strings.NewReader(storetest.Yes)})
		storetest.Check(t, err)
		putProgress(t, s, Receipt{Upload: Upload{Key: "inputs/a.in"}, ETag: etag}, 4)
		w := Watcher{Store: asUploader(t, s, false)}
		for _, ending := range []string{"4 of 10 cases solved (40%)", "run `tempter retry`"} {
			status, err := w.Poll(t.Context())
			storetest.Check(t, err)
			if status.Inputs[0].State != Pending || !strings.HasSuffix(status.Inputs[0].Message, ending) {
				t.Errorf("the status is %+v, want a message that ends in %q", status.Inputs[0], ending)
			}
			time.Sleep(time.Hour)
		}
	})
}

func giveUp(t *testing.T, s store.Store, key, reason string) {
	t.Helper()
	solve := func(context.Context, string, *store.Object) (results.Output, error) {
		return results.GiveUp(key, reason), nil
	}
	_, err := results.Update(t.Context(), s, key, solve)
	storetest.Check(t, err)
}

func TestStatus(t *testing.T) {
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, "inputs/a.in", storetest.Yes, "inputs/bad.in", storetest.Bad, "inputs/p.zip", archivetest.Zip("x.in", storetest.Bad),
		"inputs/stale.in", storetest.Yes, "inputs/w/warned.in", storetest.NoTerminator, "inputs/a.ans", "", "inputs/a.err", "", "inputs/w_$folder$", "", "inputs/w/", "")
	solve(t, s, storetest.Keys(t, s, "inputs/")...)
	storetest.WriteAll(t, s, "inputs/stale.in", storetest.No, "inputs/a.in.gz", "", "inputs/slow.in", storetest.Yes, "inputs/w/new.in", "")
	giveUp(t, s, "inputs/slow.in", "too slow")

	for prefix, want := range map[string]string{
		"": "a.in=answered a.in.gz=clash! bad.in=refused! p.zip=partial! slow.in=unfinished! stale.in=pending w/new.in=pending w/warned.in=warned!",

		"inputs/w/w": "w/warned.in=warned!",
		"a.in.":      "a.in.gz=clash!",
	} {
		w := Watcher{Store: asUploader(t, s, false), Prefix: prefix}
		status, err := w.Poll(t.Context())
		storetest.Check(t, err)
		var got []string
		for _, one := range status.Inputs {
			hasMessage := strings.Repeat("!", min(len(one.Message), 1))
			got = append(got, fmt.Sprint(strings.TrimPrefix(one.Key, "inputs/"), "=", one.State, hasMessage))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("under %q: got %q", prefix, got)
		}
	}
}

func TestStatusWaitsUntilNothingIsPending(t *testing.T) {
	s := new(storetest.Memory)
	storetest.Write(t, s, "inputs/new.in", storetest.Yes)
	storetest.WriteOldSizeRefusal(t, s, "oldlimit")
	var states []results.Outcome
	w := Watcher{Store: asUploader(t, s, false)}
	storetest.Check(t, w.Wait(t.Context(), func(status Status) {
		states = append(states, status.Inputs[0].State, status.Inputs[1].State)
		solve(t, s, "inputs/new.in", "inputs/oldlimit.in")
	}))
	if !slices.Equal(states, []results.Outcome{Pending, Pending, results.Answered, results.Answered}) {
		t.Errorf("it saw %q", states)
	}
}

func TestStatusTellsAnUploaderHowToAvoidPersonalInputs(t *testing.T) {
	s := new(storetest.Memory)
	storetest.Write(t, s, "inputs/students/1/a.in", storetest.Yes)
	solve(t, s, "inputs/students/1/a.in")
	w := Watcher{Store: storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, _ string, call func() error) error {
		if verb != "LIST" {
			return store.ErrAccessDenied
		}
		return call()
	}}}
	_, err := w.Poll(t.Context())
	if !strings.Contains(fmt.Sprint(err), "choose a --prefix") {
		t.Errorf("the error is %v", err)
	}
}
