package results

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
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
}

const maxReceives = 5

// A schedule is one seeded sequence of uploads, removals, restores, duplicates, faults and crashes.
type schedule struct {
	storetest.Sim
	t            *testing.T
	live         map[string]version
	stacks       map[string][]*version // each key's versions; nil marks a removal
	deadLettered map[string]bool       // keys with a message in the dead-letter queue
	hadConflict  bool                  // two inputs have been there at once
	queue        []message
	history      []string
}

type message struct {
	key      string
	receives int
}

func newSchedule(t *testing.T, seed uint64) *schedule {
	t.Helper()
	s := &schedule{t: t, live: map[string]version{}, stacks: map[string][]*version{}, deadLettered: map[string]bool{}}
	s.Sim = storetest.Sim{Rand: rand.New(rand.NewPCG(seed, 0)), Store: new(storetest.Memory), Faults: int(seed % maxReceives)}
	s.Watch = func(verb, key string) {
		s.history = append(s.history, verb+" "+key)
		if (verb == "PUT" || verb == "DELETE") && !strings.HasPrefix(key, layout.Outputs) {
			t.Errorf("seed %d: %s %s", seed, verb, key)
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
	switch roll := s.Rand.IntN(6); {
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
	s.Start(func(bucket store.Store) error {
		_, err := NewUpdater().Update(s.t.Context(), bucket, m.key, time.Time{})
		return err
	}, func(err error) {
		switch {
		case err == nil:
		case m.receives < maxReceives:
			s.queue = append(s.queue, m)
		case errors.Is(err, ErrNeedsRename) || s.hadConflict: // the faults alone are too few to fail every try
			s.deadLettered[m.key] = true
		}
	})
}

func (s *schedule) run() {
	keys := []string{"inputs/a.in"}
	if s.Rand.IntN(5) == 0 {
		conflicts := []string{"inputs/a.IN", "inputs/a"} // one that a listing finds, and one that it does not
		keys = append(keys, conflicts[s.Rand.IntN(len(conflicts))])
	}
	choices := s.Rand.Perm(len(versions))[:2+s.Rand.IntN(2)] // few, so that A, B, A is common
	for changes := 2 + s.Rand.IntN(5); changes > 0 || len(s.queue) > 0; {
		switch roll := s.Rand.IntN(12); {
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
		stored, _ := Find(s.t.Context(), s.Store, key, input.ETag, anyMayExist)
		hasResult := stored.IsFinished() && out == v.out && strings.Contains(messages, v.err)
		if !hasResult && !s.deadLettered[key] {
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
		for seed := range count {
			s := newSchedule(t, seed)
			s.run()
			if problem := s.violation(); problem != "" {
				t.Fatalf("seed %d: %s, after\n%s", seed, problem, strings.Join(s.history, "\n"))
			}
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
