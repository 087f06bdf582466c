package split

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/test/storetest"
)

var schedules = flag.Uint64("schedules", 10_000, "how many fault schedules to run")

// version is an input's content, and the results that it must end up with.
type version struct{ content, out, err string }

var versions = []version{
	{content: storetest.Yes, out: "YES\n", err: storetest.None},
	{content: "\n" + storetest.Yes, out: "YES\n", err: storetest.None}, // another input, but an equal output
	{content: storetest.No, out: "NO\n", err: storetest.None},
	{content: storetest.NoTerminator, out: "YES\n", err: "without 0 0 0"},
	{content: "Title\n" + storetest.No, out: "NO\n", err: "skipped as a title"},
	{content: storetest.Bad, out: storetest.None, err: `"#" is none of`},
	{content: "", out: storetest.None, err: "the file is empty"},
	longVersion("YNNYYNYNNNYY"),
	longVersion("NYYNYNNNYYNY"),
	{content: longVersion("YNNYYN").content[:6*len(yesCase)] + storetest.Bad, out: storetest.None, err: `case 7: "#" is none of`},
}

const (
	yesCase = "1 2 1\nSD\n"
	noCase  = "1 2 3\nSD\n"
)

// longVersion returns an input with a case for each Y or N.
func longVersion(letters string) version {
	return version{
		content: strings.NewReplacer("Y", yesCase, "N", noCase).Replace(letters) + "0 0 0\n",
		out:     strings.NewReplacer("Y", "YES\n", "N", "NO\n").Replace(letters),
		err:     storetest.None,
	}
}

const (
	maxFaults   = 4
	maxTimeouts = 5
	maxReceives = maxFaults + maxTimeouts + maxPostponements + 1
	// maxHops is where Lambda stops a chain of invocations.
	maxHops = 16
)

// A schedule is one seeded sequence of uploads, removals, restores, duplicates, faults,
// crashes, and invocations that run out of time.
type schedule struct {
	storetest.Sim
	t            *testing.T
	live         map[string]version
	stacks       map[string][]*version // each key's versions; nil marks a removal
	deadLettered map[string]bool       // keys with a message in the dead-letter queue
	hadConflict  bool                  // two inputs have been there at once
	queue        []message
	history      []string

	isHeavy      bool // its inputs are long, and most uploads run out of time
	timeouts     int  // how many more tasks may run out of time
	maxSolveTime time.Duration
	mayGiveUp    bool // a limit may have been reached
	deepestPart  int
	mu           sync.Mutex // guards queue while a worker runs
}

type message struct {
	key      string
	task     *Task // nil for an upload
	receives int
	hops     int
}

func newSchedule(t *testing.T, seed uint64) *schedule {
	t.Helper()
	s := &schedule{t: t, live: map[string]version{}, stacks: map[string][]*version{}, deadLettered: map[string]bool{}}
	s.Sim = storetest.Sim{Rand: rand.New(rand.NewPCG(seed, 0)), Store: new(storetest.Memory), Faults: int(seed % (maxFaults + 1))}
	s.deepestPart = -1
	s.maxSolveTime = time.Hour
	s.isHeavy = seed%3 == 0
	s.timeouts = s.Rand.IntN(maxTimeouts + 1)
	if seed%24 == 0 {
		s.maxSolveTime = 2 * shortInvocation
		s.mayGiveUp = true
	}
	s.Watch = func(verb, key string) {
		s.history = append(s.history, verb+" "+key)
		if (verb == "PUT" || verb == "DELETE") && strings.HasPrefix(key, layout.Inputs) {
			t.Errorf("seed %d: %s %s", seed, verb, key)
		}
		if verb == "PUT" && key == "outputs/a.out" {
			out := storetest.Read(t, s.Store, key)
			if !slices.ContainsFunc(versions, func(v version) bool { return v.out == out }) {
				t.Errorf("seed %d: the output %q is no version's", seed, out)
			}
		}
	}
	return s
}

