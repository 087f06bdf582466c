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

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	handler "example.com/tempter/internal/lambda/grade"
	"example.com/tempter/test/proctest"
	"example.com/tempter/test/storetest"
)

// courseSize is the number of inputs, and of students.
const courseSize = 1000

// Requests take no time in the simulation. These are generous estimates for S3.
const (
	listTime    = 250 * time.Millisecond
	requestTime = 50 * time.Millisecond
	bytesPerSec = 50e6
)

// A syntheticStore generates the inputs and submissions on demand. Everything else
// is on disk, so that the process's memory is only what a function would hold.
type syntheticStore struct {
	*store.Dir
	course
	lists, reads, writes, bytes atomic.Int64
}

func (m *syntheticStore) List(ctx context.Context, folder string) (keys []store.ListEntry, err error) {
	switch folder {
	case layout.Inputs:
		for i := range courseSize {
			keys = append(keys, store.ListEntry{Key: fmt.Sprintf("inputs/week/%04d.in", i)})
		}
	case layout.Submissions:
		for i := range courseSize * courseSize {
			keys = append(keys, store.ListEntry{Key: fmt.Sprintf("submissions/student-%04d/week/%04d.out", i/courseSize, i%courseSize)})
		}
	default:
		keys, err = m.Dir.List(ctx, folder)
	}
	m.lists.Add(int64(max(1, (len(keys)+999)/1000)))
	return keys, err
}

// generatedContent returns the content of an input or a submission.
func (m *syntheticStore) generatedContent(key string) (content string, ok bool) {
	var student, input int
	_, err := fmt.Sscanf(key, "submissions/student-%d/week/%d.out", &student, &input)
	if err == nil {
		return m.submission(student, input), true
	}
	_, err = fmt.Sscanf(key, "inputs/week/%d.in", &input)
	if err == nil {
		return m.inputs[input], true
	}
	return "", false
}

func (m *syntheticStore) Get(ctx context.Context, key string) (*store.Object, error) {
	content, ok := m.generatedContent(key)
	if ok {
		m.bytes.Add(int64(len(content)))
		return store.InMemory(store.Info{ETag: strings.Repeat("e", 32)}, []byte(content)), nil
	}
	object, err := m.Dir.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	m.bytes.Add(object.Body.Size())
	return object, nil
}

func (m *syntheticStore) Head(ctx context.Context, key string) (store.Info, error) {
	if !strings.HasPrefix(key, layout.Inputs) {
		return m.Dir.Head(ctx, key)
	}
	return must(m.Get(ctx, key)).Info, nil
}

func (m *syntheticStore) Put(ctx context.Context, key string, w store.PutInput) (string, error) {
	m.bytes.Add(must(w.Body.Seek(0, io.SeekEnd)))
	must(w.Body.Seek(0, io.SeekStart))
	return m.Dir.Put(ctx, key, w)
}

func (m *syntheticStore) count(_ context.Context, verb, _ string, call func() error) error {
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
	name                              string
	invocations, lists, reads, writes int64
	localTime, withNetwork            time.Duration
	peak                              float64
}

// add counts an invocation that has just ended, and resets the bucket's counters.
func (s *step) add(bucket *syntheticStore, took time.Duration) {
	lists := bucket.lists.Swap(0)
	reads := bucket.reads.Swap(0)
	writes := bucket.writes.Swap(0)
	network := time.Duration(lists) * listTime
	network += time.Duration(reads+writes) * requestTime / grade.RemoteWorkers
	network += time.Duration(float64(bucket.bytes.Swap(0)) / bytesPerSec * 1e9)
	s.invocations++
	s.lists += lists
	s.reads += reads
	s.writes += writes
	s.localTime = max(s.localTime, took)
	s.withNetwork = max(s.withNetwork, took+network)
	s.peak = max(s.peak, must(proctest.PeakMB(os.Getpid())))
}

// million measures the second of two runs, since a run also reads the report before it.
func (b *bench) million() {
	bucket := &syntheticStore{Dir: store.NewDir(must(os.MkdirTemp(b.tempDir, ""))), course: b.course(courseSize)}
	at := time.Date(2026, 1, 6, 2, 0, 0, 0, time.UTC)
	b.gradeSynthetic(bucket, at.AddDate(0, 0, -1))
	steps := b.gradeSynthetic(bucket, at)
	printHeader("Step", "Invocations", "LIST", "GET, HEAD", "PUT, DELETE", "Longest, here", "With the network", "Peak memory")
	for _, s := range steps {
		fmt.Printf("| %s | %d | %d | %d | %d | %v | %v | %.0f MB |\n",
			s.name, s.invocations, s.lists, s.reads, s.writes, round3(s.localTime), round3(s.withNetwork), s.peak)
	}
	type summary struct{ Totals gradebook.Totals }
	r, _, err := store.ReadJSON[summary](b.ctx, bucket.Dir, report.Key(report.RunID(at, ""), report.JSON))
	check(err)
	const tenth = courseSize * courseSize / 10
	for verdict, want := range map[gradebook.Verdict]int{gradebook.AC: 9 * tenth, gradebook.WA: tenth} {
		got := r.Totals.Verdicts[verdict]
		if got != want {
			check(fmt.Errorf("%d %s, want %d", got, verdict, want))
		}
	}
}

// gradeSynthetic makes the invocations of one run, one after another.
func (b *bench) gradeSynthetic(bucket *syntheticStore, at time.Time) []step {
	var queue []handler.Task
	runner := handler.Handler{
		Grader: grade.Grader{Store: storetest.Hooked{Store: bucket, Hook: bucket.count}, Workers: grade.RemoteWorkers},
		Log:    slog.New(slog.DiscardHandler),
		Send: func(_ context.Context, tasks []handler.Task) error {
			queue = tasks
			return nil
		},
	}
	invoke := func(s *step, task handler.Task) {
		// It takes two collections to empty the pools that the last invocation filled.
		runtime.GC()
		debug.FreeOSMemory()
		check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // resets the peak
		payload := must(json.Marshal(task))
		took := timed(func() { must(runner.Handle(b.ctx, payload)) })
		s.add(bucket, took)
	}
	plan := step{name: "Plan"}
	shard := step{name: "Shard"}
	last := step{name: "Last shard, with the report"}
	invoke(&plan, handler.Task{Kind: "grade", Time: at})
	for _, task := range queue[:len(queue)-1] {
		invoke(&shard, task)
	}
	invoke(&last, queue[len(queue)-1])
	return []step{plan, shard, last}
}
