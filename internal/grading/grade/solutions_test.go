package grade

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/test/storetest"
)

func TestEachVersionOfAnInputIsSolvedOnce(t *testing.T) {
	s := courseOf(t, "inputs/a.in", storetest.NoTerminator)
	for i := range 20 {
		storetest.Write(t, s, fmt.Sprint("submissions/", i, "/a.out"), "YES")
	}
	for hour, want := range []int64{1, 0, 0} {
		var reads atomic.Int64
		r := gradeAt(t, storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
			if verb == "READ" && key == "inputs/a.in" {
				reads.Add(1)
			}
			return call()
		}}, hour, "")
		expectEqual(t, "the count of reads", reads.Load(), want)
		expectEqual(t, "the right files", r.Totals.Verdicts["AC"], 20)
		expectNotes(t, r, "warning a.in")
	}
}

func TestAnArchivesStoredAnswersGiveTheSameGrades(t *testing.T) {
	s := courseOf(t, "inputs/w.zip", zipOf("w/a.in", yes, "w/b.in", no, "w/bad.in", storetest.Bad, "w/c.zip", zipOf("d.in", no)),
		"submissions/s/a.out", "YES", "submissions/s/b.out", "YES", "submissions/s/d.out", "NO")
	solved := gradeAt(t, s, 1, "")
	loaded := gradeAt(t, s, 2, "")
	expectGrades(t, loaded, "s AC WA JE AC")
	expectEqual(t, "the notes", fmt.Sprint(loaded.Attention), fmt.Sprint(solved.Attention))
}

func TestAnEditedOutputChangesNoGradeEvenIfItKeepsItsStamp(t *testing.T) {
	for _, c := range []struct{ input, content, output, edited string }{
		{input: "inputs/a.in", content: yes, output: "outputs/a.out", edited: "NO\n"},
		{input: "inputs/w.zip", content: zipOf("a.in", yes), output: "outputs/w.zip", edited: zipOf("a.out", "NO\n")},
	} {
		s := courseOf(t, c.input, c.content, "submissions/s/a.out", "YES")
		gradeAt(t, s, 1, "")
		stamped, err := s.Head(t.Context(), c.output)
		storetest.Check(t, err)
		_, err = s.Put(t.Context(), c.output, store.PutInput{Body: strings.NewReader(c.edited), Meta: stamped.Meta})
		storetest.Check(t, err)
		r := gradeAt(t, s, 2, "")
		expectGrades(t, r, "s AC")
		expectNotes(t, r, "warning "+c.output)
	}
}

// runInLambda grades with a deadline and a queue. It also returns what was queued.
func runInLambda(t *testing.T, s store.Store) (_ *report.Report, queued []string) {
	t.Helper()
	g := Grader{Store: s, Workers: 4, QueueInputs: func(_ context.Context, keys []string) error {
		queued = keys
		return nil
	}}
	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Minute)
	defer cancel()
	r, err := g.Run(ctx, Options{Time: time.Now()})
	storetest.Check(t, err)
	storetest.Check(t, r.Bundle().Save(ctx, s))
	return r, queued
}

func TestASlowInputIsQueuedAndMattersOnlyIfItHasWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := twoWeeks(t, "inputs/week1/slow.in", strings.Repeat(storetest.NoTerminator, 1000))
		slowly := storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
			if verb == "READ" && key == "inputs/week1/slow.in" {
				time.Sleep(quickSolve + time.Second)
			}
			return call()
		}}
		r, queued := runInLambda(t, slowly)
		expectEqual(t, "whether a run without work for it is complete", r.Complete, true)
		expectEqual(t, "the inputs left to the solve function", fmt.Sprint(queued), "[inputs/week1/slow.in]")

		storetest.Write(t, s, "submissions/s/week1/slow.out", "YES")
		r, queued = runInLambda(t, slowly)
		expectGrades(t, r, "s AC UNGRADED AC MISSING t AC UNGRADED AC MISSING")
		expectNotes(t, r, "incomplete week1/slow.in")
		expectAssignmentFiles(t, s, r, "week1/feedback.zip week2/feedback.zip week2/import.csv")
		expectEqual(t, "the inputs left to the solve function", fmt.Sprint(queued), "[inputs/week1/slow.in]")
	})
}