// change gives a key other versions, of which the last is its content, and queues
// the one event that S3 sends for an upload, a removal or a restore.
func (s *schedule) change(what, key string, stack []*version) {
	s.stacks[key] = stack
	s.history = append(s.history, what+" "+key)
	if len(stack) == 0 || stack[len(stack)-1] == nil {
		storetest.Check(s.t, s.Store.Delete(s.t.Context(), key, ""))
		delete(s.live, key)
	} else {
		s.live[key] = *stack[len(stack)-1]
		storetest.Write(s.t, s.Store, key, s.live[key].content)
	}
	s.hadConflict = s.hadConflict || len(s.live) > 1
	for range 1 + s.Rand.IntN(3)/2 {
		s.queue = append(s.queue, message{key: key})
	}
}

// changeSomething changes, removes or restores. A key that has gone stays gone if
// it has a conflicting input, which is the one limit of the promise.
func (s *schedule) changeSomething(keys []string, choices []int) {
	key := keys[s.Rand.IntN(len(keys))]
	stack, wasUsed := s.stacks[key]
	_, isLive := s.live[key]
	roll := s.Rand.IntN(6)
	switch {
	case wasUsed && !isLive && len(keys) > 1:
	case roll == 0 && isLive:
		s.change("remove", key, append(stack, nil))
	case roll == 1 && len(stack) > 0:
		s.change("restore", key, stack[:len(stack)-1])
	default:
		v := &versions[choices[s.Rand.IntN(len(choices))]]
		s.change(fmt.Sprintf("upload %q to", v.content), key, append(stack, v))
	}
}

func (s *schedule) deliver() {
	i := s.Rand.IntN(len(s.queue))
	m := s.queue[i]
	s.queue = slices.Delete(s.queue, i, i+1)
	m.receives++
	if m.hops >= maxHops {
		s.t.Fatalf("a chain of %d invocations, after\n%s", m.hops, strings.Join(s.history, "\n"))
	}
	w := Worker{Updater: results.NewUpdater(), MaxSolveTime: s.maxSolveTime}
	stallAt := s.chooseStall(m)
	if stallAt >= 0 {
		w.Cutoff = time.Now().Add(shortInvocation)
		s.mayGiveUp = s.mayGiveUp || m.task != nil && m.receives > 1
	}
	if m.task != nil && m.task.Part != nil {
		s.deepestPart = max(s.deepestPart, m.task.Part.Depth)
	}
	s.Start(func(bucket store.Store) (err error) {
		w.Store = stalling{Store: bucket, at: stallAt}
		w.Send = func(ctx context.Context, tasks []Task) error { return s.send(ctx, bucket, tasks, m.hops+1) }
		if m.task == nil {
			_, err = w.Upload(s.t.Context(), m.key)
		} else {
			_, err = w.Do(s.t.Context(), *m.task, m.receives)
		}
		return err
	}, func(err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch {
		case err == nil:
		case m.receives < maxReceives:
			s.queue = append(s.queue, m)
		case errors.Is(err, results.ErrNeedsRename) || s.hadConflict: // the faults alone are too few to fail every try
			s.deadLettered[m.key] = true
		}
	})
}

// chooseStall returns the byte at which a delivery is to run out of time, or -1.
func (s *schedule) chooseStall(m message) int {
	const longest = 12 // cases
	switch {
	case !s.isHeavy:
		return -1
	case m.task == nil:
		return s.Rand.IntN(longest * len(yesCase))
	case s.timeouts == 0, m.task.Part == nil && s.Rand.IntN(8) > 0:
		return -1
	}
	s.timeouts--
	if m.task.Part == nil {
		return s.Rand.IntN(longest * len(yesCase))
	}
	return m.task.Part.From*len(yesCase) + s.Rand.IntN((m.task.Part.Len()+1)*len(yesCase))
}

// send queues tasks one by one. A call to the store before and
// after each is where the simulation holds the worker, or fails it.
func (s *schedule) send(ctx context.Context, bucket store.Store, tasks []Task, hops int) error {
	for i := range tasks {
		_, err := store.Exists(ctx, bucket, "queue")
		if err != nil {
			return err
		}
		s.mu.Lock()
		m := message{key: tasks[i].Key, task: &tasks[i], hops: hops}
		s.queue = append(s.queue, m)
		if len(s.history)%8 == 0 { // SQS may deliver a message twice
			s.queue = append(s.queue, m)
		}
		s.mu.Unlock()
	}
	_, err := store.Exists(ctx, bucket, "queue")
	return err
}

