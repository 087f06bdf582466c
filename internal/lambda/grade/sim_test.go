package grade

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tempter/internal/attention"
	"example.com/tempter/internal/grade"
	"example.com/tempter/internal/grade/gradetest"
	"example.com/tempter/internal/report"
	"example.com/tempter/internal/store"
	"example.com/tempter/internal/store/storetest"
)

var night = time.Date(2026, 1, 5, 2, 0, 0, 0, time.UTC)

// A cloud delivers tasks at least once, in any order, to workers that may fail.
type cloud struct {
	storetest.Sim
	t       *testing.T
	now     time.Time
	queue   []Order
	log     strings.Builder
	written map[string]string // each report file, as first seen
}

func newCloud(t *testing.T, seed uint64, faults int) *cloud {
	t.Helper()
	c := &cloud{t: t, now: night, written: map[string]string{}}
	c.Sim = storetest.Sim{Rand: rand.New(rand.NewPCG(seed, 0)), Store: new(storetest.Memory), Faults: faults}
	gradetest.Plant(t, c.Store)
	c.Watch = func(verb, key string) {
		if verb != "PUT" || !strings.HasPrefix(key, "reports/") {
			return
		}
		content := storetest.Read(t, c.Store, key)
		if first, ok := c.written[key]; ok && first != content {
			t.Errorf("seed %d: %s was written in two ways", seed, key)
		}
		c.written[key] = content
	}
	return c
}

func (c *cloud) send(_ context.Context, tasks []Order) error {
	for _, task := range tasks {
		if c.Faults > 0 && c.Rand.IntN(20) == 0 {
			c.Faults--
			return storetest.ErrInjected
		}
		for range 1 + c.Rand.IntN(4)/3 {
			c.queue = append(c.queue, task)
		}
	}
	return nil
}

func (c *cloud) deliver() {
	i := c.Rand.IntN(len(c.queue))
	task := c.queue[i]
	c.queue = slices.Delete(c.queue, i, i+1)
	payload, _ := json.Marshal(task)
	c.Start(func(s store.Store) error {
		r := Runner{
			Grader:    grade.Grader{Store: s},
			ShardSize: 60,
			Send:      c.send,
			Now:       func() time.Time { return c.now },
			Log:       slog.New(slog.NewJSONHandler(&c.log, nil)),
		}
		_, err := r.Handle(c.t.Context(), payload)
		return err
	}, func(err error) {
		if err != nil {
			c.queue = append(c.queue, task)
		}
	})
}

// play runs until nothing is left, or for that many steps.
func (c *cloud) play(steps int) {
	for ; steps != 0 && (len(c.queue) > 0 || c.Step()); steps-- {
		if len(c.queue) > 0 && c.Rand.IntN(10) == 0 {
			c.deliver()
		} else {
			c.Step()
		}
	}
}

func (c *cloud) report() (r report.Report, csv string) {
	run := report.RunID(night, "")
	r, _, err := store.ReadJSON[report.Report](c.t.Context(), c.Store, report.Key(run, report.JSON))
	open, listErr := store.Keys(c.t.Context(), c.Store, openFolder)
	if err := errors.Join(err, listErr); err != nil || len(open) > 0 {
		c.t.Fatalf("%v, with %v open, after\n%s", err, open, &c.log)
	}
	return r, storetest.Read(c.t, c.Store, report.Key(run, report.CSV))
}

func schedules() uint64 {
	if testing.Short() {
		return 30
	}
	return 300
}

func TestRetriesDuplicatesAndCrashesGiveOneReport(t *testing.T) {
	for seed := range schedules() {
		c := newCloud(t, seed, int(seed%12))
		c.queue = []Order{{Task: "grade", Time: night}, {Task: "grade", Time: night}, {Task: "sweep"}}[:1+seed%3]
		if seed%2 == 0 { // the bucket changes between one planner and the next
			c.play(c.Rand.IntN(60))
			storetest.Write(t, c.Store, "inputs/w1/b.out", storetest.Read(t, c.Store, "inputs/w1/b.ans"))
		}
		c.play(-1)
		if r, csv := c.report(); !r.Complete || csv != gradetest.Gradebook || !strings.Contains(c.written["reports/latest.json"], r.Run) {
			t.Fatalf("seed %d: got\n%s", seed, csv)
		}
	}
}

func TestASweepThatRacesWithLateWorkers(t *testing.T) {
	seen := map[bool]int{}
	for seed := range schedules() {
		c := newCloud(t, seed, int(seed%4))
		c.queue = []Order{{Task: "grade", Time: night}}
		c.play(c.Rand.IntN(400))
		c.now, c.queue = night.Add(overdue), append(c.queue, Order{Task: "sweep"})
		c.play(-1)
		r, csv := c.report()
		_, moved := c.written["reports/latest.json"]
		alarmed := strings.Contains(c.log.String(), `"incomplete":1`)
		if seen[r.Complete]++; r.Complete != (csv == gradetest.Gradebook) || r.Complete != moved || r.Complete == alarmed ||
			!r.Complete && r.Attention[0].Kind != attention.Incomplete {
			t.Fatalf("seed %d: complete %v, latest %v, alarm %v, and\n%s", seed, r.Complete, moved, alarmed, csv)
		}
	}
	if seen[true] == 0 || seen[false] == 0 {
		t.Errorf("only one side ever won: %v", seen)
	}
}

func TestALostShardIsNamedOnceTheRunIsOverdue(t *testing.T) {
	c := newCloud(t, 0, 0)
	c.queue = []Order{{Task: "grade", Time: night}}
	c.deliver()
	for len(c.queue) == 0 {
		c.Step()
	}
	c.queue = slices.DeleteFunc(c.queue, func(task Order) bool { return task.Shard == 0 })
	for _, age := range []time.Duration{overdue - time.Minute, overdue} {
		if c.play(-1); len(c.written) > 0 {
			t.Fatal("the run was closed early")
		}
		c.now, c.queue = night.Add(age), append(c.queue, Order{Task: "sweep"})
	}
	c.play(-1)
	r, csv := c.report()
	if r.Complete || r.Attention[0].Path != "w1/a.in" || !strings.Contains(csv, "\nright,,,UNGRADED,UNGRADED,JE,AC,JE\r") {
		t.Errorf("got %v and\n%s", r.Attention, csv)
	}
}

func TestAStrayEventStartsNoRun(t *testing.T) {
	for _, payload := range []string{`{"Records":[{"eventSource":"aws:s3"}]}`, `{"task":"shard"}`, `{"time":"tonight"}`, `[]`} {
		s := new(storetest.Memory)
		r := Runner{Grader: grade.Grader{Store: s}, Now: time.Now, Log: slog.New(slog.DiscardHandler)}
		_, err := r.Handle(t.Context(), []byte(payload))
		if keys, _ := s.List(t.Context(), ""); err == nil || keys != nil {
			t.Errorf("%s: got %v and %v", payload, err, keys)
		}
	}
}