func TestAnInputThatWasGivenUpIsSolvedOnlyByHand(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := courseOf(t, "inputs/a.in", yes, "inputs/b.in", no, "submissions/s/b.out", "NO")
		giveUp := func(_ context.Context, key string, _ *store.Object) (results.Output, error) {
			return results.GiveUp(key, "too slow"), nil
		}
		_, err := results.Update(t.Context(), s, "inputs/a.in", giveUp)
		storetest.Check(t, err)
		for _, want := range []string{"s MISSING AC", "s UNGRADED AC"} {
			time.Sleep(time.Hour)
			r, queued := runInLambda(t, s)
			expectGrades(t, r, want)
			expectEqual(t, "whether the run is complete", r.Complete, want == "s MISSING AC")
			expectEqual(t, "the count of queued inputs", len(queued), 0)
			storetest.Expect(t, s, "outputs/a.out", storetest.None)
			storetest.Write(t, s, "submissions/s/a.out", "YES")
		}
		expectGrades(t, gradeAt(t, s, 1, ""), "s AC AC")
		storetest.Expect(t, s, "outputs/a.out", "YES\n")
	})
}

func TestAnAnsweredInputIsReadOnlyIfSomethingNeedsIt(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "inputs/b.in", no, "inputs/c.in", no, "inputs/d.in", no, "inputs/w.zip", zipOf("e.in", no))
	for hour, step := range []struct {
		files []string
		read  string
	}{
		{read: "inputs/a.in inputs/b.in inputs/c.in inputs/d.in inputs/w.zip"},
		{},
		{files: []string{"inputs/a.in", no}, read: "inputs/a.in"},
		{files: []string{"inputs/b.ans", "NO", "submissions/s/c.out", "NO"}, read: "inputs/b.ans inputs/b.in inputs/c.in inputs/w.zip"},
	} {
		storetest.WriteAll(t, s, step.files...)
		var mu sync.Mutex
		read := map[string]bool{}
		requests := 0
		gradeAt(t, storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
			mu.Lock()
			defer mu.Unlock()
			if verb != "LIST" && strings.HasPrefix(key, "inputs/") {
				read[key] = true
			}
			if verb != "LIST" && strings.HasPrefix(key, "outputs/") {
				requests++
			}
			return call()
		}}, hour, "")
		expectEqual(t, "what was read", strings.Join(slices.Sorted(maps.Keys(read)), " "), step.read)
		expectEqual(t, "whether outputs/ got requests", requests > 0, step.read != "")
	}
	storetest.Expect(t, s, "outputs/a.out", "NO\n")
}

func TestAnArchiveOfInputsThatCannotBeOpenedWithholdsItsAssignment(t *testing.T) {
	files := []string{"roster.csv", plainRoster, "inputs/week1/a.in", yes, "inputs/week1.zip", "cut off", "submissions/1/week1/a.out", "YES"}
	for _, prefix := range []string{"", "week1/"} {
		for _, s := range []store.Store{courseOf(t, files...), refusing(courseOf(t, files...), "inputs/week1.zip", store.ErrArchived)} {
			expectEqual(t, "the marks", marksOf(gradeAt(t, s, 1, prefix)), "withheld withheld withheld")
		}
	}
}

func TestAnArchivedInputWithoutWorkLeavesARunComplete(t *testing.T) {
	for key, content := range map[string]string{"inputs/old/a.in": yes, "inputs/old.zip": zipOf("a.in", yes)} {
		s := courseOf(t, "inputs/week1/b.in", yes, "submissions/s/week1/b.out", "YES", key, content)
		r := gradeAt(t, refusing(s, key, store.ErrArchived), 1, "")
		expectEqual(t, "whether the run is complete", r.Complete, true)
		expectNotes(t, r)
	}
}
