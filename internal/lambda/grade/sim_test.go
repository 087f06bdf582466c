package grade

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/gradetest"
	"example.com/tempter/test/storetest"
)

var night = time.Date(2026, 1, 5, 2, 0, 0, 0, time.UTC)

// A cloud delivers tasks at least once, in any order, to workers that may fail. It runs
// on synctest's clock. The planted course makes two shards.
type cloud struct {
	storetest.Sim
	t         *testing.T
	queue     []Task
	log       strings.Builder
	announce  func(context.Context, *report.Report) error // nil unless a test sets it
	announced []string
	written   map[string]string // each report file, as first seen
}

func newCloud(t *testing.T, seed uint64, faults int) *cloud {
	t.Helper()
	time.Sleep(time.Until(night))
	c := &cloud{t: t, written: map[string]string{}}
	c.Sim = storetest.Sim{Rand: rand.New(rand.NewPCG(seed, 0)), Store: new(storetest.Memory), Faults: faults}
	gradetest.Plant(t, c.Store)
	c.Watch = func(verb, key string) {
		if verb != "PUT" || !strings.HasPrefix(key, "reports/") {
			return
		}
		content := storetest.Read(t, c.Store, key)
		first, ok := c.written[key]
		if ok && first != content {
			t.Errorf("seed %d: %s was written in two ways", seed, key)
		}
		c.written[key] = content
	}
	return c
}

func (c *cloud) send(_ context.Context, tasks []Task) error {
	for _, task := range tasks {
		if c.Faults > 0 && c.Rand.IntN(20) == 0 {
			c.Faults--
			return storetest.ErrInjected
		}
		c.queue = append(c.queue, task)
		if c.Rand.IntN(4) == 3 { // a duplicate
			c.queue = append(c.queue, task)
		}
	}
	return nil
}

func (c *cloud) announceTo(_ context.Context, r *report.Report) error {
	c.announced = append(c.announced, r.Summary(func(key string) string { return key }))
	return nil
}

func (c *cloud) deliver() {
	i := c.Rand.IntN(len(c.queue))
	task := c.queue[i]
	c.queue = slices.Delete(c.queue, i, i+1)
	payload, err := json.Marshal(task)
	storetest.Check(c.t, err)
	work := func(s store.Store) error {
		h := Handler{
			Grader:   grade.Grader{Store: s},
			Send:     c.send,
			Announce: c.announce,
			Log:      slog.New(slog.NewJSONHandler(&c.log, nil)),
		}
		_, err := h.Handle(c.t.Context(), payload)
		return err
	}
	c.Start(work, func(err error) {
		if err != nil {
			c.queue = append(c.queue, task)
		}
	})
}

// toTheEnd is a number of steps that run never reaches.
const toTheEnd = math.MaxInt

// run runs until nothing is left, or for that many steps.
func (c *cloud) run(steps int) {
	for range steps {
		if len(c.queue) == 0 {
			moved := c.Step()
			if !moved {
				return
			}
		}
		if len(c.queue) > 0 && c.Rand.IntN(10) == 0 {
			c.deliver()
		} else {
			c.Step()
		}
	}
}

// sweepAt advances the clock to that long after the run's start, and queues a sweep.
func (c *cloud) sweepAt(age time.Duration) {
	time.Sleep(time.Until(night.Add(age)))
	c.queue = append(c.queue, Task{Kind: "sweep"})
}

// report returns the report of the night's run, which must be closed.
func (c *cloud) report() (r report.Report, csv string) {
	c.t.Helper()
	run := report.RunID(night, "")
	r, _, err := store.ReadJSON[report.Report](c.t.Context(), c.Store, report.Key(run, report.JSON))
	if err != nil {
		c.t.Fatalf("%v, after\n%s", err, &c.log)
	}
	open := storetest.Keys(c.t, c.Store, "runs/open/")
	if len(open) > 0 {
		c.t.Fatalf("%v is still open, after\n%s", open, &c.log)
	}
	return r, storetest.Read(c.t, c.Store, report.Key(run, report.CSV))
}

func (c *cloud) alarmed() bool { return strings.Contains(c.log.String(), `"incomplete":1`) }

func schedules() uint64 {
	if testing.Short() {
		return 30
	}
	return 300
}

func TestRetriesDuplicatesAndCrashesGiveOneReport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for seed := range schedules() {
			c := newCloud(t, seed, int(seed%12))
			c.queue = []Task{{Kind: "grade", Time: night}, {Kind: "grade", Time: night}, {Kind: "sweep"}}[:1+seed%3]
			if seed%2 == 0 { // the bucket changes between one planner and the next
				c.run(c.Rand.IntN(60))
				storetest.Write(t, c.Store, "inputs/w1/b.out", storetest.Read(t, c.Store, "inputs/w1/b.ans"))
			}
			c.run(toTheEnd)
			r, csv := c.report()
			if !r.Complete {
				t.Fatalf("seed %d: the report is incomplete", seed)
			}
			if csv != gradetest.Gradebook {
				t.Fatalf("seed %d: the gradebook is\n%s", seed, csv)
			}
			latest := c.written["reports/latest.json"]
			if !strings.Contains(latest, r.Run) {
				t.Fatalf("seed %d: latest.json holds %q", seed, latest)
			}
		}
	})
}

