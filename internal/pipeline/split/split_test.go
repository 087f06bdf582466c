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
	"example.com/tempter/internal/pipeline/pending"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// A queue runs tasks one at a time, in order.
type queue struct {
	storetest.Memory
	t             *testing.T
	tasks         []Task
	maxSolveTime  time.Duration
	solverVersion string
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
		Walker:        results.NewWalker(),
		SolverVersion: q.solverVersion,
		Store:         stalling{Store: q, at: stallAt},
		Send:          send,
		Cutoff:        time.Now().Add(shortInvocation),
		MaxSolveTime:  q.maxSolveTime,
	}
}

func (q *queue) upload(key string, stallAt int) results.Outcome {
	q.t.Helper()
	summary, err := q.worker(stallAt).Do(q.t.Context(), pending.Try{Key: key, Number: 1}, nil)
	storetest.Check(q.t, err)
	return summary.Outcome
}

// step does the next task, and retries it once if it fails.
func (q *queue) step(stallAt int) {
	q.t.Helper()
	task := q.tasks[0]
	q.tasks = q.tasks[1:]
	_, err := q.worker(stallAt).Do(q.t.Context(), pending.Try{Key: task.Key, Number: 1}, &task)
	if err != nil {
		_, err = q.worker(stallAt).Do(q.t.Context(), pending.Try{Key: task.Key, Number: 2}, &task)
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
				slices.Reverse(q.tasks)
				q.drain(never)
				out, messages := layout.ResultKeys(key)
				storetest.Expect(t, q, out, storetest.Read(t, whole, out))
				storetest.Expect(t, q, messages, storetest.Read(t, whole, messages))
				if storetest.Keys(t, q, pending.ProgressFolder) != nil {
					t.Error("its progress is left behind")
				}
			})
		})
	}
}

// splitLong uploads an input of 40 cases, solves 10, and queues the parts.
func splitLong(q *queue) version {
	v := longVersion(strings.Repeat("YNNYY", 8))
	storetest.Write(q.t, q, "inputs/a.in", v.content)
	q.upload("inputs/a.in", 10*len(yesCase))
	q.step(-1)
	return v
}

func TestAPartThatIsTooSlowSplitsAgainAndShowsItsProgress(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		v := splitLong(q)
		queued := len(q.tasks)
		q.step(afterThreeCases(*q.tasks[0].Part))
		p, _, err := store.ReadJSON[pending.Progress](t.Context(), q, pending.ProgressKey("inputs/a.in", q.tasks[0].ETag))
		storetest.Check(t, err)
		if p.Cases != 40 || p.Solved != 13 || len(q.tasks) <= queued {
			t.Errorf("the progress is %+v, and %d parts became %d", p, queued, len(q.tasks))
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
		q.drain(never)
		if len(q.tasks) > 0 || !slices.Equal(storetest.Keys(t, q, layout.Runs), stored) {
			t.Errorf("the part queued %v, and left %q", q.tasks, storetest.Keys(t, q, layout.Runs))
		}
	})
}

func TestARunningPartNoticesThatItsInputIsReplaced(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		splitLong(q)
		time.AfterFunc(time.Second, func() { storetest.Write(t, q, "inputs/a.in", storetest.No) })
		q.tasks = q.tasks[:1]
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
		if q.tasks[0].Part.From <= 10 {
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
		task := Task{Key: "inputs/a.zip", ETag: input.ETag, Part: &Part{Range: Range{From: 3, To: 4}, Cases: 6}}
		// No case outlasts synctest's clock, so this stands for one that did: it is read, and its answer is dropped.
		s := &partSolver{want: task.Part.Range}
		object, err := q.Get(t.Context(), task.Key)
		storetest.Check(t, err)
		storetest.Check(t, q.worker(-1).solveRange(t.Context(), task, object, s))
		storetest.Check(t, q.worker(-1).queueNext(t.Context(), task, s, listing{}, true))
		q.drain(never)
		storetest.ExpectPart(t, q, "outputs/a.zip.err", "case 3 of inputs/a.zip/b.in cannot be solved in one invocation; raise the stack's SolveTimeout")
	})
}

