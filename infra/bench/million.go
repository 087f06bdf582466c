package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"example.com/tempter/internal/grade"
	handler "example.com/tempter/internal/lambda/grade"
	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/report"
	"example.com/tempter/internal/store"
	"example.com/tempter/internal/store/storetest"
)

// The simulation takes no time over a request. These price one, generously.
const (
	side        = 1000 // inputs, and students
	listTime    = 250 * time.Millisecond
	requestTime = 50 * time.Millisecond
	bytesPerSec = 50e6
)

// imagined makes up the inputs and submissions as they are asked for. All else
// is on disk, so that the process's memory is only what a function would hold.
type imagined struct {
	*store.Dir
	course
	lists, reads, writes, bytes atomic.Int64
}

func (m *imagined) List(ctx context.Context, folder string) (keys []store.Listed, err error) {
	switch folder {
	case layout.Inputs:
		for i := range side {
			keys = append(keys, store.Listed{Key: fmt.Sprintf("inputs/week/%04d.in", i)})
		}
	case layout.Submissions:
		for i := range side * side {
			keys = append(keys, store.Listed{Key: fmt.Sprintf("submissions/student-%04d/week/%04d.out", i/side, i%side)})
		}
	default:
		keys, err = m.Dir.List(ctx, folder)
	}
	m.lists.Add(int64(max(1, (len(keys)+999)/1000)))
	return keys, err
}

func (m *imagined) Get(ctx context.Context, key string) (object *store.Object, err error) {
	var student, input int
	info := store.Info{ETag: strings.Repeat("e", 32)}
	if n, _ := fmt.Sscanf(key, "submissions/student-%d/week/%d.out", &student, &input); n == 2 {
		object = store.InMemory(info, []byte(m.submission(student, input)))
	} else if n, _ := fmt.Sscanf(key, "inputs/week/%d.in", &input); n == 1 {
		object = store.InMemory(info, []byte(m.inputs[input]))
	} else if object, err = m.Dir.Get(ctx, key); err != nil {
		return nil, err
	}
	m.bytes.Add(object.Body.Size())
	return object, nil
}

func (m *imagined) Head(ctx context.Context, key string) (store.Info, error) {
	if !strings.HasPrefix(key, layout.Inputs) {
		return m.Dir.Head(ctx, key)
	}
	return must(m.Get(ctx, key)).Info, nil
}

func (m *imagined) Put(ctx context.Context, key string, w store.Write) (string, error) {
	m.bytes.Add(must(w.Body.Seek(0, io.SeekEnd)))
	must(w.Body.Seek(0, io.SeekStart))
	return m.Dir.Put(ctx, key, w)
}

func (m *imagined) count(_ context.Context, verb, _ string, call func() error) error {
	switch verb {
	case "GET", "HEAD":
		m.reads.Add(1)
	case "PUT", "DELETE":
		m.writes.Add(1)
	}
	return call()
}

// A step sums the invocations of one kind, and keeps the worst of each measure.
type step struct {
	invocations, lists, reads, writes int64
	here, priced                      time.Duration
	peak                              float64
}

// million runs twice, since a run also reads the report before it.
func (b *bench) million() {
	bucket := &imagined{Dir: store.NewDir(must(os.MkdirTemp(b.scratch, ""))), course: b.course(side)}
	var queue []handler.Order
	runner := handler.Runner{
		Grader:    grade.Grader{Store: storetest.Hooked{Store: bucket, Hook: bucket.count}, Workers: grade.RemoteWorkers},
		ShardSize: handler.ShardSize, Now: time.Now, Log: slog.New(slog.DiscardHandler),
		Send: func(_ context.Context, tasks []handler.Order) error { queue = tasks; return nil },
	}
	invoke := func(s *step, task handler.Order) {
		runtime.GC() // with the next, empties the pools of the invocation before
		debug.FreeOSMemory()
		check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // resets the peak
		took := timed(func() { must(runner.Handle(b.ctx, must(json.Marshal(task)))) })
		lists, reads, writes := bucket.lists.Swap(0), bucket.reads.Swap(0), bucket.writes.Swap(0)
		network := time.Duration(lists)*listTime + time.Duration(reads+writes)*requestTime/grade.RemoteWorkers + time.Duration(float64(bucket.bytes.Swap(0))/bytesPerSec*1e9)
		*s = step{s.invocations + 1, s.lists + lists, s.reads + reads, s.writes + writes, max(s.here, took), max(s.priced, took+network), max(s.peak, peakMB(os.Getpid()))}
	}
	var steps [3]step
	var at time.Time
	for night := range 2 {
		steps, at = [3]step{}, time.Date(2026, 1, 5+night, 2, 0, 0, 0, time.UTC)
		invoke(&steps[0], handler.Order{Task: "grade", Time: at})
		for i, task := range queue {
			invoke(&steps[1+(i+1)/len(queue)], task)
		}
	}
	heading("Step", "Invocations", "LIST", "GET, HEAD", "PUT, DELETE", "Longest, here", "With the network", "Peak memory")
	for i, s := range steps {
		fmt.Printf("| %s | %d | %d | %d | %d | %v | %v | %.0f MB |\n", []string{"Plan", "Shard", "Last shard, with the report"}[i],
			s.invocations, s.lists, s.reads, s.writes, short(s.here), short(s.priced), s.peak)
	}
	type summary struct{ Totals report.Totals }
	r, _, err := store.ReadJSON[summary](b.ctx, bucket.Dir, report.Key(report.RunID(at, ""), report.JSON))
	if check(err); r.Totals.Verdicts[report.WA] != side*side/10 || r.Totals.Verdicts[report.AC] != side*side/10*9 {
		check(fmt.Errorf("wrong totals: %v", r.Totals))
	}
}
