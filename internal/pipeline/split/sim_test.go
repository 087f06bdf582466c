package split

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/client"
	"example.com/tempter/internal/pipeline/pending"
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
	{content: archivedContent, out: "NO\n", err: storetest.None},
	{content: storetest.Bad, out: storetest.None, err: `"#" is none of`},
	{content: "", out: storetest.None, err: "the file is empty"},
	longVersion("YNNYYNYNNNYY"),
	longVersion("NYYNYNNNYYNY"),
	{content: longVersion("YNNYYN").content[:6*len(yesCase)] + storetest.Bad, out: storetest.None, err: `case 7: "#" is none of`},
}

const (
	yesCase = "1 2 1\nSD\n"
	noCase  = "1 2 3\nSD\n"
	// archivedContent is uploaded to Glacier.
	archivedContent = "\n" + storetest.No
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
	// maxHops is where Lambda stops a chain of invocations, if a grading run has begun it.
	maxHops = 15
)

// A schedule is one seeded sequence of uploads, removals, restores, duplicates, faults,
// crashes, outages, losses of working files, and invocations that run out of time.
type schedule struct {
	sim      storetest.Sim
	rng      *rand.Rand
	store    store.Store // as a user has it, without faults
	t        *testing.T
	live     map[string]version
	stacks   map[string][]*version // each key's versions; nil marks a removal
	messages int                   // sent so far
	isThawed bool                  // archivedContent can be read
	isDown   bool                  // outputs/ cannot be written
	losses   int                   // how many more times working files may go
	solver   string
	queue    []message
	history  []string

	isHeavy      bool // its inputs are long, and most uploads run out of time
	timeouts     int  // how many more tasks may run out of time
	maxSolveTime time.Duration
	mayGiveUp    bool // a limit may have been reached
	longestChain int
	hasLost      bool
	mu           sync.Mutex // guards queue while a worker runs
}

type message struct {
	id, key  string
	task     *Task // nil for an upload
	receives int
	hops     int
}