func TestOnlyTheVersionThatReachedALimitIsGivenUp(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		storetest.Write(t, q, "inputs/a.in", storetest.Yes)
		_, err := q.worker(-1).Do(t.Context(), pending.Try{Key: "inputs/a.in", Number: 2}, &Task{Key: "inputs/a.in", ETag: "earlier", GiveUp: "too slow"})
		storetest.Check(t, err)
		storetest.Expect(t, q, "outputs/a.out", "YES\n")
	})
}

func TestCuttingEndsInSingleCasesBelowLambdasLimit(t *testing.T) {
	for _, solved := range []int{0, 1, 1000, 1 << 40} { // whatever the estimate
		largest := 1 << 30
		for hops := 2; hops <= lastPartHop; hops++ {
			parts := cut([]Range{{To: largest}}, solved, hops)
			if casesIn(parts) != largest || len(parts) > 256 {
				t.Fatalf("%d cases make %d parts of %d cases", largest, len(parts), casesIn(parts))
			}
			largest = slices.MaxFunc(parts, func(a, b Range) int { return a.Len() - b.Len() }).Len()
		}
		if largest != 1 {
			t.Errorf("with the estimate %d, the last part may have %d cases", solved, largest)
		}
	}
}

func TestTheLastPartQueuesWhatHasGone(t *testing.T) {
	for name, lose := range map[string]func(q *queue){
		"the first answers expire": func(q *queue) { deleteAll(q.t, q, storetest.Keys(q.t, q, layout.Runs+"split/")[:1]) },
		"runs/ is emptied":         func(q *queue) { deleteAll(q.t, q, storetest.Keys(q.t, q, layout.Runs)) },
		"the solver is upgraded":   func(q *queue) { q.solverVersion = "next" },
	} {
		t.Run(name, func(t *testing.T) {
			withQueue(t, func(t *testing.T, q *queue) {
				v := splitLong(q)
				q.step(-1)
				lose(q)
				for tasks := 0; len(q.tasks) > 0; tasks++ {
					if tasks > 30 {
						t.Fatal("the gap is queued again and again")
					}
					q.step(-1)
				}
				storetest.Expect(t, q, "outputs/a.out", v.out)
			})
		})
	}
}

func deleteAll(t *testing.T, s store.Store, keys []string) {
	t.Helper()
	for _, key := range keys {
		storetest.Check(t, s.Delete(t.Context(), key, ""))
	}
}

func TestAChainThatKeepsLosingItsAnswersEndsInAState(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		splitLong(q)
		for len(q.tasks) > 0 {
			if q.tasks[0].Hops >= maxHops {
				t.Fatalf("%+v is past Lambda's limit", q.tasks[0])
			}
			if q.tasks[0].Part == nil {
				q.solverVersion += "+"
			}
			q.step(-1)
		}
		storetest.ExpectPart(t, q, "outputs/a.err", "run `tempter retry` to go on")
	})
}

func TestAReplacedInputGetsAChainOfItsOwn(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		splitLong(q)
		for q.tasks[0].Part != nil {
			q.step(-1)
		}
		storetest.Write(t, q, "inputs/a.in", strings.Repeat(noCase, 40))
		q.step(-1)
		if len(q.tasks) > 0 {
			t.Errorf("the old version's chain went on with %+v", q.tasks)
		}
	})
}

func TestADuplicateEventWaitsWhilePartsAreRunningAndNoLonger(t *testing.T) {
	withQueue(t, func(t *testing.T, q *queue) {
		v := splitLong(q)
		q.tasks = nil // they are lost
		start := Task{Key: "inputs/a.in"}
		_, err := q.worker(-1).Do(t.Context(), pending.Try{Key: start.Key, Number: 1}, &start)
		if !errors.Is(err, ErrLater) || q.tasks != nil {
			t.Errorf("it gave %v, and queued %v", err, q.tasks)
		}

		time.Sleep(5 * time.Minute)
		q.tasks = []Task{start}
		q.drain(never)
		storetest.Expect(t, q, "outputs/a.out", v.out)
	})
}