func TestASweepThatRacesWithLateWorkers(t *testing.T) {
	seen := map[bool]int{}
	for seed := range schedules() {
		synctest.Test(t, func(t *testing.T) {
			c := newCloud(t, seed, int(seed%4))
			c.queue = []Task{{Kind: "grade", Time: night}}
			c.run(c.Rand.IntN(400))
			c.sweepAt(runTimeout)
			c.run(toTheEnd)
			r, csv := c.report()
			seen[r.Complete]++
			if r.Complete != (csv == gradetest.Gradebook) {
				t.Fatalf("seed %d: complete is %v, and the gradebook is\n%s", seed, r.Complete, csv)
			}
			_, moved := c.written["reports/latest.json"]
			if r.Complete != moved {
				t.Fatalf("seed %d: complete is %v, and latest.json moved: %v", seed, r.Complete, moved)
			}
			if r.Complete == c.alarmed() {
				t.Fatalf("seed %d: complete is %v, and so is the alarm", seed, r.Complete)
			}
			if !r.Complete && r.Attention[0].Kind != gradebook.Incomplete {
				t.Fatalf("seed %d: an incomplete report starts with %v", seed, r.Attention[0])
			}
		})
	}
	if seen[true] == 0 {
		t.Error("the workers never won")
	}
	if seen[false] == 0 {
		t.Error("the sweep never won")
	}
}

func TestALostShardIsNamedOnceTheRunTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCloud(t, 0, 0)
		for i := range 100 { // the last of these overflow into shard 1
			storetest.Write(t, c.Store, fmt.Sprintf("inputs/w3/%02d.in", i), storetest.Yes)
		}
		c.queue = []Task{{Kind: "grade", Time: night}}
		c.deliver()
		for len(c.queue) == 0 {
			c.Step()
		}
		c.queue = slices.DeleteFunc(c.queue, func(task Task) bool { return task.Shard == 1 })
		for _, age := range []time.Duration{runTimeout - time.Minute, runTimeout} {
			c.run(toTheEnd)
			if len(c.written) > 0 {
				t.Fatal("the run was closed early")
			}
			c.sweepAt(age)
		}
		c.run(toTheEnd)
		r, csv := c.report()
		if r.Complete {
			t.Error("the report is complete")
		}
		if !strings.HasPrefix(r.Attention[0].Path, "w3/") {
			t.Errorf("the first note is %v, want one on an input in w3/", r.Attention[0])
		}
		if !regexp.MustCompile(`\nright,,,AC,AC,JE,AC,JE(,MISSING)+(,UNGRADED)+\r`).MatchString(csv) {
			t.Errorf("the gradebook is\n%s", csv)
		}
	})
}

func TestAStrayEventStartsNoRun(t *testing.T) {
	for _, payload := range []string{`{"Records":[{"eventSource":"aws:s3"}]}`, `{"task":"shard"}`, `{"time":"tonight"}`, `[]`} {
		s := new(storetest.Memory)
		h := Handler{Grader: grade.Grader{Store: s}, Log: slog.New(slog.DiscardHandler)}
		_, err := h.Handle(t.Context(), []byte(payload))
		if err == nil {
			t.Errorf("%s was accepted", payload)
		}
		keys := storetest.Keys(t, s, "")
		if len(keys) > 0 {
			t.Errorf("%s wrote %q", payload, keys)
		}
	}
}

func TestTheTaskTitlesTheScores(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCloud(t, 0, 0)
		storetest.Write(t, c.Store, "roster.csv", "id,name\nright,Student\n")
		c.queue = []Task{{Kind: "grade", Time: night, Assignment: "Week 1"}}
		c.run(toTheEnd)
		storetest.Expect(t, c.Store, report.Key(report.RunID(night, ""), report.Import), "id,name,Week 1\r\nright,Student,3\r\n")
	})
}

func TestABadRosterClosesTheRunAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCloud(t, 0, 0)
		storetest.Write(t, c.Store, "roster.csv", "id,name\n1,One\n1,Two\n")
		c.queue = []Task{{Kind: "grade", Time: night}}
		c.run(toTheEnd)
		r, _ := c.report()
		if !strings.Contains(r.Attention[0].Message, "roster.csv: line 3") {
			t.Errorf("the note is %v", r.Attention[0])
		}
		if !c.alarmed() {
			t.Error("no alarm was raised")
		}
	})
}