func (s *schedule) run() {
	keys := []string{"inputs/a.in"}
	if s.Rand.IntN(5) == 0 {
		conflicts := []string{"inputs/a.IN", "inputs/a"} // one that a listing finds, and one that it does not
		keys = append(keys, conflicts[s.Rand.IntN(len(conflicts))])
	}
	choices := s.Rand.Perm(len(versions))[:2+s.Rand.IntN(2)] // few, so that A, B, A is common
	if s.isHeavy {
		choices = append(choices[:1], len(versions)-1-s.Rand.IntN(3), len(versions)-2)
	}
	for changes := 2 + s.Rand.IntN(5); changes > 0 || len(s.queue) > 0; {
		roll := s.Rand.IntN(12)
		switch {
		case roll == 0 && changes > 0:
			changes--
			s.changeSomething(keys, choices)
		case roll <= 4 && len(s.queue) > 0:
			s.deliver()
		default:
			s.Step()
		}
		for working := true; working && changes == 0 && len(s.queue) == 0; {
			working = s.Step() // a worker that fails queues its message again
		}
	}
}

// violation describes how the final state breaks the promise that every input has
// its current result or a dead letter. It is empty if the promise holds.
func (s *schedule) violation() string {
	out := storetest.Read(s.t, s.Store, "outputs/a.out")
	messages := storetest.Read(s.t, s.Store, "outputs/a.err")
	for key, v := range s.live {
		if storetest.Read(s.t, s.Store, key) != v.content {
			return "an input was touched"
		}
		input, _ := s.Store.Head(s.t.Context(), key)
		stored, _ := results.Find(s.t.Context(), s.Store, key, input.ETag, func(string) bool { return true })
		hasResult := stored.IsFinished() && out == v.out && strings.Contains(messages, v.err)
		isGivenUp := stored.Outcome == results.Unfinished && s.mayGiveUp
		if !hasResult && !isGivenUp && !s.deadLettered[key] {
			return fmt.Sprintf("%s has neither its result nor a dead letter: .out is %q and .err is %q", key, out, messages)
		}
	}
	return ""
}

func TestThePromiseHoldsInEverySchedule(t *testing.T) {
	count := *schedules
	if testing.Short() {
		count /= 10
	}
	synctest.Test(t, func(t *testing.T) {
		byDeepestPart := map[int]int{}
		givenUp := 0
		for seed := range count {
			s := newSchedule(t, seed)
			s.run()
			problem := s.violation()
			if problem != "" {
				t.Fatalf("seed %d: %s, after\n%s", seed, problem, strings.Join(s.history, "\n"))
			}
			byDeepestPart[s.deepestPart]++
			if strings.Contains(storetest.Read(t, s.Store, "outputs/a.err"), "given up") {
				givenUp++
			}
		}
		t.Logf("the schedules by the depth of their deepest part are %v, and %d gave up", byDeepestPart, givenUp)
		deepest := 2
		if testing.Short() { // only about one schedule in 400 goes deeper
			deepest = 1
		}
		if byDeepestPart[0] == 0 || byDeepestPart[deepest] == 0 || givenUp == 0 {
			t.Error("the schedules do not cover splitting, splitting again and giving up")
		}
	})
}

func TestASeedAlwaysGivesTheSameSchedule(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for seed := range uint64(200) {
			first := newSchedule(t, seed)
			first.run()
			second := newSchedule(t, seed)
			second.run()
			if !slices.Equal(first.history, second.history) {
				t.Fatalf("seed %d ran\n%q\nand then\n%q", seed, first.history, second.history)
			}
		}
	})
}

func TestTheSimulationTriesTheFirstReadsInEveryOrder(t *testing.T) {
	const reads = 5
	const orders = 5 * 4 * 3 * 2
	synctest.Test(t, func(t *testing.T) {
		seen := map[string]bool{}
		for seed := range uint64(1500) {
			s := newSchedule(t, seed)
			s.Faults = 0
			s.isHeavy = false
			s.queue = []message{{key: "inputs/a.in"}}
			s.deliver()
			s.Finish()
			seen[strings.Join(s.history[:reads], ", ")] = true
		}
		if len(seen) != orders {
			t.Errorf("got %d orders, want %d", len(seen), orders)
		}
	})
}