func newSchedule(t *testing.T, seed uint64) *schedule {
	t.Helper()
	s := &schedule{t: t, rng: rand.New(rand.NewPCG(seed, 0)), live: map[string]version{}, stacks: map[string][]*version{}}
	s.store = new(storetest.Memory)
	s.sim = storetest.Sim{Rand: s.rng, Store: storetest.Hooked{Store: s.store, Hook: s.refuse}, Faults: int(seed % (maxFaults + 1))}
	s.maxSolveTime = time.Hour
	s.isHeavy = seed%3 == 0
	s.timeouts = s.rng.IntN(maxTimeouts + 1)
	s.isDown = seed%50 == 0
	if s.isHeavy {
		s.losses = s.rng.IntN(3)
	}
	if seed%24 == 0 {
		s.maxSolveTime = 2 * shortInvocation
		s.mayGiveUp = true
	}
	s.sim.Watch = func(verb, key string) {
		s.history = append(s.history, verb+" "+key)
		if (verb == "PUT" || verb == "DELETE") && strings.HasPrefix(key, layout.Inputs) {
			t.Errorf("seed %d: %s %s", seed, verb, key)
		}
		if verb == "PUT" && key == "outputs/a.out" {
			out := storetest.Read(t, s.store, key)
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
		storetest.Check(s.t, s.store.Delete(s.t.Context(), key, ""))
		delete(s.live, key)
	} else {
		s.live[key] = *stack[len(stack)-1]
		storetest.Write(s.t, s.store, key, s.live[key].content)
	}
	s.notify(key)
}

func (s *schedule) notify(key string) {
	for range 1 + s.rng.IntN(3)/2 {
		s.enqueue(message{key: key})
	}
}

func (s *schedule) enqueue(m message) {
	s.messages++
	m.id = strconv.Itoa(s.messages)
	s.queue = append(s.queue, m)
}

// lose makes stored answers go: one expires, runs/ is emptied, or the solver is upgraded.
func (s *schedule) lose() {
	keys := storetest.Keys(s.t, s.store, layout.Runs+"split/")
	if keys == nil {
		return
	}
	s.losses--
	s.hasLost = true
	switch s.rng.IntN(3) {
	case 0:
		keys = []string{keys[s.rng.IntN(len(keys))]}
	case 1:
		keys = append(keys, storetest.Keys(s.t, s.store, pending.ProgressFolder)...)
	default:
		keys = nil
		s.solver += "+"
	}
	s.history = append(s.history, fmt.Sprintf("lose %q, and go on with the solver %q", keys, s.solver))
	deleteAll(s.t, s.store, keys)
}

// restoreFromGlacier sends an event for each input that can now be read.
func (s *schedule) restoreFromGlacier() {
	s.isThawed = true
	s.history = append(s.history, "restore from Glacier")
	for _, key := range slices.Sorted(maps.Keys(s.live)) {
		if s.live[key].content == archivedContent {
			s.notify(key)
		}
	}
}

// refuse fails a call that Glacier or an outage would.
func (s *schedule) refuse(_ context.Context, verb, key string, call func() error) error {
	switch {
	case verb == "GET" && s.live[key].content == archivedContent && !s.isThawed:
		return store.ErrArchived
	case verb == "PUT" && s.isDown && strings.HasPrefix(key, layout.Outputs):
		return store.ErrAccessDenied
	}
	return call()
}

// changeSomething changes, removes or restores. A key that has gone stays gone if
// it has a conflicting input, which is the one limit of the promise.
func (s *schedule) changeSomething(keys []string, choices []int) {
	key := keys[s.rng.IntN(len(keys))]
	stack, wasUsed := s.stacks[key]
	_, isLive := s.live[key]
	roll := s.rng.IntN(6)
	switch {
	case wasUsed && !isLive && len(keys) > 1:
	case roll == 0 && isLive:
		s.change("remove", key, append(stack, nil))
	case roll == 1 && len(stack) > 0:
		s.change("restore", key, stack[:len(stack)-1])
	default:
		v := &versions[choices[s.rng.IntN(len(choices))]]
		s.change(fmt.Sprintf("upload %q to", v.content), key, append(stack, v))
	}
}

func (s *schedule) deliver() {
	i := s.rng.IntN(len(s.queue))
	m := s.queue[i]
	s.queue = slices.Delete(s.queue, i, i+1)
	m.receives++
	if m.hops >= maxHops {
		s.t.Fatalf("a chain of %d invocations, after\n%s", m.hops, strings.Join(s.history, "\n"))
	}
	w := Worker{Walker: results.NewWalker(), MaxSolveTime: s.maxSolveTime, SolverVersion: s.solver}
	stallAt := s.chooseStall(m)
	if stallAt >= 0 {
		w.Cutoff = time.Now().Add(shortInvocation)
		s.mayGiveUp = s.mayGiveUp || m.task != nil && m.receives > 1
	}
	s.longestChain = max(s.longestChain, m.hops+1)
	try := pending.Try{Key: m.key, MessageID: m.id, Number: m.receives, IsLast: m.receives == maxReceives}
	s.sim.Start(func(bucket store.Store) error {
		w.Store = stalling{Store: bucket, at: stallAt}
		w.Send = func(ctx context.Context, tasks []Task) error { return s.send(ctx, bucket, tasks, m.hops+1) }
		_, err := w.Do(s.t.Context(), try, m.task)
		return err
	}, func(err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if err != nil && !try.IsLast {
			s.queue = append(s.queue, m)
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
		return s.rng.IntN(longest * len(yesCase))
	case s.timeouts == 0, m.task.Part == nil && s.rng.IntN(8) > 0:
		return -1
	}
	s.timeouts--
	if m.task.Part == nil {
		return s.rng.IntN(longest * len(yesCase))
	}
	return m.task.Part.From*len(yesCase) + s.rng.IntN((m.task.Part.Len()+1)*len(yesCase))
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
		s.enqueue(m)
		if len(s.history)%8 == 0 { // SQS may deliver a message twice
			s.enqueue(m)
		}
		s.mu.Unlock()
	}
	_, err := store.Exists(ctx, bucket, "queue")
	return err
}

func (s *schedule) run() {
	keys := []string{"inputs/a.in"}
	if s.rng.IntN(5) == 0 {
		conflicts := []string{"inputs/a.IN", "inputs/a"} // one that a listing finds, and one that it does not
		keys = append(keys, conflicts[s.rng.IntN(len(conflicts))])
	}
	choices := s.rng.Perm(len(versions))[:2+s.rng.IntN(2)] // few, so that A, B, A is common
	if s.isHeavy {
		choices = append(choices[:1], len(versions)-1-s.rng.IntN(3), len(versions)-2)
	}
	s.drain(2+s.rng.IntN(5), func() { s.changeSomething(keys, choices) })
}

// drain runs until the queue is empty, and makes that many changes on the way.
func (s *schedule) drain(changes int, change func()) {
	for changes > 0 || len(s.queue) > 0 {
		roll := s.rng.IntN(12)
		switch {
		case roll == 0 && changes > 0:
			changes--
			change()
		case roll == 1 && s.losses > 0 && s.rng.IntN(16) == 0:
			s.lose()
		case roll == 2 && !s.isThawed && s.rng.IntN(16) == 0:
			s.restoreFromGlacier()
		case roll <= 4 && len(s.queue) > 0:
			s.deliver()
		default:
			s.sim.Step()
		}
		for working := true; working && changes == 0 && len(s.queue) == 0; {
			working = s.sim.Step() // a worker that fails queues its message again
		}
	}
}

func (s *schedule) status() client.Status {
	status, err := (&client.Watcher{Store: s.store}).Poll(s.t.Context())
	storetest.Check(s.t, err)
	return status
}

// endOutage repairs what has no result, as `tempter retry` does.
func (s *schedule) endOutage() {
	s.isDown = false
	s.history = append(s.history, "end the outage")
	storetest.Check(s.t, client.Retry(s.t.Context(), s.store, s.status().WithoutResult(), func(_ context.Context, keys []string) error {
		for _, key := range keys {
			s.notify(key)
		}
		return nil
	}))
	s.drain(0, nil)
}

// checkPromise checks that every input has its result, or a state that truly says why not. It
// counts the states.
func (s *schedule) checkPromise(seed uint64, counts map[results.Outcome]int) {
	out := storetest.Read(s.t, s.store, "outputs/a.out")
	messages := storetest.Read(s.t, s.store, "outputs/a.err")
	for _, input := range s.status().Inputs {
		v := s.live[input.Key]
		var holds bool
		switch input.State {
		case client.Pending:
		case results.Failed:
			holds = s.isDown
		case results.Conflict:
			holds = len(s.live) > 1
		case results.Unfinished:
			holds = s.mayGiveUp || s.longestChain >= lastPartHop
		default:
			isArchived := v.content == archivedContent && !s.isThawed
			holds = out == v.out && strings.Contains(messages, v.err) || isArchived && strings.Contains(messages, "it is archived")
		}
		if !holds || storetest.Read(s.t, s.store, input.Key) != v.content {
			s.t.Fatalf("seed %d: %s is %s, .out is %q and .err is %q, after\n%s", seed, input.Key, input.State, out, messages, strings.Join(s.history, "\n"))
		}
		counts[input.State]++
	}
}

func TestThePromiseHoldsInEverySchedule(t *testing.T) {
	count := *schedules
	if testing.Short() {
		count /= 10
	}
	synctest.Test(t, func(t *testing.T) {
		byLongestChain := map[int]int{}
		states := map[results.Outcome]int{}
		losses := 0
		for seed := range count {
			s := newSchedule(t, seed)
			s.run()
			s.checkPromise(seed, states)
			if s.isDown {
				s.endOutage()
				s.checkPromise(seed, states)
			}
			byLongestChain[s.longestChain]++
			if s.hasLost {
				losses++
			}
		}
		t.Logf("the schedules by their longest chain are %v, %d lost working files, and the states are %v", byLongestChain, losses, states)
		if byLongestChain[5] == 0 || losses == 0 || states[results.Unfinished] == 0 || states[results.Failed] == 0 || states[results.Conflict] == 0 {
			t.Error("the schedules do not cover splitting again, losses, giving up, outages and clashes")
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
			for i, step := range first.history {
				if second.history[i] != step {
					t.Fatalf("seed %d went on with %s, and then with %s, after\n%s", seed, step, second.history[i], strings.Join(first.history[:i], "\n"))
				}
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
			s.sim.Faults = 0
			s.isHeavy = false
			s.queue = []message{{key: "inputs/a.in"}}
			s.deliver()
			s.sim.Finish()
			seen[strings.Join(s.history[:reads], ", ")] = true
		}
		if len(seen) != orders {
			t.Errorf("got %d orders, want %d", len(seen), orders)
		}
	})
}
