package split

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// A queue runs tasks one at a time, in order.
type queue struct {
	storetest.Memory
	t            *testing.T
	tasks        []Task
	maxSolveTime time.Duration
}

func withQueue(t *testing.T, test func(*testing.T, *queue)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(t, &queue{t: t, maxSolveTime: time.Hour}) })
}

// worker returns one that runs out of time at that byte of the input, or never for -1.
func (q *queue) worker(stallAt int) Worker {
	send := func(_ context.Context, tasks []Task) error {
		q.tasks = append(q.tasks, tasks...)
		return nil
	}
	return Worker{
		Updater:      results.NewUpdater(),
		Store:        stalling{Store: q, at: stallAt},
		Send:         send,
		Cutoff:       time.Now().Add(shortInvocation),
		MaxSolveTime: q.maxSolveTime,
	}
}

func (q *queue) upload(key string, stallAt int) results.Outcome {
	q.t.Helper()
	summary, err := q.worker(stallAt).Upload(q.t.Context(), key)
	storetest.Check(q.t, err)
	return summary.Outcome
}

// step does the next task, and retries it once if it fails.
func (q *queue) step(stallAt int) {
	q.t.Helper()
	task := q.tasks[0]
	q.tasks = q.tasks[1:]
	_, err := q.worker(stallAt).Do(q.t.Context(), task, 1)
	if err != nil {
		_, err = q.worker(stallAt).Do(q.t.Context(), task, 2)
	}
	storetest.Check(q.t, err)
}

// drain does every task. stallAt gives the byte at which a part runs out of time.
func (q *queue) drain(stallAt func(Part) int) {
	q.t.Helper()
	for len(q.tasks) > 0 {
		at := -1
		if q.tasks[0].Part != nil {
			at = stallAt(*q.tasks[0].Part)
		}
		q.step(at)
	}
}

func never(Part) int { return -1 }

// afterThreeCases stops a part of an input whose cases are all as long as yesCase.
func afterThreeCases(p Part) int { return (p.From+3)*len(yesCase) + 1 }

func randomCases(rng *rand.Rand, cases int) string {
	var text strings.Builder
	for range cases {
		text.WriteString([]string{yesCase, noCase, "1 9 8\nS.......D\n", "2 2 2 S. .D\n"}[rng.IntN(4)])
	}
	return text.String()
}

func TestASplitInputGetsExactlyTheResultsOfAWholeOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	good := func() string { return randomCases(rng, 300) + "0 0 0\n" }
	bad := randomCases(rng, 200) + storetest.Bad
	members := []string{
		"a.in", good(), "bad.in", bad, "b.in.gz", archivetest.Gzip(good()), "warned.in", randomCases(rng, 100),
		"inner.zip", archivetest.Zip("c.in", good()), "same.in", good(), "same.IN", good(), "empty.in", "", "z.in", good(),
	}
	for key, content := range map[string]string{
		"inputs/a.in":     good(),
		"inputs/title.in": "Title\n" + good() + "more",
		"inputs/bad.in":   bad,
		"inputs/a.in.gz":  archivetest.Gzip(randomCases(rng, 3000)),
		"inputs/a.zip":    archivetest.Zip(members...),
		"inputs/a.tar.gz": archivetest.TarGz(members...),
	} {
		t.Run(key, func(t *testing.T) {
			withQueue(t, func(t *testing.T, q *queue) {
				whole := &queue{t: t}
				storetest.Write(t, whole, key, content)
				whole.upload(key, -1)

				storetest.Write(t, q, key, content)
				if q.upload(key, len(content)/3) != results.Split {
					t.Fatal("the input was not split")
				}
				q.step(-1)
				// Each part is cut again, as if it had been slow, into pieces that do not end where members do.
				for _, task := range slices.Clone(q.tasks) {
					q.tasks = q.tasks[1:]
					for _, r := range cut([]Range{task.Part.Range}, 37, 0, 1) {
						task.Part = &Part{Range: r, Cases: task.Part.Cases, Depth: 1}
						q.tasks = append(q.tasks, task)
					}
				}
				slices.Reverse(q.tasks)
				q.drain(never)
				out, messages := layout.ResultKeys(key)
				storetest.Expect(t, q, out, storetest.Read(t, whole, out))
				storetest.Expect(t, q, messages, storetest.Read(t, whole, messages))
				if storetest.Keys(t, q, ProgressFolder) != nil {
					t.Error("its progress is left behind")
				}
			})
		})
	}
}

// splitLong uploads an input of 40 cases, and runs up to its first part.
func splitLong(q *queue) version {
	v := longVersion(strings.Repeat("YNNYY", 8))
	storetest.Write(q.t, q, "inputs/a.in", v.content)
	q.upload("inputs/a.in", 5*len(yesCase))
	q.step(-1)
	return v
}

func TestAPartThatIsTooSlowSplitsAgainAndShowsItsProgress(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		v := splitLong(q)
		q.step(afterThreeCases(*q.tasks[0].Part))
		p, _, err := store.ReadJSON[Progress](t.Context(), q, ProgressKey("inputs/a.in", q.tasks[0].ETag))
		storetest.Check(t, err)
		if p.Cases != 40 || p.Solved <= 5 || p.Solved != q.tasks[0].Part.From {
			t.Errorf("the progress is %+v, and the next part is %+v", p, q.tasks[0].Part)
		}
		storetest.Expect(t, q, "outputs/a.out", storetest.None)
		q.drain(afterThreeCases)
		storetest.Expect(t, q, "outputs/a.out", v.out)
	})
}

