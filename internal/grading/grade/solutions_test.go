package grade

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/report"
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

func TestASlowInputLeavesOnlyItsOwnColumnUngraded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := twoWeeks(t, "inputs/week1/slow.in", strings.Repeat(storetest.NoTerminator, 1000))
		var queued []string
		g := Grader{Workers: 4, SolveTimeout: time.Minute}
		g.Store = storetest.Hooked{Store: s, Hook: func(_ context.Context, verb, key string, call func() error) error {
			if verb == "READ" && key == "inputs/week1/slow.in" {
				time.Sleep(time.Minute + time.Second)
			}
			return call()
		}}
		g.QueueSlowInput = func(_ context.Context, key, _ string) error {
			queued = append(queued, key)
			return nil
		}
		ctx, cancel := context.WithTimeout(t.Context(), 15*time.Minute)
		defer cancel()
		h, err := report.NewHeader(ctx, s, today, today, "")
		storetest.Check(t, err)
		plan, err := g.Plan(ctx, h)
		storetest.Check(t, err)
		r, err := g.Run(ctx, h, plan)
		storetest.Check(t, err)

		expectGrades(t, r, "s AC UNGRADED AC MISSING t AC UNGRADED AC MISSING")
		expectNotes(t, r, "incomplete week1/slow.in")
		expectAssignmentFiles(t, s, r, "week2/feedback.zip week2/import.csv")
		expectEqual(t, "the inputs left to the solve function", fmt.Sprint(queued), "[inputs/week1/slow.in]")
	})
}