func TestPartsOfAReplacedInputStop(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		splitLong(q)
		stored := storetest.Keys(t, q, layout.Runs+"split/")
		storetest.Write(t, q, "inputs/a.in", storetest.No)
		q.step(-1)
		if len(q.tasks) > 0 || !slices.Equal(storetest.Keys(t, q, layout.Runs), stored) {
			t.Errorf("the part queued %v, and left %q", q.tasks, storetest.Keys(t, q, layout.Runs))
		}
	})
}

func TestARunningPartNoticesThatItsInputIsReplaced(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		splitLong(q)
		time.AfterFunc(time.Second, func() { storetest.Write(t, q, "inputs/a.in", storetest.No) })
		q.step(afterThreeCases(*q.tasks[0].Part))
		if len(q.tasks) > 0 {
			t.Errorf("the part queued %v", q.tasks)
		}
	})
}

func TestAnInputIsGivenUpAtMaxSolveMinutesAndGoesOnOnceThatIsRaised(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		q.maxSolveTime = time.Minute
		v := splitLong(q)
		q.drain(afterThreeCases)
		storetest.ExpectPart(t, q, "outputs/a.err", "of 40 cases took all the 1 minutes that one file may use; raise the stack's MaxSolveMinutes")

		q.maxSolveTime = time.Hour
		q.upload("inputs/a.in", 0)
		storetest.Expect(t, q, "outputs/a.err", storetest.None)
		q.step(-1)
		if q.tasks[0].Part.From <= 5 {
			t.Errorf("it starts again at %+v", q.tasks[0].Part)
		}
		q.drain(never)
		storetest.Expect(t, q, "outputs/a.out", v.out)
	})
}

func TestAnInputThatCannotBeReadInTimeIsGivenUp(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		storetest.Write(t, q, "inputs/a.in", strings.Repeat(yesCase, 40))
		q.upload("inputs/a.in", 100)
		q.step(100)
		storetest.ExpectPart(t, q, "outputs/a.err", "could only read its first 11 cases, and each part must read the file; raise the stack's SolveTimeout")
	})
}

func TestACaseThatCannotFinishIsNamedWhenItIsGivenUp(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		storetest.Write(t, q, "inputs/a.zip", archivetest.Zip("a.in", storetest.Yes, "b.in", strings.Repeat(yesCase, 5)))
		input, err := q.Head(t.Context(), "inputs/a.zip")
		storetest.Check(t, err)
		task := Task{Key: "inputs/a.zip", ETag: input.ETag, Part: &Part{Range: Range{From: 3, To: 4}, Cases: 6, Depth: 2}}
		// No case outlasts synctest's clock, so this stands for one that did: it is read, and its answer is dropped.
		s := newPartSolver(time.Time{}, *task.Part)
		s.want = task.Part.Range
		object, err := q.Get(t.Context(), task.Key)
		storetest.Check(t, err)
		storetest.Check(t, q.worker(-1).solveRange(t.Context(), task, object, s))
		storetest.Check(t, q.worker(-1).queueNext(t.Context(), task, s, nil, true))
		q.drain(never)
		storetest.ExpectPart(t, q, "outputs/a.zip.err", "case 3, at line 5 of inputs/a.zip/b.in, cannot be solved in one invocation; raise the stack's SolveTimeout")
	})
}

func TestOnlyTheVersionThatReachedALimitIsGivenUp(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		storetest.Write(t, q, "inputs/a.in", storetest.Yes)
		q.tasks = []Task{{Key: "inputs/a.in", ETag: "earlier", GiveUp: "too slow"}}
		q.drain(never)
		storetest.Expect(t, q, "outputs/a.out", "YES\n")
	})
}

func TestCuttingEndsInSingleCasesFarBelowLambdasLimit(t *testing.T) {
	for _, size := range []int{0, 1, 1000, 1 << 40} { // whatever the estimate
		largest := 1 << 30
		for depth := 1; depth <= 7; depth++ {
			parts := cut([]Range{{To: largest}}, size, 0, depth)
			if casesIn(parts) != largest || len(parts) > 500 {
				t.Fatalf("%d cases make %d parts of %d cases", largest, len(parts), casesIn(parts))
			}
			largest = slices.MaxFunc(parts, func(a, b Range) int { return a.Len() - b.Len() }).Len()
		}
		if largest != 1 {
			t.Errorf("with the estimate %d, a part of depth 7 may have %d cases", size, largest)
		}
	}
}

func TestSlowReadingMakesFewerParts(t *testing.T) {
	ranges := []Range{{To: 1_000_000}}
	whenQuick := len(cut(ranges, 100, 0.001, 1))
	whenSlow := len(cut(ranges, 100, 0.2, 1))
	if whenQuick <= maxPerSize || whenSlow > 10 {
		t.Errorf("there are %d parts if reading is quick, and %d if it is slow", whenQuick, whenSlow)
	}
}

func TestADuplicateEventWaitsWhilePartsAreRunningAndNoLonger(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		v := splitLong(q)
		q.tasks = nil // they are lost
		start := Task{Key: "inputs/a.in"}
		_, err := q.worker(-1).Do(t.Context(), start, 1)
		if !errors.Is(err, ErrLater) || q.tasks != nil {
			t.Errorf("it gave %v, and queued %v", err, q.tasks)
		}

		time.Sleep(5 * time.Minute)
		q.tasks = []Task{start}
		q.drain(never)
		storetest.Expect(t, q, "outputs/a.out", v.out)
	})
}
